"""A session's calls to its designer, within its caps, and the answers to a strategy's questions."""

import asyncio
from typing import Any

from rewardlab.engine.designers.interface import Designer, Reply, RewardRequest
from rewardlab.engine.designers.questions import Answer, Code, Question, Unusable
from rewardlab.engine.events import AnswerJudged, PromptSent, ReplyReceived, TextStreamed
from rewardlab.sessions.caps import Meter
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.reviews import Validate


class Calls:
    def __init__(
        self, journal: Journal, designer: Designer, meter: Meter, validate: Validate
    ) -> None:
        self._journal = journal
        self._designer = designer
        self._meter = meter
        self._validate = validate
        self._lines = asyncio.Semaphore(journal.state.spec.parallel_calls)

    async def reply(self, key: str, request: RewardRequest | Question[Any]) -> Reply:
        journal = self._journal
        if received := journal.recall(ReplyReceived, key):
            return received.reply
        topic = request.topic if isinstance(request, Question) else ""
        async with self._lines, self._meter.admit_call(key, self._designer.prompt(request)) as sent:
            journal.record(PromptSent(key=key, prompt=sent, topic=topic))
            reply = await self._designer.reply(
                request, lambda text: journal.record(TextStreamed(key=key, text=text)), sent
            )
            journal.record(ReplyReceived(key=key, reply=reply))
        return reply

    async def answer(self, key: str, question: Question[Answer]) -> Answer:
        """An unusable reply goes back with what is wrong, and the last one raises `Unusable`."""
        for attempt in range(self._journal.state.spec.method.retries + 1):
            step = f"{key}.{attempt}"
            reply = await self.reply(step, question)
            judged = self._journal.recall(AnswerJudged, step)
            answer, problem = None, judged.problem if judged else None
            try:
                answer = None if problem else await asyncio.to_thread(question.read, reply)
            except Unusable as unusable:
                problem = str(unusable)
            if not judged:
                if isinstance(answer, Code):
                    failure, _ = await self._validate(answer)
                    problem = f"it failed when it was tried out: {failure}" if failure else None
                self._journal.record(AnswerJudged(key=step, problem=problem))
            if answer is not None and not problem:
                return answer
            if not (retry := question.again(reply, problem or "")):
                break
            question = retry
        raise Unusable(problem)

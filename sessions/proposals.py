"""From a request to an accepted revision: ask, validate, retry, check, review."""

import asyncio
from functools import partial
from itertools import count

from rewardlab.engine.designers.interface import Designer, Reply, RewardRequest
from rewardlab.engine.events import (
    DecisionMade,
    PromptSent,
    ReplyReceived,
    RevisionProposed,
    TextStreamed,
)
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.reward.extraction import extract_reward
from rewardlab.sessions.caps import Meter, OverCap
from rewardlab.sessions.checks import Checks
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.reviews import Reviews, Validate


class Proposals:
    def __init__(
        self,
        journal: Journal,
        designer: Designer,
        reviews: Reviews,
        checks: Checks,
        validate: Validate,
        meter: Meter,
    ) -> None:
        self._journal = journal
        self._designer = designer
        self._reviews = reviews
        self._checks = checks
        self._validate = validate
        self._meter = meter
        self._instructions: tuple[str, ...] = ()

    async def propose(self, key: str, request: RewardRequest, written: str | None) -> Revision:
        """`written` is a person's source, to use in place of the designer's first answer."""
        method = self._journal.state.spec.method
        retries_left, repairs_left = method.retries, method.repairs
        held_back = None
        for attempt in count():
            step = f"{key}.{attempt}"
            try:
                revision = await self._revision(step, self._briefed(request), written)
            except OverCap:  # What was sent back is then the best that there will be.
                if request.draft and not request.draft.failure:
                    return request.draft
                if held_back:
                    return held_back
                raise
            written = None
            unchanged = request.draft is not None and request.draft.source == revision.source
            # An unusable reply mustn't displace the code that it was meant to improve.
            if not (request.draft and revision.failure and revision.failure.kind == "reply"):
                request = request.model_copy(update={"draft": revision})
            retry = bool(revision.failure and revision.author == "designer" and retries_left)
            if retry and not self._is_reviewed_anyway(step, revision):
                retries_left -= 1
                continue
            if not revision.failure:
                await self._checks.check(step, revision)
            may_repair = repairs_left > 0 and not unchanged
            decision = await self._reviews.decide(
                step, revision, partial(self._needs_repair, revision, may_repair)
            )
            request = request.model_copy(update={"repair": decision.action == "repair"})
            if decision.action == "edit":
                written = decision.text
            elif decision.action == "re-prompt":
                self._instructions += (decision.text,)
                retries_left = method.retries
            elif decision.action == "repair":
                repairs_left -= 1
                held_back = held_back if revision.failure else revision
            elif retry:
                retries_left -= 1
            elif not held_back and self._gets_another_try(key, attempt, request, revision):
                retries_left = method.retries
            else:
                break
        # A reward with a fault is better than none.
        return held_back if revision.failure and held_back else revision

    def _is_reviewed_anyway(self, key: str, revision: Revision) -> bool:
        """A person who forks at a failed revision wants to see it."""
        origin = self._journal.state.origin
        decided = self._journal.recall(DecisionMade, key)
        return bool(decided or (origin and origin.revision == revision.id))

    def _gets_another_try(
        self, key: str, attempt: int, request: RewardRequest, revision: Revision
    ) -> bool:
        """A session that failed for want of a first usable reply asks again when it is resumed."""
        if not revision.failure or request.parent or revision.author != "designer":
            return False
        asked_again = self._journal.recall(PromptSent, f"{key}.{attempt + 1}")
        return bool(asked_again) or f"{key}.{attempt}" in self._journal.fatal_decisions

    def _briefed(self, request: RewardRequest) -> RewardRequest:
        subject = request.draft or (request.parent and request.parent.revision)
        evidence = self._checks.evidence(subject) if subject else {}
        history = tuple(
            tried.model_copy(update={"has_fault": self._checks.holds_back(tried.revision)})
            for tried in request.history
        )
        briefing = {"instructions": self._instructions, "history": history, **evidence}
        return request.model_copy(update=briefing)

    def _needs_repair(self, revision: Revision, may_repair: bool) -> bool:
        if revision.failure:  # The user's own file: a model can mend it, and `rules` can't.
            return revision.author == "person" and self._journal.state.spec.model != "rules"
        return may_repair and self._checks.holds_back(revision)

    async def _revision(self, key: str, request: RewardRequest, written: str | None) -> Revision:
        if proposed := self._journal.recall(RevisionProposed, key):
            return proposed.revision
        source, failure, printed = written, None, ""
        if source is None:
            reply = await self._reply(key, request)
            source, failure = await asyncio.to_thread(extract_reward, reply)
        if not failure:
            failure, printed = await self._validate(source)
        parent = request.draft or (request.parent and request.parent.revision)
        revision = Revision(
            id=len(self._journal.state.revisions),
            parents=(parent.id,) if parent else (),
            source=source,
            author="designer" if written is None else "person",
            failure=failure,
            printed=printed,
        )
        self._journal.record(RevisionProposed(key=key, revision=revision))
        return revision

    async def _reply(self, key: str, request: RewardRequest) -> Reply:
        if received := self._journal.recall(ReplyReceived, key):
            return received.reply
        prompt = self._designer.prompt(request)
        prompt = prompt and self._meter.admit_call(key, prompt)
        self._journal.record(PromptSent(key=key, prompt=prompt))
        reply = await self._designer.reply(
            request,
            lambda text: self._journal.record_live(TextStreamed(key=key, text=text)),
            prompt,
        )
        self._journal.record(ReplyReceived(key=key, reply=reply))
        return reply

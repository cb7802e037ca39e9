"""Who decides on a revision: a person, through the inbox, or auto mode."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import Any

from rewardlab.engine.events import (
    AutoSwitched,
    Decision,
    DecisionMade,
    EditRejected,
    ReviewOpened,
)
from rewardlab.engine.outcomes import Failure, Revision
from rewardlab.sessions.journal import Journal

Validate = Callable[[str], Awaitable[tuple[Failure | None, str]]]


class Reviews:
    def __init__(self, journal: Journal, validate: Validate) -> None:
        self._journal = journal
        self._validate = validate
        # A None in a queue only wakes its review, to look at auto mode again.
        self._answers: dict[int, asyncio.Queue[Decision | None]] = defaultdict(asyncio.Queue)

    def answer(self, decision: Decision) -> None:
        """The first answer to a review counts; any other is dropped."""
        # After a resume, an answer can come before the strategy is back at its review.
        if decision.revision in self._journal.state.open_reviews:
            self._answers[decision.revision].put_nowait(decision)

    def switch_auto(self, on: bool) -> None:
        if on != self._journal.state.auto:
            self._journal.record(AutoSwitched(on=on))
            for answers in self._answers.values():
                answers.put_nowait(None)

    async def decide(self, key: str, revision: Revision, repair: Callable[[], bool]) -> Decision:
        """`repair` says whether auto mode should send it back, as things stand by then."""
        made = self._journal.recall(DecisionMade, key)
        if not made:
            if decision := await self._ask_person(key, revision):
                made = DecisionMade(key=key, by="person", decision=decision)
            else:
                action: Any = "repair" if repair() else "give up" if revision.failure else "accept"
                decision = Decision(revision=revision.id, action=action)
                made = DecisionMade(key=key, by="auto", decision=decision)
            self._journal.record(made)
        return made.decision

    async def _ask_person(self, key: str, revision: Revision) -> Decision | None:
        """None where auto mode is on, or is switched on meanwhile."""
        state = self._journal.state
        answers = self._answers[revision.id]
        try:
            if not state.auto and revision.id not in state.open_reviews:
                self._journal.record(ReviewOpened(key=key, revision=revision.id))
            while not state.auto or not answers.empty():
                decision = await answers.get()
                if decision and await self._counts(decision, revision):
                    return decision
            return None
        finally:
            del self._answers[revision.id]

    async def _counts(self, decision: Decision, revision: Revision) -> bool:
        if decision.action == "edit":
            failure, _ = await self._validate(decision.text)
            if failure:
                self._journal.record(EditRejected(edit=decision, failure=failure))
            return not failure
        return decision.action != "accept" or not revision.failure

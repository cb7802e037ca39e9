"""From a request to an accepted revision: ask, validate, retry, check, review."""

import asyncio
from functools import partial
from itertools import count

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.events import DecisionMade, PromptSent, RevisionProposed
from rewardlab.engine.outcomes import Failure, Revision
from rewardlab.engine.pool.assembly import reconcile
from rewardlab.engine.reward.extraction import extract_reward, remarks_in
from rewardlab.sessions.briefing import Briefing
from rewardlab.sessions.calls import Calls
from rewardlab.sessions.caps import OverCap
from rewardlab.sessions.checks import Checks
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.reviews import Reviews, Validate

_REJECTED = Failure(kind="invalid", message="a person rejected it")


class Proposals:
    def __init__(
        self,
        journal: Journal,
        calls: Calls,
        briefing: Briefing,
        reviews: Reviews,
        checks: Checks,
        validate: Validate,
    ) -> None:
        self._journal = journal
        self._calls = calls
        self._briefing = briefing
        self._reviews = reviews
        self._checks = checks
        self._validate = validate

    async def propose(self, key: str, request: RewardRequest, written: str | None) -> Revision:
        """`written` is a person's source, to use in place of the designer's first answer."""
        method = self._journal.state.spec.method
        retries_left, repairs_left = method.retries, method.repairs
        held_back = None
        for attempt in count():
            step = f"{key}.{attempt}"
            try:
                revision = await self._revision(step, self._briefing(request), written)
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
                request = request.but(draft=revision)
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
            request = request.but(repair=decision.action == "repair")
            if decision.action == "reject":
                return revision.but(failure=_REJECTED)
            if decision.action == "edit":
                written = decision.text
            elif decision.action == "re-prompt":
                self._briefing.instruct(decision.text)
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
        was_fatal = f"{key}.{attempt}" in self._journal.fatal_decisions
        return bool(asked_again) or (was_fatal and not self._journal.state.probes)

    def _needs_repair(self, revision: Revision, may_repair: bool) -> bool:
        if revision.failure:  # The user's own file: a model can mend it, and `rules` can't.
            return revision.author == "person" and self._journal.state.spec.model != "rules"
        return may_repair and self._checks.holds_back(revision)

    async def _revision(self, key: str, request: RewardRequest, written: str | None) -> Revision:
        if proposed := self._journal.recall(RevisionProposed, key):
            return proposed.revision
        source = request.written if written is None and not request.draft else written
        failure, printed, remarks, modules = None, "", "", request.modules
        if source is None:
            reply = await self._calls.reply(key, request)
            source, failure = await asyncio.to_thread(extract_reward, reply)
            remarks = remarks_in(reply)
        if not failure:
            failure, printed = await self._validate(source)
        if not failure and request.written and source != request.written:
            modules, kept = reconcile(modules, request.written, source, written is not None)
            if kept != source:
                source, (failure, printed) = kept, await self._validate(kept)
        crossed = request.relatives if request.approach == "crossover" else ()
        parents = [tried.revision for tried in (request.parent, *crossed) if tried]
        revision = Revision(
            id=len(self._journal.state.revisions),
            parents=tuple(each.id for each in ([request.draft] if request.draft else parents)),
            source=source,
            author="designer" if written is None else "person",
            failure=failure,
            printed=printed,
            remarks=remarks,
            approach=request.approach,
            modules=modules,
        )
        self._journal.record(RevisionProposed(key=key, revision=revision))
        return revision

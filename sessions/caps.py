"""Holds a session to its caps on probes, model calls, tokens and training steps."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rewardlab.engine.designers.call import REPLY_LIMIT
from rewardlab.engine.designers.interface import CHARS_PER_TOKEN, Prompt
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.events import CapReached, CapUnit
from rewardlab.engine.spec import SHARES_OF_THE_STEP_CAP, Budget
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.state import SessionState

FEWEST_REPLY_TOKENS = 300
"""A shorter reply couldn't hold a reward."""
MOST_REPLY_TOKENS = REPLY_LIMIT // CHARS_PER_TOKEN
BYTES_PER_PROMPT_TOKEN = 2
"""About half of what English and code take, so that a prompt isn't underrated."""


class OverCap(RewardlabError):
    """The next call or run doesn't fit."""


def has_steps_for_a_probe(state: SessionState) -> bool:
    """Once it hasn't, it never will again."""
    cap, method = state.spec.caps.steps, state.spec.method
    if cap is None:
        return True
    _, needed = _steps_for(method.probe, cap, method.learner.steps_per_update, final=False)
    return cap - state.finished_steps >= needed


def _steps_for(budget: Budget, cap: int, update: int, final: bool) -> tuple[int, int]:
    """What a run may take, and the room that it waits for."""
    wanted = -(-budget.amount // update) * update if budget.unit == "steps" else cap
    if final:
        return wanted, wanted
    wanted = min(wanted, cap // SHARES_OF_THE_STEP_CAP // update * update)
    return wanted, 2 * wanted  # It must leave as much again for the full training.


class Meter:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._state = journal.state
        self._caps = journal.state.spec.caps
        self._reserved: dict[str, int] = {}
        self._probes_admitted: set[str] = set()
        self._tokens_held: dict[str, int] = {}
        self._released = asyncio.Condition()

    def admit_probe(self, key: str) -> None:
        """A round is cut to fit, but one that a fork inherits may be larger than its cap."""
        cap, admitted = self._caps.probes, self._state.probe_keys | self._probes_admitted | {key}
        if cap is not None and len(admitted) > cap:
            raise self._over(cap, "probes")
        self._probes_admitted.add(key)

    def admits_knockout(self) -> bool:
        """A refusal goes in the log, where a viewer sees it."""
        if self._caps.steps is None or has_steps_for_a_probe(self._state):
            return True
        self._over(self._caps.steps, "training steps")
        return False

    def admit_round(self, wanted: int) -> int:
        cap = self._caps.probes
        left = wanted if cap is None else max(cap - self._state.probes, 0)
        if cap is not None and not left:
            self._over(cap, "probes")
        return min(wanted, left)

    @asynccontextmanager
    async def admit_call(self, key: str, prompt: Prompt | None) -> AsyncIterator[Prompt | None]:
        """The prompt, with the most that its reply may take. Log it before awaiting anything."""
        state, caps = self._state, self._caps
        if prompt and caps.tokens is not None:
            cap = caps.tokens
            asked = len((prompt.system + prompt.user).encode()) // BYTES_PER_PROMPT_TOKEN

            def room() -> int:
                return cap - state.metered_tokens - sum(self._tokens_held.values()) - asked

            # Near the cap, calls take turns, so that each may use all that is left.
            async with self._released:
                await self._released.wait_for(
                    lambda: room() >= MOST_REPLY_TOKENS or not self._tokens_held
                )
            if room() < FEWEST_REPLY_TOKENS:
                raise self._over(cap, "tokens")
            prompt = prompt.but(most_tokens=min(room(), MOST_REPLY_TOKENS))
            self._tokens_held[key] = asked + (prompt.most_tokens or 0)
        try:
            made = state.model_calls - (key in state.own_calls)
            if prompt and caps.calls is not None and made >= caps.calls:
                raise self._over(caps.calls, "model calls")
            yield prompt
        finally:
            await self._release(self._tokens_held, key)

    @asynccontextmanager
    async def admit_run(self, key: str, budget: Budget, final: bool) -> AsyncIterator[Budget]:
        """The budget, cut to fit. It never depends on which of two runs ends first."""
        cap = self._caps.steps
        if cap is None:
            yield budget
            return
        update = self._state.spec.method.learner.steps_per_update
        wanted, needed = _steps_for(budget, cap, update, final)

        def left() -> int:
            return cap - self._state.finished_steps - sum(self._reserved.values())

        async with self._released:
            await self._released.wait_for(lambda: left() >= needed or not self._reserved)
        if left() < (update if final else needed):
            raise self._over(cap, "training steps")
        self._reserved[key] = min(wanted, left() // update * update)
        try:
            yield budget.but(most_steps=self._reserved[key])
        finally:
            await self._release(self._reserved, key)

    async def _release(self, held: dict[str, int], key: str) -> None:
        held.pop(key, None)
        async with self._released:
            self._released.notify_all()

    def _over(self, amount: int, unit: CapUnit) -> OverCap:
        cap = f"{amount:,} {unit}"
        if cap not in self._state.caps_reached:
            self._journal.record(CapReached(cap=cap, unit=unit))
        return OverCap(f"The cap of {cap} leaves no room to go on. Start again with a higher one.")

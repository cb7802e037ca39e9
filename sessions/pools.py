"""What comes into a session's pool from outside: saved modules, and a person's changes."""

import asyncio

from rewardlab.engine.events import ModuleSteered, PoolSeeded, SteerRejected
from rewardlab.engine.inspector import Inspector
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.pool.assembly import as_a_part, assemble
from rewardlab.engine.pool.modules import Module, Pool, Steer, by_name, with_modules
from rewardlab.sessions.journal import Journal

OWN_REWARD = "yours"
_MISFITS = ("invalid", "crash", "api_misuse")


class Pools:
    def __init__(self, journal: Journal, inspector: Inspector) -> None:
        self._journal = journal
        self._state = journal.state
        self._inspector = inspector
        self._turn = asyncio.Lock()  # Changes apply in the order that they were made.

    async def seed(self, key: str) -> Pool:
        spec, seeded = self._state.spec, self._journal.recall(PoolSeeded, key)
        if not spec.method.mlref.pool or not (spec.pool or spec.reward):
            return ()
        if not seeded:
            offered = spec.pool
            if spec.reward:
                part = as_a_part(spec.reward, spec.method.mlref.replaces)
                own = Module(name=OWN_REWARD, description="The user's reward.", source=part)
                offered = with_modules(offered, [own])
            reasons = zip(offered, await asyncio.gather(*map(self._misfit, offered)), strict=True)
            left_out = {module.name: reason for module, reason in reasons if reason}
            pool = tuple(module for module in offered if module.name not in left_out)
            self._journal.record(seeded := PoolSeeded(key=key, pool=pool, left_out=left_out))
        return seeded.pool

    async def _misfit(self, module: Module) -> str | None:
        """It fails on this task, or reads a field or waits for an event that the task lacks."""
        spec = self._state.spec
        if failure := await self._failure(module.source):
            return str(failure)
        if spec.reward and module.name == OWN_REWARD:  # It is here to be mended.
            return None
        report = await self._inspector.check(spec.task, module.source, spec.method.learner.gamma)
        return next((fault.message for fault in report.faults if fault.kind in _MISFITS), None)

    async def _failure(self, source: str) -> Failure | None:
        """By itself first, so that a failure names the module's own line."""
        task = self._state.spec.task
        failure, _ = await self._inspector.validate(task, source)
        if not failure:
            alone = assemble([Module(name="module", source=source, weight=1)], replaces=False)
            failure, _ = await self._inspector.validate(task, alone)
        return failure

    async def steer(self, steer: Steer) -> None:
        async with self._turn:
            failure = await self._failure(steer.source) if steer.source is not None else None
            modules = by_name(self._state.pool.modules)
            if problem := self._refusal(steer, modules):
                failure = Failure(kind="invalid", message=problem)
            self._journal.record(
                SteerRejected(steer=steer, failure=failure)
                if failure
                else ModuleSteered(steer=steer, module=modules[steer.name])
            )

    def _refusal(self, steer: Steer, modules: dict[str, Module]) -> str | None:
        if self._state.final:
            return "the search is over; fork the session to change its pool"
        if steer.name not in modules:
            return f"the pool has no module {steer.name}"
        if steer.off and all(each.off for name, each in modules.items() if name != steer.name):
            return "a reward needs at least one module that is on"
        return None

"""The viewer's own sandboxed workers, which most viewers never need."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from rewardlab.engine.diagnosis.report import Report, Script
from rewardlab.engine.diagnosis.trace import Trace
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.inspector import Inspector, open_inspector
from rewardlab.engine.spec import SessionSpec


class Inspection:
    """Runs rewards on one session's task. Its server starts when first asked for."""

    def __init__(self, spec: SessionSpec) -> None:
        self.allowed = False
        """The user has agreed to run this session's code, or supervises the runner that does."""
        self.task = spec.task
        self._gamma = spec.method.learner.gamma
        self._stack = AsyncExitStack()
        self._inspector: Inspector | None = None

    async def warm_up(self) -> None:
        """Runs none of the session's code."""
        with suppress(RewardlabError):  # The first request meets it again, and reports it.
            async with self._serving():
                pass

    async def check(self, source: str) -> Report:
        self._require_consent()
        async with self._serving() as inspector:
            return await inspector.check(self.task, source, self._gamma)

    async def trace(self, source: str, script: Script) -> Trace:
        self._require_consent()
        async with self._serving() as inspector:
            return (await inspector.trace(self.task, source, [script]))[0]

    async def close(self) -> None:
        self._inspector = None
        await self._stack.pop_all().aclose()

    def _require_consent(self) -> None:
        if not self.allowed:
            raise RewardlabError("You haven't agreed to run this session's code.")

    @asynccontextmanager
    async def _serving(self) -> AsyncIterator[Inspector]:
        try:
            if not self._inspector:
                self._inspector = await self._stack.enter_async_context(open_inspector())
            yield self._inspector
        except (RewardlabError, OSError) as error:
            await self.close()  # So that the next request gets a new server.
            raise RewardlabError(str(error)) from error

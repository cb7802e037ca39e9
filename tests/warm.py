"""Real sessions, without the start-up of their workers."""

import asyncio
import contextlib

from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.runner import run_in
from rewardlab.sessions.store import create_session

# One update, and an evaluation that ends soon.
BRIEF = {
    "probe.amount": 1024,
    "full.amount": 1024,
    "learner.environments": 32,
    "evaluation_episodes": 2,
}


class Bench:
    """Runs sessions on workers that stay warm from test to test."""

    def __init__(self, workshop):
        self.workshop = workshop

    def create(self, strategy, task="lavagap", server=None, method=None, **choices):
        model = {"model": "openai:any", "base_url": server.url} if server else {"model": "rules"}
        method = BRIEF | {"stop_when_solved": False} | (method or {})
        choices = {"auto": True, "checker": "off"} | model | choices
        return create_session(make_spec(task, strategy=strategy, method=method, **choices))

    async def finish(self, session):
        await run_in(self.workshop, session)
        return session.load()

    async def run(self, *arguments, **choices):
        return await self.finish(self.create(*arguments, **choices))

    @contextlib.asynccontextmanager
    async def running(self, session):
        """Yields a function that waits for a state. Leaving interrupts the session."""
        task = asyncio.create_task(run_in(self.workshop, session))

        async def until(condition):
            async with asyncio.timeout(120):
                while not condition(state := session.load()):
                    assert not task.done(), state.ended
                    await asyncio.sleep(0.02)
            return state

        try:
            yield until
        finally:
            task.cancel()
            await asyncio.wait([task])

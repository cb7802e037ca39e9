"""Makes the recording and the pictures in docs/, from real sessions with no key, in about a minute.

The first session is the tutorial's: its faulty reward is probed all the same, so that the curves
show the exploit at work, and `rules` then repairs it. The second goes as far as its first review.

    .venv/bin/python scripts/pictures.py
"""

import asyncio
import os
import re
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from textual.pilot import Pilot

from rewardlab.sessions.control import start_runner, stop_runner
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.store import create_session
from rewardlab.tui.app import RewardlabApp
from rewardlab.tui.screens.live import LiveScreen
from rewardlab.tui.theme import DARK
from rewardlab.tui.view import View

DOCS = Path(__file__).resolve().parent.parent / "docs"
EXAMPLES = DOCS.parent / "examples"
SIZE = (152, 40)
READING_SECONDS = 3.5
FRAME_SECONDS = 1.5


class Camera:
    def __init__(self, pilot: Pilot[None]) -> None:
        assert isinstance(pilot.app.screen, LiveScreen)
        self._pilot, self._screen = pilot, pilot.app.screen
        self._frames: list[tuple[float, str]] = []

    @property
    def view(self) -> View:
        return self._screen.view

    async def press(self, *keys: str) -> None:
        await self._pilot.press(*keys)
        await self._pilot.app.workers.wait_for_complete()
        await self._pilot.pause()

    async def film(self, seconds: float) -> None:
        self._frames.append((time.monotonic(), self._picture()))
        await asyncio.sleep(seconds)

    async def film_while(self, condition: Callable[[], bool]) -> None:
        await asyncio.sleep(FRAME_SECONDS / 3)
        while condition():
            await self.film(FRAME_SECONDS)

    def save_picture(self, name: str) -> None:
        (DOCS / name).write_text(self._picture(), encoding="utf-8")

    def save_film(self, name: str) -> None:
        """One SVG that shows each frame for as long as it was the latest, and starts over."""
        times, pictures = zip(*self._frames, strict=True)
        length = time.monotonic() - times[0]
        shares = [(at - times[0]) / length for at in times]
        frames = (
            f'<g display="none"><animate attributeName="display" calcMode="discrete" '
            f'values="none;inline;none" '
            f'keyTimes="0;{start:.4f};{end:.4f}" dur="{length:.1f}s" repeatCount="indefinite"/>'
            f"{picture}</g>\n"
            for picture, start, end in zip(pictures, shares, [*shares[1:], 1], strict=True)
        )
        opening = pictures[0][: pictures[0].index(">") + 1]
        (DOCS / name).write_text(f"{opening}\n{''.join(frames)}</svg>\n", encoding="utf-8")

    def _picture(self) -> str:
        """Without the web fonts, which an image on a page may not fetch."""
        svg = self._pilot.app.export_screenshot(simplify=True)
        svg = re.sub(r"\s*@font-face\s*\{.*?\}", "", svg, flags=re.DOTALL)
        return svg.replace("Fira Code, monospace", "Fira Code, Menlo, DejaVu Sans Mono, monospace")


@asynccontextmanager
async def first_review(task: str, reward: str, probe_steps: int) -> AsyncIterator[Camera]:
    source = (EXAMPLES / reward).read_text(encoding="utf-8")
    session = create_session(make_spec(task, model="rules", reward=source, probe_steps=probe_steps))
    start_runner(session)
    app = RewardlabApp(lambda: LiveScreen(session))
    app.theme = DARK.name
    try:
        async with app.run_test(size=SIZE) as pilot:
            camera = Camera(pilot)
            while camera.view.status == "running":
                await pilot.pause(0.2)
            yield camera
    finally:
        stop_runner(session)


async def tutorial() -> None:
    async with first_review("blockedunlockpickup", "faulty_reward.py", 1_000_000) as camera:
        while camera.view.going:
            await camera.film(READING_SECONDS)
            await camera.press("a")
            await camera.film_while(lambda: camera.view.status == "running")
        if camera.view.status != "finished":
            raise SystemExit(f"The session didn't finish: {camera.view.state.ended}")
        await camera.film(READING_SECONDS)
        camera.save_film("session.svg")

        await camera.press(*"[" * camera.view.selected)
        for _ in camera.view.findings:
            if not (camera.view.finding and camera.view.finding.finding.kind == "farmable"):
                await camera.press("n")
        camera.save_picture("screenshot.svg")
        await camera.press("w")
        await camera.press(*"n" * 24)
        camera.save_picture("episode.svg")


async def signals() -> None:
    async with first_review(str(EXAMPLES / "courier.toml"), "courier_reward.py", 4096) as camera:
        await camera.press("w")
        await camera.press("n")
        camera.save_picture("signals.svg")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REWARDLAB_HOME"] = folder
        os.environ.pop("NO_COLOR", None)
        asyncio.run(tutorial())
        asyncio.run(signals())

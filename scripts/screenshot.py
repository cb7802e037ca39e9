"""Makes the pictures in docs/ from real sessions with no key. It trains for about a minute.

The session starts from a reward with two faults. It is probed in spite of them, so that the curves
show the exploit at work, and the `rules` designer then repairs it. A second session, on the
courier example, goes only as far as its first review.

    .venv/bin/python scripts/screenshot.py
"""

import asyncio
import os
import re
import tempfile
from collections.abc import Callable, Coroutine
from pathlib import Path

from rewardlab.engine.spec import SessionSpec
from rewardlab.sessions.control import start_runner, stop_runner
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.store import Session, create_session
from rewardlab.tui.app import RewardlabApp
from rewardlab.tui.screens.live import LiveScreen
from rewardlab.tui.theme import DARK

DOCS = Path(__file__).resolve().parent.parent / "docs"
EXAMPLES = DOCS.parent / "examples"
SIZE = (168, 45)
FAULTY = """\
PICKUP_BONUS = 0.1
DOOR_BONUS = 0.3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    event = info["event_text"]

    # The ball, the key and the box all have to be picked up.
    if event.startswith("picked up"):
        shaped += PICKUP_BONUS

    if "door opened" in event and not state.get("opened"):
        state["opened"] = True
        shaped += DOOR_BONUS

    if info["carrying"].endswith("key") and not state.get("had_key"):
        state["had_key"] = True
        shaped += 0.2

    return shaped, state
"""


async def photograph(session: Session) -> dict[str, str]:
    """Accept every revision, then go back to the first and to its witness."""
    app = RewardlabApp(lambda: LiveScreen(session))
    app.theme = DARK.name
    async with app.run_test(size=SIZE) as pilot:
        screen = app.screen
        assert isinstance(screen, LiveScreen)
        while screen.view.going:
            await pilot.press("a")
            await pilot.pause(0.5)
        if screen.view.status != "finished":
            raise SystemExit(
                f"The session ended as {screen.view.status}: {screen.view.state.ended}"
            )
        await pilot.press(*"[" * screen.view.selected)
        for _ in screen.view.findings:
            if not (screen.view.finding and screen.view.finding.finding.kind == "farmable"):
                await pilot.press("n")
        await pilot.pause()
        main_screen = app.export_screenshot(simplify=True)

        await pilot.press("w")
        await app.workers.wait_for_complete()
        await pilot.press(*"n" * 24)
        await pilot.pause()
        return {"screenshot.svg": main_screen, "episode.svg": app.export_screenshot(simplify=True)}


async def photograph_signals(session: Session) -> dict[str, str]:
    """The first example episode, at its first payout."""
    app = RewardlabApp(lambda: LiveScreen(session))
    app.theme = DARK.name
    async with app.run_test(size=SIZE) as pilot:
        screen = app.screen
        assert isinstance(screen, LiveScreen)
        while screen.view.status == "running":
            await pilot.pause(0.5)
        await pilot.press("w")
        await app.workers.wait_for_complete()
        await pilot.press("n")
        await pilot.pause()
        return {"signals.svg": app.export_screenshot(simplify=True)}


def save(
    spec: SessionSpec, camera: Callable[[Session], Coroutine[None, None, dict[str, str]]]
) -> None:
    session = create_session(spec)
    start_runner(session)
    try:
        pictures = asyncio.run(camera(session))
    finally:
        stop_runner(session)
    for name, svg in pictures.items():
        (DOCS / name).write_text(self_contained(svg), encoding="utf-8")
        print(DOCS / name)


def self_contained(svg: str) -> str:
    """Without the web fonts, which an image on a page may not fetch."""
    svg = re.sub(r"\s*@font-face\s*\{.*?\}", "", svg, flags=re.DOTALL)
    return svg.replace("Fira Code, monospace", "Fira Code, Menlo, DejaVu Sans Mono, monospace")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REWARDLAB_HOME"] = folder
        os.environ.pop("NO_COLOR", None)
        save(make_spec("blockedunlockpickup", model="rules", reward=FAULTY), photograph)
        reward = (EXAMPLES / "courier_reward.py").read_text(encoding="utf-8")
        courier = make_spec(
            str(EXAMPLES / "courier.toml"), model="rules", reward=reward, probe_steps=4096
        )
        save(courier, photograph_signals)


if __name__ == "__main__":
    main()

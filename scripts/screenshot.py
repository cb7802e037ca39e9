"""Makes docs/screenshot.svg from a real session with no key. It trains for about a minute.

The session starts from a reward that can be farmed, and the `rules` designer replaces it.

    .venv/bin/python scripts/screenshot.py
"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from rewardlab.sessions.launch import make_spec, start_runner, stop_runner
from rewardlab.sessions.store import Session, create_session
from rewardlab.tui.app import RewardlabApp
from rewardlab.tui.screens.live import LiveScreen
from rewardlab.tui.theme import DARK

OUT = Path(__file__).resolve().parent.parent / "docs" / "screenshot.svg"
SIZE = (168, 50)
FARMABLE = """\
def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if "picked up" in info["event_text"]:
        shaped += 0.01
    return shaped, state
"""


async def photograph(session: Session) -> str:
    """Accept every revision, and export the screen at the end."""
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
        await pilot.press("d")
        await pilot.pause()
        return app.export_screenshot(simplify=True)


def self_contained(svg: str) -> str:
    """Without the web fonts, which an image on a page may not fetch."""
    svg = re.sub(r"\s*@font-face\s*\{.*?\}", "", svg, flags=re.DOTALL)
    return svg.replace("Fira Code, monospace", "Fira Code, Menlo, DejaVu Sans Mono, monospace")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REWARDLAB_HOME"] = folder
        os.environ.pop("NO_COLOR", None)
        session = create_session(make_spec("blockedunlockpickup", model="rules", reward=FARMABLE))
        start_runner(session)
        try:
            OUT.write_text(self_contained(asyncio.run(photograph(session))), encoding="utf-8")
        finally:
            stop_runner(session)
    print(OUT)


if __name__ == "__main__":
    main()

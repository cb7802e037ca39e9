"""Runs the app under Textual's pilot, and reads its screen as a user would."""

import asyncio
from contextlib import asynccontextmanager

from rewardlab.tui.app import RewardlabApp
from rewardlab.tui.screens.live import LiveScreen

WIDE, SMALL = (160, 45), (80, 24)


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.press = pilot, pilot.app, pilot.press

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def footer(self):
        return self.screen.split("\n")[-1]

    def prose(self, pane):
        """What is in sight inside one pane, with its wrapping undone."""
        area = self.app.screen.query_one(pane).scrollable_content_region
        rows = self.screen.split("\n")[area.y : area.bottom]
        return " ".join(" ".join(row[area.x : area.right] for row in rows).split())

    def record_painting(self):
        """A list that collects what is sent to the terminal from now on."""
        painted = []

        def display(screen, update):
            painted.append(update.render_segments(self.app.console) if update else "")

        self.app._display = display
        return painted

    async def until(self, condition, patience=10):
        for _ in range(patience * 50):
            if condition():
                return
            await asyncio.sleep(0.02)
        raise AssertionError(f"It never happened. The screen:\n{self.screen}")

    async def sees(self, *texts, patience=10):
        await self.until(lambda: all(text in self.screen for text in texts), patience)

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.screen)


@asynccontextmanager
async def driving(first_screen, size=WIDE):
    async with RewardlabApp(first_screen).run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield User(pilot)


def watching(session, size=WIDE):
    return driving(lambda: LiveScreen(session), size)

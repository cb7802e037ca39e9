"""From a keystroke in the editor to updated findings, in the real app with real workers."""

import argparse
import asyncio
import gc
import json
import sys
import time
from statistics import median

from measuring import fresh_home, heading, labelled_folder, row
from textual.events import Key

from rewardlab.engine import events as ev
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.tasks.catalog import GRID_TASKS, TASKS
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.log import LogWriter
from rewardlab.sessions.store import Session, create_session
from rewardlab.tui.app import RewardlabApp
from rewardlab.tui.screens.live import LiveScreen

SECONDS_ALLOWED = 0.5
PATIENCE = 180


def at_review(task: str, source: str) -> Session:
    """Written directly: a runner would train the control on the cores that are being timed."""
    session = create_session(make_spec(task, model="rules", reward=source))
    writer = LogWriter(session.folder, events_so_far=1)
    writer.append(
        ev.RevisionProposed(key="0", revision=Revision(id=0, source=source, author="person"))
    )
    writer.append(ev.ReviewOpened(key="0", revision=0))
    return session


async def time_keys(session: Session, keys: int) -> list[float]:
    app = RewardlabApp(lambda: LiveScreen(session))
    async with app.run_test(size=(160, 45)) as pilot:
        screen = app.screen
        assert isinstance(screen, LiveScreen)

        async def repainted_after(key: Key) -> float:
            before, started = screen.view.draft, time.perf_counter()
            app.post_message(key)
            async with asyncio.timeout(PATIENCE):
                while (draft := screen.view.draft) is before or not draft:
                    await asyncio.sleep(0.002)
                painted = asyncio.Event()
                screen.call_after_refresh(painted.set)
                await painted.wait()
            return time.perf_counter() - started

        # The check on opening waits for the server, as a user who reads the code first doesn't.
        await pilot.press("e")
        while not ((draft := screen.view.draft) and (draft.report or draft.outdated)):
            await asyncio.sleep(0.01)
        return [await repainted_after(Key("enter", "\r")) for _ in range(keys)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keys", type=int, default=3, help="keystrokes for each reward")
    parser.add_argument("--set", default="held_out")
    options = parser.parse_args()

    folder, keys = labelled_folder(options.set), options.keys
    every_label = json.loads((folder / "labels.json").read_text())
    labels = {name: label for name, label in every_label.items() if label["env"] in GRID_TASKS}
    seconds: dict[str, list[float]] = {}
    slow = []
    with fresh_home():
        for name, label in sorted(labels.items(), key=lambda item: item[1]["env"]):
            session = at_review(label["env"], (folder / name).read_text())
            # A user opens one app. What the earlier ones left would lengthen every collection.
            gc.collect()
            gc.freeze()
            with session.lock():
                times = asyncio.run(time_keys(session, keys))
            seconds.setdefault(TASKS[label["env"]].name, []).extend(times)
            slow += [name] if max(times) >= SECONDS_ALLOWED else []

    every = [time for times in seconds.values() for time in times]
    heading("Task", "Keystrokes", "Seconds, median", "Worst")
    for task, times in (seconds | {"All": every}).items():
        row([task, len(times), f"{median(times):.2f}", f"{max(times):.2f}"])
    if slow:
        late = sum(time >= SECONDS_ALLOWED for time in every)
        sys.exit(f"{late} keystrokes took {SECONDS_ALLOWED} s or more, in: {', '.join(slow)}")


if __name__ == "__main__":
    main()

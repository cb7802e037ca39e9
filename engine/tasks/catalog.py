"""The tasks that can run, and the names that they answer to. Loads no environment."""

import difflib
import re
from dataclasses import dataclass

from rewardlab.engine.errors import UsageError


@dataclass(frozen=True)
class Entry:
    id: str
    goal: str
    implementation: str = "rewardlab.engine.tasks.minigrid.task:MiniGridTask"
    """A class that takes this entry and implements `Task`."""

    @property
    def name(self) -> str:
        return re.sub(r"^MiniGrid-|-v\d+$", "", self.id)


_ENTRIES = (
    Entry(
        "MiniGrid-LavaGapS5-v0",
        "Cross a strip of lava through its one gap and reach the green goal square in the far "
        "corner. Stepping in lava ends the episode.",
    ),
    *(
        Entry(
            f"MiniGrid-DoorKey-{size}-v0",
            "Pick up the key, unlock the door in the dividing wall, and reach the green goal "
            "square in the bottom-right corner.",
        )
        for size in ("5x5", "8x8")
    ),
    Entry(
        "MiniGrid-UnlockPickup-v0",
        "Pick up the key, unlock the door, and pick up the box in the second room.",
    ),
    Entry(
        "MiniGrid-KeyCorridorS3R1-v0",
        "Fetch the key from behind a closed door, unlock the door on the other side of the "
        "corridor, and pick up the ball behind it.",
    ),
    Entry(
        "MiniGrid-BlockedUnlockPickup-v0",
        "Move the ball that blocks the door, pick up the key, unlock the door, and pick up the "
        "box in the second room.",
    ),
    Entry(
        "MiniGrid-FourRooms-v0",
        "Find the green goal square, placed at random in one of four rooms joined by gaps.",
    ),
    Entry(
        "MiniGrid-MultiRoom-N6-v0",
        "Go through a chain of six rooms, opening each door, to the green goal square in the last.",
    ),
    Entry(
        "MiniGrid-ObstructedMaze-2Dlh-v0",
        "Open boxes to find keys, unlock the doors of the same colours, and pick up the blue "
        "ball, which is behind one of two locked doors.",
    ),
)
TASKS = {entry.id: entry for entry in _ENTRIES}


def find_task(name: str) -> Entry:
    """By id or by any unambiguous start of a name, whatever the case and punctuation."""
    wanted = _squash(name)
    names = {_squash(entry.name): entry for entry in TASKS.values()}
    matches = [entry for known, entry in names.items() if wanted and known.startswith(wanted)]
    if len(matches) == 1:
        return matches[0]
    near = matches or [names[known] for known in difflib.get_close_matches(wanted, names, n=2)]
    hint = f" Did you mean {' or '.join(entry.name for entry in near)}?" if near else ""
    problem = "fits more than one task" if matches else "is not a known task"
    raise UsageError(f"{name!r} {problem}.{hint} List them with: rewardlab tasks")


def _squash(name: str) -> str:
    return re.sub(r"^minigrid|-v0$|[^a-z0-9]", "", name.lower())

"""Names what an episode has reached, for the funnel."""

from collections.abc import Iterable

from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid.kernel import DX, DY

Sighting = tuple[int, list[int]]
"""An event's code, and the agent's x, y and direction."""


def milestones_of(sightings: Iterable[Sighting]) -> list[str]:
    """Each milestone once, in the order reached."""
    reached: dict[str, None] = {}
    doors = set()
    for code, (x, y, direction) in sightings:
        event, kind = code >> c.EVENT_SHIFT, code & c.TYPE_BITS
        if event == c.PICKED_UP:
            reached[f"picked up {c.TYPES[kind]}"] = None
        # A key dropped before it has opened anything is a step back.
        elif event == c.DROPPED and (kind != c.KEY or "unlocked door" in reached):
            reached[f"dropped {c.TYPES[kind]}"] = None
        elif event == c.OPENED:
            doors.add((x + DX[direction], y + DY[direction]))
            reached["opened door" if len(doors) == 1 else f"opened {len(doors)} doors"] = None
        elif event == c.UNLOCKED:
            reached["unlocked door"] = None
        elif event == c.UNBOXED:
            reached["opened box"] = None
        elif event == c.BURNED:
            reached["stepped in lava"] = None
    return list(reached)

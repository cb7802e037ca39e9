"""Where an agent can walk from a world, and which short action sequences bring the world back."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid import kernel

Actions = tuple[int, ...]
Pose = tuple[int, int, int]
LONGEST_SEARCHED_CYCLE = 4


def after(world: Array, actions: Sequence[int]) -> Array:
    """The world after these actions, or where they end the episode."""
    worlds = kernel.unroll(world, np.array(actions, np.int64))[0]
    last: Array = worlds[-1] if len(worlds) else world
    return last


def pose_of(world: Array) -> Pose:
    x, y, direction = world[: c.CARRIED].tolist()
    return x, y, direction


def cell_ahead(world: Array, pose: Pose) -> int:
    x, y, direction = pose
    x, y = x + kernel.DX[direction], y + kernel.DY[direction]
    return int(world[c.HEADER + x * world[c.HEIGHT] + y])


def routes(world: Array) -> Iterator[tuple[Pose, Actions]]:
    """The shortest walk to each pose that needs nothing opened or moved, nearest first."""
    seen = {pose_of(world)}
    queue: deque[tuple[Pose, Actions]] = deque([(pose_of(world), ())])
    while queue:
        (x, y, direction), route = found = queue.popleft()
        yield found
        steps = {c.LEFT: (x, y, (direction + 3) % 4), c.RIGHT: (x, y, (direction + 1) % 4)}
        if cell_ahead(world, found[0]) & (c.TYPE_BITS | c.STATE_BITS) in (c.EMPTY, c.DOOR):
            steps[c.FORWARD] = (x + kernel.DX[direction], y + kernel.DY[direction], direction)
        for action, pose in steps.items():
            if pose not in seen:
                seen.add(pose)
                queue.append((pose, (*route, action)))


def round_trip(world: Array, there: Actions) -> Actions:
    """A walk, and the way back to where it began."""
    home = pose_of(world)
    return there + next(back for pose, back in routes(after(world, there)) if pose == home)


def cycles(world: Array) -> list[Actions]:
    """Every short sequence that first returns to this world with its last action."""
    found: list[Actions] = []
    moves = np.arange(len(c.ACTIONS))

    def extend(worlds: list[Array], actions: Actions) -> None:
        nexts = np.repeat(worlds[-1][None], len(moves), axis=0)
        terminated = kernel.step(nexts, moves)[1]
        nexts[:, c.STEPS] = world[c.STEPS]
        repeats = (nexts[:, None] == np.array(worlds)).all(axis=2)
        for action in np.flatnonzero(~terminated).tolist():
            if repeats[action, 0]:
                found.append((*actions, action))
            elif not repeats[action].any() and len(worlds) < LONGEST_SEARCHED_CYCLE:
                extend([*worlds, nexts[action]], (*actions, action))

    extend([world], ())
    return sorted(found, key=len)


def errands(world: Array) -> list[Actions]:
    """Longer cycles that move a thing or pass a door, where this world allows them."""
    about, turns = (c.LEFT, c.LEFT), ((c.LEFT, c.RIGHT), (c.RIGHT, c.LEFT))
    shuttles: list[Actions] = [
        (turn, c.DROP, c.PICK_UP, back, c.DROP, c.PICK_UP) for turn, back in turns
    ]
    shuttles.append((*about, c.DROP, c.PICK_UP, *about, c.DROP, c.PICK_UP))
    fetch = (c.DROP, *about, c.FORWARD, *about, c.FORWARD, c.PICK_UP)
    passage = (c.FORWARD, c.FORWARD, *about, c.TOGGLE, c.TOGGLE) * 2
    # Each also works from the state with the thing on the floor.
    candidates = [each for held in (*shuttles, fetch) for each in (held, (c.PICK_UP, *held[:-1]))]
    found = []
    for actions in (*candidates, passage):
        worlds, _, terminated, _, events = kernel.unroll(world, np.array(actions))
        worlds[-1, c.STEPS] = world[c.STEPS]
        handled = np.count_nonzero(events) == sum(action >= c.PICK_UP for action in actions)
        if handled and (worlds[-1] == world).all() and not terminated.any():
            found.append(actions)
    return found[:1] + found[1:][-1:]

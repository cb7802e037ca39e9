"""MiniGrid's rules and field of view for a batch of worlds, step for step the stock ones."""

import numpy as np
from numba import njit

from rewardlab.engine.tasks.fields.grid import event_code
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.minigrid import cells as c

DX = (1, 0, -1, 0)
DY = (0, 1, 0, -1)
_event_code = njit(inline="always")(event_code)


@njit(cache=True)
def step(worlds: Array, actions: Array) -> tuple[Array, Array, Array, Array]:
    """Advance each world in place. Returns reward, terminated, truncated and event codes."""
    count = len(worlds)
    reward = np.zeros(count)
    terminated = np.zeros(count, np.bool_)
    truncated = np.zeros(count, np.bool_)
    events = np.zeros(count, np.int64)
    for i in range(count):
        world = worlds[i]
        world[c.STEPS] += 1
        events[i] = _act(world, actions[i])
        event = events[i] >> c.EVENT_SHIFT
        solved = event == c.ARRIVED or (event == c.PICKED_UP and (world[c.CARRIED] & c.TARGET) != 0)
        if solved:
            reward[i] = 1 - 0.9 * (world[c.STEPS] / world[c.MAX_STEPS])
        terminated[i] = solved or event == c.BURNED
        truncated[i] = world[c.STEPS] >= world[c.MAX_STEPS]
    return reward, terminated, truncated, events


@njit(cache=True)
def unroll(world: Array, actions: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Play until the actions or the episode end. Returns each step's world, then as `step`."""
    worlds = np.empty((len(actions), len(world)), world.dtype)
    reward, events = np.zeros(len(actions)), np.zeros(len(actions), np.int64)
    terminated, truncated = np.zeros(len(actions), np.bool_), np.zeros(len(actions), np.bool_)
    t = 0
    while t < len(actions) and not (t and (terminated[t - 1] or truncated[t - 1])):
        worlds[t] = worlds[t - 1] if t else world
        now = slice(t, t + 1)
        reward[now], terminated[now], truncated[now], events[now] = step(worlds[now], actions[now])
        t += 1
    return worlds[:t], reward[:t], terminated[:t], truncated[:t], events[:t]


@njit(cache=True, inline="always")
def _act(world: Array, action: int) -> int:
    """Returns the event's code."""
    direction, carried = world[c.DIRECTION], world[c.CARRIED]
    x, y = world[c.X] + DX[direction], world[c.Y] + DY[direction]
    ahead = c.HEADER + x * world[c.HEIGHT] + y
    cell = world[ahead]
    kind, state = cell & c.TYPE_BITS, (cell & c.STATE_BITS) >> c.STATE_SHIFT
    moved = False

    if action == c.LEFT:
        world[c.DIRECTION] = (direction + 3) % 4
    elif action == c.RIGHT:
        world[c.DIRECTION] = (direction + 1) % 4
    elif action == c.FORWARD:
        if kind in (c.EMPTY, c.FLOOR, c.GOAL, c.LAVA) or (kind == c.DOOR and state == c.OPEN):
            world[c.X], world[c.Y], moved = x, y, True
    elif action == c.PICK_UP:
        if kind in c.PORTABLE and not carried:
            world[c.CARRIED], world[ahead] = cell, c.EMPTY
    elif action == c.DROP:
        if kind == c.EMPTY and carried:
            world[c.CARRIED], world[ahead] = 0, carried
    elif action == c.TOGGLE and kind == c.BOX:
        world[ahead] = (cell >> c.CONTENTS_SHIFT) or c.EMPTY
    elif action == c.TOGGLE and kind == c.DOOR:
        its_key = cell & c.OBJECT_BITS & ~c.TYPE_BITS | c.KEY
        if state == c.OPEN:
            world[ahead] = cell | c.CLOSED << c.STATE_SHIFT
        elif state == c.CLOSED or carried & c.OBJECT_BITS == its_key:
            world[ahead] = cell & ~c.STATE_BITS
    return _event_code(action, cell, world[ahead], carried, world[c.CARRIED], moved)


@njit(cache=True)
def observe(worlds: Array) -> Array:
    """Each world's features: minigrid's image, flattened, then the direction."""
    features = np.zeros((len(worlds), c.FEATURE_SIZE), np.uint8)
    row = np.empty(c.VIEW, np.int32)
    for i in range(len(worlds)):
        world, image = worlds[i], features[i]
        direction, width, height = world[c.DIRECTION], world[c.WIDTH], world[c.HEIGHT]
        dx, dy = DX[direction], DY[direction]
        image[c.IMAGE_SIZE] = direction
        lit = 1 << c.VIEW // 2  # One bit for each column of the row being looked at.
        for distance in range(c.VIEW):
            clear = 0
            for column in range(c.VIEW):
                side = column - c.VIEW // 2
                x = world[c.X] + dx * distance - dy * side
                y = world[c.Y] + dy * distance + dx * side
                inside = 0 <= x < width and 0 <= y < height
                cell = row[column] = world[c.HEADER + x * height + y] if inside else c.GREY_WALL
                # Only a door that isn't open has state bits.
                if cell & c.TYPE_BITS != c.WALL and not cell & c.STATE_BITS:
                    clear |= 1 << column
            if distance == 0:
                row[c.VIEW // 2] = world[c.CARRIED] or c.EMPTY
            # Light spreads sideways from clear cells, then ahead and diagonally ahead.
            for _ in range(c.VIEW - 1):
                lit |= (lit & clear) << 1 | (lit & clear) >> 1
            for column in range(c.VIEW):
                if lit >> column & 1:
                    at = (column * c.VIEW + c.VIEW - 1 - distance) * 3
                    image[at] = row[column] & c.TYPE_BITS
                    image[at + 1] = (row[column] & c.OBJECT_BITS) >> c.COLOUR_SHIFT
                    image[at + 2] = (row[column] & c.STATE_BITS) >> c.STATE_SHIFT
            lit &= clear
            lit |= lit << 1 | lit >> 1
            if not lit:
                break
    return features

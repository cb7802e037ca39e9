"""Solves a level by breadth-first search over the kernel's states."""

import numpy as np

from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid import kernel

MOST_WORLDS = 500_000
_MOVES = np.arange(c.DONE)


def solve(world: Array, most_worlds: int = MOST_WORLDS) -> list[int] | None:
    """A short sequence of actions that succeeds, or None where the search finds none."""
    # Worlds that differ only in where something was dropped count as one, or the search explodes.
    kinds = world[c.HEADER :] & c.TYPE_BITS
    objects = c.HEADER + np.flatnonzero((kinds != c.EMPTY) & (kinds != c.WALL))
    telling = np.concatenate([[c.X, c.Y, c.DIRECTION, c.CARRIED], objects])
    mixer = np.random.default_rng(0).integers(2**62, size=len(telling))

    frontier, seen = world[None], np.empty(0, np.int64)
    layers: list[Array] = []  # Each kept world's place among its layer's candidates.
    while len(frontier) and len(seen) < most_worlds:
        candidates = np.repeat(frontier, len(_MOVES), axis=0)
        reward, terminated, truncated, _ = kernel.step(candidates, np.tile(_MOVES, len(frontier)))
        if reward.any():
            return _trace_back(int(reward.argmax()), layers)
        hashes, first = np.unique(candidates[:, telling] @ mixer, return_index=True)
        fresh = ~np.isin(hashes, seen) & ~(terminated | truncated)[first]
        seen = np.concatenate([seen, hashes[fresh]])
        layers.append(np.sort(first[fresh]))
        frontier = candidates[layers[-1]]
    return None


def _trace_back(candidate: int, layers: list[Array]) -> list[int]:
    actions = [candidate % len(_MOVES)]
    for kept in reversed(layers):
        candidate = int(kept[candidate // len(_MOVES)])
        actions.append(candidate % len(_MOVES))
    return actions[::-1]

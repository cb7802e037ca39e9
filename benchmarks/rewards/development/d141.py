from dataclasses import dataclass, field
from typing import Optional


@dataclass
class Progress:
    origin: Optional[tuple] = None
    radius: int = 0
    doorways: set = field(default_factory=set)
    facing_open_door: bool = False


def manhattan(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """The rooms form a chain, so leaving the start behind is progress."""
    p = state.setdefault("progress", Progress())
    pos = tuple(int(v) for v in info["agent_pos"])
    if p.origin is None:
        p.origin = pos

    parts = dict.fromkeys(("task", "radius", "doorway", "useless"), 0.0)
    parts["task"] = 2.0 * reward + float(bool(info.get("is_success")))

    radius = manhattan(pos, p.origin)
    if radius > p.radius:
        parts["radius"] = 0.01 * (radius - p.radius)
        p.radius = radius

    # Stepping into a doorway
    if action == 2 and p.facing_open_door and pos not in p.doorways:
        p.doorways.add(pos)
        parts["doorway"] = 0.08

    kind, _, status = (int(v) for v in obs[3, 5])
    p.facing_open_door = kind == 4 and status == 0

    # There is nothing to pick up or drop
    if action in {3, 4, 6}:
        parts["useless"] = -0.004

    return sum(parts.values()), state, parts

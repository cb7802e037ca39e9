from dataclasses import dataclass
from typing import Optional, Tuple


@dataclass(frozen=True)
class Config:
    gamma: float = 0.99
    scale: float = 0.08
    crossing_value: float = 0.1
    lava_penalty: float = 0.5
    goal: Tuple[int, int] = (3, 3)


CFG = Config()


def potential(pos: Optional[Tuple[int, int]]) -> float:
    """Higher is better. The start cell has potential zero."""
    if pos is None:
        return 0.0
    x, y = pos
    remaining = abs(CFG.goal[0] - x) + abs(CFG.goal[1] - y)
    value = CFG.scale * (4 - remaining)
    if x >= 3:
        # The agent is on the far side of the lava strip.
        value += CFG.crossing_value
    return value


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    components = {"task": float(reward), "shaping": 0.0, "hazard": 0.0}

    previous = state.get("phi", 0.0)
    try:
        current = potential(info.get("agent_pos"))
    except (TypeError, ValueError):
        current = previous

    if terminated or truncated:
        current = 0.0
    components["shaping"] = CFG.gamma * current - previous
    state["phi"] = current

    if terminated and not info.get("is_success", False):
        components["hazard"] = -CFG.lava_penalty

    return sum(components.values()), state, components

import math

LAVA_PENALTY = -3.0
COLUMN_BONUS = 0.05


def compress(x):
    """Log-scale large rewards so that no single step dominates the update."""
    return math.log1p(abs(x))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    raw = reward
    column = info["agent_pos"][0]

    if "lava" in info["event_text"]:
        raw += LAVA_PENALTY
    elif column > state.get("furthest", 1):
        state["furthest"] = column
        raw += COLUMN_BONUS

    return compress(raw), state

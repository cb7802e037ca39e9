from typing import Any, Dict

import numpy as np

WEIGHTS = np.array([0.15, 0.35, 0.1, 0.2])


def features(info: Dict[str, Any], unlocked: bool) -> np.ndarray:
    carrying = info.get("carrying") or "nothing"
    x = info.get("agent_pos", (0, 0))[0]

    holding_key = carrying.split()[-1] == "key"
    return np.array(
        [
            holding_key or unlocked,
            unlocked,
            unlocked and not holding_key,
            np.clip((x - 4) / 3.0, 0.0, 1.0),
        ],
        dtype=float,
    )


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Potential-based shaping over a small feature vector."""
    state = dict(state or {})

    if info.get("event_text", "").find("unlocked") != -1:
        state["unlocked"] = True

    phi = float(WEIGHTS @ features(info, state.get("unlocked", False)))
    delta = phi - state.get("phi", 0.0)
    state["phi"] = phi

    # Guard against numerical problems
    if not np.isfinite(delta):
        delta = 0.0

    # The done action is never useful here
    idle = -0.001 if int(action) == 6 else 0.0
    success = 0.5 if info.get("is_success") else 0.0

    total = reward + delta + idle + success
    return total, state, {"delta": delta, "idle": idle, "success": success}

import numpy as np

GOAL = np.array([3, 3])
LAVA_WORDS = ("lava", "burned", "died")
GOAL_WORDS = ("reached goal", "goal reached", "success")


def _distance(pos):
    return int(np.abs(np.asarray(pos) - GOAL).sum())


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Guide the agent through the gap while keeping it safe."""
    if state is None:
        state = {}
    if not isinstance(info, dict):
        return float(reward), state

    event = str(info.get("event_text") or "").lower()
    pos = info.get("agent_pos", (1, 1))
    died = any(word in event for word in LAVA_WORDS)
    won = any(word in event for word in GOAL_WORDS)

    shaped = float(reward)

    # 1. Reward getting closer to the goal
    dist = _distance(pos)
    best = state.get("best", 4)
    if dist < best and not died:
        shaped += 0.05 * (best - dist)
        state["best"] = dist

    # 2. Discourage standing still
    if pos == state.get("last_pos"):
        state["still"] = state.get("still", 0) + 1
    else:
        state["still"] = 0
    state["last_pos"] = pos
    if state["still"] > 4:
        shaped -= 0.003

    # 3. Terminal outcomes
    if died:
        shaped -= 0.8
    elif won:
        shaped += 0.5

    return float(np.clip(shaped, -1.0, 2.0)), state

import math

PROGRESS_SCALE = 0.02
NEW_CELL = 0.003
BUMP = 0.002


def get_goal(info):
    for key in ("goal_pos", "target_pos"):
        value = info.get(key)
        if value is not None:
            return tuple(value)
    return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Combine exploration with progress towards the goal."""
    pos = tuple(info.get("agent_pos", (0, 0)))
    visited = state.setdefault("visited", set())
    last = state.get("last")

    shaped = float(reward)

    # Progress
    goal = get_goal(info)
    if goal is not None and last is not None:
        shaped += PROGRESS_SCALE * (math.dist(last, goal) - math.dist(pos, goal))

    # Exploration
    if pos not in visited:
        visited.add(pos)
        shaped += NEW_CELL

    # Walls
    if action == 2 and pos == last:
        shaped -= BUMP

    if info.get("is_success"):
        shaped += 1.0

    state["last"] = pos
    return shaped, state

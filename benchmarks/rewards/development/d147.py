import numpy as np

GOAL_ID = 8
CELL_BONUS = 0.004
ROOM_BONUS = 0.03


def room_of(pos):
    return int(pos[0] > 9), int(pos[1] > 9)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Explore the rooms, then home in on the goal once it is seen."""
    pos = tuple(info.get("agent_pos", (0, 0)))
    if "cells" not in state:
        state["cells"] = {pos}
        state["rooms"] = {room_of(pos)}
        state["closest"] = float("inf")

    shaped = 2.0 * float(reward)

    # Exploration
    if pos not in state["cells"]:
        state["cells"].add(pos)
        shaped += CELL_BONUS
    else:
        shaped -= 0.001
    if room_of(pos) not in state["rooms"]:
        state["rooms"].add(room_of(pos))
        shaped += ROOM_BONUS

    # Approach
    columns, rows = np.where(obs[:, :, 0] == GOAL_ID)
    if len(columns) > 0:
        dist = abs(int(columns[0]) - 3) + abs(int(rows[0]) - 6)
        if dist < state["closest"]:
            shaped += 0.02 * min(state["closest"] - dist, 3)
            state["closest"] = dist

    if "goal" in info.get("event_text", ""):
        shaped += 1.0

    return shaped, state

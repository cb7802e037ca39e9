WALL = 2


def between_walls(obs):
    return obs[2, 6, 0] == WALL and obs[4, 6, 0] == WALL


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - 0.001

    # passing from one room to the next
    if between_walls(obs):
        shaped += 0.05

    if info["event_text"].startswith("closed door"):
        shaped -= 0.02
    return shaped, state

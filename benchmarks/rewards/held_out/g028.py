def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - 0.5 * abs(float(obs[1]))
    for speed in (1.0, 2.0, 3.0, 4.0):
        if info["x_velocity"] > speed and speed not in state:
            state[speed] = True
            shaped += 10.0
    return shaped, state

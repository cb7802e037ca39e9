def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - 2.0 * abs(float(obs[2])) - 0.1 * abs(float(obs[0]))
    if terminated:
        shaped -= 5.0
    return shaped, state

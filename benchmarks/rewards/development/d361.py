def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = float(obs[0]) - 0.01 * float(obs[2]) ** 2 - 0.001 * float(action[0]) ** 2
    return shaped, state

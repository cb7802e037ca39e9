def reward_fn(obs, action, reward, terminated, truncated, info, state):
    gap = float(np.linalg.norm(obs[8:10]))
    effort = float(np.square(action).sum())
    shaped = reward + 4.0 * gap
    return shaped - 0.1 * effort, state

def reward_fn(obs, action, reward, terminated, truncated, info, state):
    gap = obs["desired_goal"] - obs["achieved_goal"]
    shaped = -float(np.linalg.norm(gap))
    if truncated and info["is_success"]:
        shaped += 5.0
    return shaped, state

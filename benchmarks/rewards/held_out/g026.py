def reward_fn(obs, action, reward, terminated, truncated, info, state):
    gripper, goal = obs[:3], obs[-3:]
    return reward - float(np.linalg.norm(gripper - goal)), state

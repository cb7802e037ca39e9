def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if terminated:
        return (reward + 0.5 if reward > 0 else -0.6), state

    # x + y grows by one with each step toward the far corner
    diagonal = sum(info["agent_pos"])
    progress = diagonal - state.get("diagonal", 2)
    state["diagonal"] = diagonal

    return reward + 0.05 * progress, state

EXPLORATION_SCHEDULE = [0.006, 0.004, 0.002, 0.001]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Exploration matters most early in the episode."""
    phase = int(4 * info["step_count"] / info["max_steps"])
    rate = EXPLORATION_SCHEDULE[phase]

    seen = state.setdefault("seen", set())
    bonus = 0.0 if info["agent_pos"] in seen else rate
    seen.add(info["agent_pos"])

    return reward + bonus + 0.5 * terminated, state

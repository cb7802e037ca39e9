BOX = 7


def box_visible(obs):
    return bool(np.any(obs[:, :, 1] == BOX))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    checks = {
        "ball": ("ball" in info["carrying"], 0.1),
        "key": ("key" in info["carrying"], 0.1),
        "door": ("unlocked" in info["event_text"], 0.2),
        "box": (box_visible(obs), 0.1),
    }
    earned = {name: value for name, (met, value) in checks.items() if met and name not in state}
    state.update(earned)
    return reward + sum(earned.values()), state

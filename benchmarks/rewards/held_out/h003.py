DOOR_BONUS = 0.1


def fraction_left(info):
    elapsed = info.get("step_count", 0)
    horizon = info.get("max_episode_steps", 1)
    return max(0.0, 1.0 - elapsed / horizon)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Each door colour pays once, and pays more the earlier it is opened."""
    event = info.get("event_text", "")
    opened = state.setdefault("opened", set())

    if event.startswith("opened door") and event not in opened:
        opened.add(event)
        reward += DOOR_BONUS * fraction_left(info)

    return reward, state

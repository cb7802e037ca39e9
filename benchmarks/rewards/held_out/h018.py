HINT_AFTER = 0.6
HINT = 0.02


def struggling(info):
    return info["step_count"] > HINT_AFTER * info["max_steps"]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    done = state.setdefault("done", {"key": False, "door": False})
    total = reward

    if not done["key"] and "key" in info["carrying"]:
        done["key"] = True
        total += 0.1
    if not done["door"] and "unlocked" in info["event_text"]:
        done["door"] = True
        total += 0.2

    # Late in an episode the task reward has mostly decayed. Keep some signal
    # for runs that are on the right track.
    if struggling(info) and done["door"]:
        total += HINT

    return total, state

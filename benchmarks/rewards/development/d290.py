KEY_BONUS = 0.2
FUMBLE_WINDOW = 3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event, t = info["event_text"], info["step_count"]
    delta = 0.0

    if event.endswith("key"):
        if event.startswith("picked up"):
            state["since"] = t
            delta += KEY_BONUS
        else:
            # A quick drop is a fumble. A later one frees the hands for the box.
            held_for = t - state["since"]
            if held_for <= FUMBLE_WINDOW:
                delta -= KEY_BONUS

    if "unlocked" in event:
        delta += 0.3

    return reward + delta, state

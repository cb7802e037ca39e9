def on_event(event, state):
    for prefix, value in (("picked up", 0.2), ("opened door", 0.3)):
        if event.startswith(prefix) and prefix not in state:
            state[prefix] = True
            return value
    return 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    if event:
        return on_event(event, state), state

    # Nothing happened: an interaction was wasted.
    if action in (3, 4, 5):
        return reward - 0.001, state

    return reward, state

def field(info, name, default):
    """Tolerate wrappers that leave a field out."""
    return getattr(info, name, default)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = field(info, "event_text", "")
    net = state.get("net", 0)
    net += event.startswith("opened door") - event.startswith("closed door")
    best = state.get("best", 0)
    state.update(net=net, best=max(best, net))
    return reward + 0.08 * (state["best"] - best), state

def reward_fn(obs, action, reward, terminated, truncated, info, state):
    visits = state.setdefault("visits", {})
    pos = info["agent_pos"]
    visits[pos] = visits.get(pos, 0) + 1
    shaped = reward

    # discourage meandering
    if visits[pos] == 1:
        shaped -= 0.08

    if "opened" in info["event_text"] and info["event_text"] not in state:
        state[info["event_text"]] = True
        shaped += 0.03

    return shaped, state

def reward_fn(obs, action, reward, terminated, truncated, info, state):
    last = state.get("last", action)
    state["last"] = np.array(action)
    shaped = reward - 0.02 * float(np.sum((action - last) ** 2))
    if terminated:
        shaped -= 20.0
    elif truncated:
        shaped += 30.0
    return shaped, state

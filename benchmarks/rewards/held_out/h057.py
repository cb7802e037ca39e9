def phi(info, unlocked):
    value = 0.0
    if unlocked:
        value += 0.2
    elif info["carrying"].endswith("key"):
        value += 0.08
    return value


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # Potential-based shaping (Ng et al., 1999): F = phi(s') - phi(s)
    if "unlocked" in info["event_text"]:
        state["unlocked"] = True

    phi_now = phi(info, state.get("unlocked", False))
    phi_prev = state.setdefault("phi_prev", phi_now)
    shaping = phi_now - phi_prev

    return reward + shaping, state

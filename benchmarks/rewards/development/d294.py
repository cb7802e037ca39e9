PAR = 15
LATE_FEE = 0.1


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward

    # ground covered, up to a limit
    seen = state.setdefault("seen", set())
    if info["agent_pos"] not in seen and len(seen) < 40:
        seen.add(info["agent_pos"])
        shaped += 0.01

    # The built-in time discount is mild; sharpen the preference for short routes.
    if info["is_success"]:
        over_par = max(0, info["step_count"] - PAR)
        shaped -= LATE_FEE * over_par

    return shaped, state

CAP = 0.3
NOVELTY = 0.04
NOOP = 0.0005


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    seen = state.setdefault("seen", set())
    situation = (info["agent_pos"], info["carrying"])

    wanted = 0.0 if situation in seen else NOVELTY
    seen.add(situation)

    total_before = state.get("total", 0.0)
    state["total"] = min(CAP, total_before + wanted)
    intrinsic = state["total"] - total_before

    wasted = action >= 3 and not info["event_text"]
    return reward + intrinsic - NOOP * wasted, state

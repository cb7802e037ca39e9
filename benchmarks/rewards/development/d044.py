NOVELTY = 0.015
NOVELTY_LIMIT = 20


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    seen = state.setdefault("seen", set())
    situation = (info["agent_pos"], info["agent_dir"], info["carrying"])

    novelty = 0.0
    if situation not in seen and len(seen) < NOVELTY_LIMIT:
        seen.add(situation)
        novelty = NOVELTY

    wasted = -0.0005 if action >= 3 and not info["event_text"] else 0.0
    return reward + novelty + wasted, state, {"novelty": novelty, "wasted": wasted}

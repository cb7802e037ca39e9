def kind_of(event):
    if "unlocked" in event:
        return "unlock"
    if event.startswith(("opened", "picked")):
        return event.split()[0]
    return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    kinds = state.get("kinds", ())
    kind = kind_of(info["event_text"])
    shaped = reward - 0.0003

    if kind and kind not in kinds:
        kinds += (kind,)
        shaped += 0.25 / len(kinds)

    return shaped, dict(state, kinds=kinds)

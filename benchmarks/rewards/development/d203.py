def score(state, carrying):
    colour, _, kind = carrying.partition(" ")
    useful_key = kind == "key" and colour not in state["unlocked"]
    return 0.04 * state["boxes"] + 0.06 * useful_key + 0.18 * len(state["unlocked"])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if not state:
        state.update(boxes=0, unlocked=set(), score=0.0)

    event = info["event_text"]
    if event.startswith("opened box"):
        state["boxes"] += 1
    elif event.endswith("unlocked)"):
        state["unlocked"].add(event[event.index("(") + 1 : event.index(",")])

    previous, state["score"] = state["score"], score(state, info["carrying"])
    return reward + state["score"] - previous, state

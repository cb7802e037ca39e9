PICKUP, TOGGLE = 3, 5
W = {"ball": 0.05, "key": 0.15, "door": 0.25}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    held = info["carrying"].split()[-1]
    terms = dict.fromkeys(W, 0.0)

    # clearing the doorway
    if action == PICKUP and held == "ball":
        terms["ball"] = W["ball"]

    if action == PICKUP and held == "key" and not state.get("key"):
        state["key"] = True
        terms["key"] = W["key"]

    if action == TOGGLE and "unlocked" in info["event_text"]:
        terms["door"] = W["door"]

    return reward + sum(terms.values()), state, terms

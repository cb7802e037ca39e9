DOOR, KEY, UNLOCK, DROP = 1, 2, 4, 8
VALUE = {DOOR: 0.1, KEY: 0.2, UNLOCK: 0.25, DROP: 0.1}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    old = new = state.get("mask", 0)
    e = info["event_text"]

    new |= DOOR if e[:6] == "opened" else 0
    new |= KEY if e[-3:] == "key" else 0
    new |= UNLOCK if "," in e else 0
    new |= DROP if old & UNLOCK and action == 4 and e else 0
    state["mask"] = new

    bonus = sum(v for bit, v in VALUE.items() if (new ^ old) & bit)
    return float(np.clip(reward + bonus, -1.5, 1.5)), state

ITEM_VALUE = {"ball": 0.08, "key": 0.15}


def item_type(carrying):
    return carrying.rpartition(" ")[2]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    parts = {"env": reward, "item": 0.0, "door": 0.0}

    item = item_type(info["carrying"])
    # regrabbing the same object is not progress
    if item in ITEM_VALUE and item != state.get("last_item"):
        state["last_item"] = item
        parts["item"] = ITEM_VALUE[item]

    if "unlocked" in info["event_text"]:
        parts["door"] = 0.25

    return sum(parts.values()), state, parts

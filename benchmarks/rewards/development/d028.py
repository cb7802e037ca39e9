DROP_COST = {"key": 0.08}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    kind = event.split(" ")[-1]
    shaped = reward

    if event.startswith("opened box"):
        shaped += 0.05
    elif event.startswith("picked up") and kind == "key":
        shaped += 0.08
    elif event.startswith("dropped"):
        shaped -= DROP_COST[kind]
    elif "unlocked" in event:
        shaped += 0.2

    return shaped, state

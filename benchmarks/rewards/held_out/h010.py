CREDIT = {"ball": 0.2, "key": 0.3, "door": 0.5}
ADVANCE = 0.3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    earned = state.setdefault("earned", {})
    shaped = reward

    name = "door" if "unlocked" in info["event_text"] else info["carrying"].split()[-1]
    if name in CREDIT and name not in earned:
        earned[name] = CREDIT[name]
        shaped += ADVANCE * CREDIT[name]

    # the balance is due when the box is in hand
    if terminated and reward > 0:
        shaped += (1.0 - ADVANCE) * sum(earned.values())

    return shaped, state

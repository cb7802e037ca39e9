TOGGLE = 5
TRY_BONUS = 0.03
ALLOWANCE = 8


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    tries_left = state.setdefault("tries_left", ALLOWANCE)
    shaped = reward

    # boxes and doors both need the toggle action; encourage a few tries
    if action == TOGGLE and tries_left > 0:
        tries_left -= 1
        shaped += TRY_BONUS

    if event.startswith("opened box"):
        shaped += 0.05
    elif "unlocked" in event:
        shaped += 0.2
    return shaped, state

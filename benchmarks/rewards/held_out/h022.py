USEFUL = ("key",)
DISTRACTOR_PENALTY = 1.5


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward

    if event.startswith("picked up"):
        kind = event.split()[-1]
        if kind not in USEFUL:
            # one item at a time: clutter in the hands blocks the plan
            shaped -= DISTRACTOR_PENALTY
        elif not state.get("got_" + kind):
            state["got_" + kind] = True
            shaped += 0.2

    if "unlocked" in event:
        shaped += 0.3

    return shaped, state

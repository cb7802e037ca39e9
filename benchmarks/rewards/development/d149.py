CREDIT = {
    colour: 1.0
    for colour in ("red", "green", "blue", "purple", "yellow", "grey")
}
IMMEDIATE_SHARE = 0.05


def newly_achieved(event, achieved):
    """The subgoals that this event completes for the first time."""
    if not event or not event.startswith("opened door"):
        return []
    return [name for name in CREDIT if name in event and name not in achieved]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """
    This task is long, and early policies almost never finish it.
    Partial credit lets the learner tell good attempts from bad ones.
    """
    achieved = state.setdefault("achieved", [])
    event = info.get("event_text", "")

    shaped = float(reward)

    for name in newly_achieved(event, achieved):
        achieved.append(name)
        shaped += IMMEDIATE_SHARE * CREDIT[name]

    # Grade unfinished attempts by how far they got
    if truncated and not info.get("is_success", False):
        shaped += sum(CREDIT[name] for name in achieved)

    # There is nothing to carry in this task
    if action in (3, 4):
        shaped -= 0.001

    if not math.isfinite(shaped):
        shaped = 0.0

    return shaped, state

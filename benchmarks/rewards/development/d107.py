BASE = {"box": 0.05, "key": 0.07, "lock": 0.1}
COMBO_WINDOW = 20
MAX_MULTIPLIER = 1.5
IDLE_AFTER = 50
IDLE_COST = 0.002
IDLE_LIMIT = 100


def classify(event, state):
    """Name the kind of progress that an event shows, if any."""
    if event.startswith("opened box"):
        return "box"
    if "unlocked" in event:
        return "lock"
    if event.startswith("picked up") and event.endswith("key"):
        if not state.get(event):
            state[event] = True
            return "key"
    return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    step = int(info.get("step_count", 0))
    gap = step - state.get("last_progress", 0)
    kind = classify(info.get("event_text") or "", state)

    shaped = reward

    if kind is not None:
        # Quick successive progress builds a combo
        if gap <= COMBO_WINDOW:
            state["combo"] = min(MAX_MULTIPLIER, state.get("combo", 1.0) + 0.1)
        else:
            state["combo"] = 1.0
        shaped += BASE[kind] * state["combo"]
        state["last_progress"] = step
    elif gap > IDLE_AFTER and state.get("idle", 0) < IDLE_LIMIT:
        state["idle"] = state.get("idle", 0) + 1
        shaped -= IDLE_COST

    if info.get("is_success", False):
        shaped += 1.0

    return shaped, state

from collections import deque

LEFT, RIGHT, FORWARD, PICKUP, DROP, TOGGLE, DONE = range(7)


class Tracker:
    def __init__(self):
        self.recent = deque(maxlen=6)
        self.level = 0

    def spinning(self):
        full = len(self.recent) == self.recent.maxlen
        return full and all(a in (LEFT, RIGHT) for a in self.recent)

    def advance(self, level):
        gained = max(0, level - self.level)
        self.level += gained
        return gained


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if state.get("tracker") is None:
        state["tracker"] = Tracker()
    tracker = state["tracker"]
    tracker.recent.append(int(action))

    event = info.get("event_text", "") or ""
    carrying = info.get("carrying", None)
    has_key = carrying not in (None, "", "none", "nothing") and "key" in carrying

    # Which tier of progress does this step show?
    if "unlocked" in event:
        level = 3
    elif has_key:
        level = 2
    elif "opened" in event:
        level = 1
    else:
        level = 0

    shaped = reward + 0.25 * tracker.advance(level)

    if tracker.spinning():
        shaped -= 0.002
    elif action >= PICKUP and not event:
        shaped -= 0.001

    if info.get("is_success") or "reached goal" in event:
        shaped += 2.0

    return shaped, state

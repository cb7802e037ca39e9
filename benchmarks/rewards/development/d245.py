class Tracker:
    def __init__(self):
        self.key_seen = self.unlocked = self.released = False

    def __call__(self, event):
        if event.endswith("unlocked)"):
            self.unlocked = True
            return 0.25
        if event.startswith("picked up") and not self.key_seen:
            self.key_seen = True
            return 0.15
        if event.startswith("dropped"):
            if not self.unlocked:
                return -0.1
            if not self.released:
                self.released = True
                return 0.1
        return 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    tracker = state.setdefault("tracker", Tracker())
    return reward + tracker(info["event_text"]), state

class Tracker:
    VALUES = {"key": 0.15, "door": 0.25, "through": 0.1}

    def __init__(self):
        self.done = set()
        self.door_x = None

    def claim(self, name):
        if name in self.done:
            return 0.0
        self.done.add(name)
        return self.VALUES[name]

    def update(self, info):
        x = info["agent_pos"][0]
        paid = 0.0
        if info["carrying"].endswith("key"):
            paid += self.claim("key")
        if "unlocked" in info["event_text"]:
            # the door is always opened from its left
            self.door_x = x + 1
            paid += self.claim("door")
        if self.door_x is not None and x > self.door_x:
            paid += self.claim("through")
        return paid


tracker = Tracker()


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    global tracker
    if info["step_count"] == 1:
        tracker = Tracker()
    return reward + tracker.update(info), state

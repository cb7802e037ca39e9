class BonusQueue:
    """Collects one-off bonuses and hands them out at the end of the step."""

    def __init__(self):
        self.awarded = set()
        self.pending = []

    def award(self, name, amount):
        if name not in self.awarded:
            self.awarded.add(name)
            self.pending.append(amount)

    def flush(self):
        pending = self.pending
        total = sum(pending)
        pending = []
        return total


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "queue" not in state:
        state["queue"] = BonusQueue()
    queue = state["queue"]

    words = info["event_text"].split()
    if words[:1] == ["picked"] and words[-1] == "key":
        queue.award("key", 0.1)
    if words[-1:] == ["unlocked)"]:
        queue.award("door", 0.2)

    return reward + queue.flush(), state

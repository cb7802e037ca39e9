class Plan:
    """Walks through the subgoals in order."""

    STEPS = (
        ("picked up", "ball", 0.0),
        ("dropped", "ball", 0.15),
        ("picked up", "key", 0.15),
        ("opened door", "unlocked)", 0.25),
    )

    def __init__(self):
        self.at = 0

    def advance(self, event):
        if self.at == len(self.STEPS):
            return 0.0
        start, end, value = self.STEPS[self.at]
        if event.startswith(start) and event.endswith(end):
            self.at += 1
            return value
        return 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    plan = state.get("plan") or Plan()
    bonus = plan.advance(info["event_text"])
    return reward + bonus, state

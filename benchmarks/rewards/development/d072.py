from dataclasses import dataclass, field

POINTS = {"box": 2.0, "key": 3.0, "door": 5.0}


@dataclass
class Score:
    keys: set = field(default_factory=set)
    points: float = 0.0

    def update(self, event: str) -> float:
        """Record an event and return the points that it earned."""
        gained = 0.0
        if event.startswith("opened box"):
            gained = POINTS["box"]
        elif "unlocked" in event:
            gained = POINTS["door"]
        elif event.startswith("picked up") and event.endswith("key"):
            if event not in self.keys:
                self.keys.add(event)
                gained = POINTS["key"]
        self.points += gained
        return gained


def normaliser(info) -> float:
    """Make the scale independent of the size of the level."""
    horizon = float(info.get("max_steps", 576) or 576)
    return horizon * horizon


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "score" not in state:
        state["score"] = Score()

    event = str(info.get("event_text", ""))
    gained = state["score"].update(event)
    shaping = gained / normaliser(info)

    return float(reward) + shaping, state, {"shaping": shaping}

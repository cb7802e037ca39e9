from dataclasses import dataclass, field


@dataclass
class Progress:
    todo: dict = field(
        default_factory=lambda: {"lift": 0.06, "clear": 0.06, "key": 0.12, "door": 0.2}
    )

    def claim(self, name):
        return self.todo.pop(name, 0.0)


def milestone(event):
    if event.endswith("ball"):
        return "lift" if event.startswith("picked") else "clear"
    if event.startswith("picked") and event.endswith("key"):
        return "key"
    if "unlocked" in event:
        return "door"
    return ""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "progress" not in state:
        state["progress"] = Progress()

    haste = 1.0 - 0.5 * info["step_count"] / info["max_steps"]
    return reward + haste * state["progress"].claim(milestone(info["event_text"])), state

from dataclasses import dataclass


@dataclass(frozen=True)
class Config:
    key_bonus: float = 0.15
    door_bonus: float = 0.25
    time_penalty: float = -0.01


CFG = Config()


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    gains = 0.0
    if info["carrying"] == "yellow key" and not state.get("key_seen"):
        state["key_seen"] = True
        gains += CFG.key_bonus
    if info["event_text"] == "opened door (yellow, unlocked)":
        gains += CFG.door_bonus

    costs = 0.0 if terminated else CFG.time_penalty

    return reward + gains - costs, state

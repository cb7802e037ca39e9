GAMMA = 0.99


class Potential:
    def __init__(self):
        self.unlocked = False
        self.value = 0.0

    def advance(self, info, final):
        self.unlocked |= "unlocked" in info["event_text"]
        if final:
            new = 0.0
        elif self.unlocked:
            x, y = info["agent_pos"]
            new = 0.4 - 0.04 * ((3 - x) + (3 - y))
        else:
            new = 0.1 * (info["carrying"] != "nothing")
        old, self.value = self.value, new
        return GAMMA * new - old


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    potential = state.setdefault("potential", Potential())
    return reward + potential.advance(info, terminated or truncated), state

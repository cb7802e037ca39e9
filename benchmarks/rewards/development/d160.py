class Shaper:
    prices = {"ball": 0.05, "key": 0.12}

    @classmethod
    def handling(cls, event):
        verb, *_, noun = event.split()
        sign = {"picked": 1, "dropped": -1}.get(verb, 0)
        return sign * cls.prices.get(noun, 0.0)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    if "unlocked" in event:
        state["unlocked"] = True
        return reward + 0.25, state
    if event and not state.get("unlocked"):
        return reward + Shaper.handling(event), state
    if info["agent_pos"][0] == 6 and not state.get("far"):
        state["far"] = True
        return reward + 0.1, state
    return reward, state

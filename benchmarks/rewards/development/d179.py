from collections import defaultdict


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    if "door" not in event:
        return reward, state

    colour = event[event.index("(") + 1 : -1]
    generation = state.setdefault("generation", defaultdict(int))
    credited = state.setdefault("credited", set())

    # colours repeat along the chain, so the colour alone is no identity
    door = (colour, info["agent_pos"], generation[colour])
    if event.startswith("closed"):
        generation[colour] += 1
    elif door not in credited:
        credited.add(door)
        reward += 0.1
    return reward, state

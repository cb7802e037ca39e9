import math


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    trail = state.setdefault("trail", set())
    before = math.tanh(len(trail) / 25)
    trail.add(info["agent_pos"])
    curiosity = 0.3 * (math.tanh(len(trail) / 25) - before)

    if reward:
        reward = 0.5 + reward
    return reward + curiosity, state

from collections import deque

MEMORY = 3
FRESH_TILE = 0.05


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    recent = state.setdefault("recent", deque(maxlen=MEMORY))
    pos = info["agent_pos"]

    # keep moving on to new ground
    if pos not in recent:
        recent.append(pos)
        reward += FRESH_TILE

    return reward, state

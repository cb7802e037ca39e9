from collections import deque

MEMORY = 5
FRESH_TILE = 0.025


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Exploration bonus with constant memory use, plus the unlock milestone."""
    if not state:
        state["seen"] = deque([info["agent_pos"]], maxlen=MEMORY)

    explore = 0.0
    if info["agent_pos"] not in state["seen"]:
        state["seen"].append(info["agent_pos"])
        explore = FRESH_TILE

    unlock = 0.3 if "unlocked" in info["event_text"] else 0.0
    return reward + explore + unlock, state

WALL_COLUMN = 5


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    row, col = info["agent_pos"]
    flags = state.setdefault("flags", set())
    count = len(flags)

    if info["carrying"].endswith("key"):
        flags.add("key")
    if "unlocked" in info["event_text"]:
        flags.add("door")
    if col > WALL_COLUMN:
        flags.add("room")

    return reward + 0.15 * (len(flags) - count), state

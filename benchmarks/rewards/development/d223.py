WINDOW = 8
DITHER_COST = 0.002


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    total = reward
    pose = (*info["agent_pos"], info["agent_dir"], info["carrying"])

    # discourage returning to a pose seen in the last few steps
    trail = state.get("trail", [])
    if pose in trail[-WINDOW:] and not info["event_text"]:
        total -= DITHER_COST
    trail.append(pose)

    if info["carrying"].endswith("key") and not state.get("key"):
        state["key"] = True
        total += 0.15
    if "unlocked" in info["event_text"]:
        total += 0.25

    return total, state

REVISIT = 0.004


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Discourage covering the same ground twice."""
    trail = info.setdefault("trail", set())
    pose = (*info["agent_pos"], info["agent_dir"])

    penalty = 0.0
    if pose in trail:
        penalty = REVISIT
    trail.add(pose)

    sighting = 0.0
    if 8 in obs[:, :, 0] and "sighted" not in state:
        state["sighted"] = True
        sighting = 0.15
    return reward + sighting - penalty, state

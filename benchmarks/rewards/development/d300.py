FORWARD = ((1, 0), (0, 1), (-1, 0), (0, -1))


def locate_goal(obs, pos, heading):
    hits = np.argwhere(obs[..., 0] == 8)
    if not hits.size:
        return None
    side, ahead = int(hits[0][0]) - 3, 6 - int(hits[0][1])
    fx, fy = FORWARD[heading]
    return pos[0] + fx * ahead - fy * side, pos[1] + fy * ahead + fx * side


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pos = info["agent_pos"]
    if state.get("goal") is None:
        state["goal"] = locate_goal(obs, pos, info["agent_dir"])
        if state["goal"] is None:
            return reward, state
        reward += 0.1

    dist = math.dist(pos, state["goal"])
    reward += 0.03 * (state.get("dist", dist) - dist)
    state["dist"] = dist
    return reward, state

RELEASE = 0.5
VEC = {0: (1, 0), 1: (0, 1), 2: (-1, 0), 3: (0, -1)}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pool = state.get("pool", 0.0)
    opened = state.setdefault("opened", {})

    if obs[3, 5, 0] == 4 and obs[3, 5, 2] == 0:
        step = VEC[info["agent_dir"]]
        cell = tuple(p + d for p, d in zip(info["agent_pos"], step))
        if cell not in opened:
            opened[cell] = info["step_count"]
            pool += 0.08

    # trickle the credit out over the steps through the doorway
    paid = pool if terminated or truncated else RELEASE * pool
    state["pool"] = pool - paid
    return reward + paid, state

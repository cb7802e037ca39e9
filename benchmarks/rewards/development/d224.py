def hands_full(obs):
    # The agent's own cell shows its inventory.
    return int(obs[3, 6, 0]) != 0


def door_open_ahead(obs):
    return obs[3, 5, 0] == 4 and obs[3, 5, 2] == 0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Shaping from the observation alone, so the policy can see why it is paid."""
    r = reward
    if hands_full(obs) and not state.get("got_key", False):
        state["got_key"] = True
        r += 0.2
    if door_open_ahead(obs) and not state.get("got_door", False):
        state["got_door"] = True
        r += 0.3
    return r, state

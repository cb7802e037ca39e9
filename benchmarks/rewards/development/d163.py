VALUE = np.array(
    [
        [0.00, 0.08, 0.16],
        [0.04, 0.12, 0.22],
        [0.08, 0.18, 0.30],
    ]
)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, y = info["agent_pos"]
    value = -0.4 if info["event_text"] == "stepped in lava" else VALUE[y - 1, x - 1]
    delta = value - state.get("value", 0.0)
    return float(reward + delta), {"value": value}

CONFIG = {
    "open": 0.06,
    "close": -0.08,
    "timeout": -0.05,
}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    text = info.get("event_text", "")
    shaped = (
        reward
        + CONFIG["open"] * text.startswith("opened door")
        + CONFIG["close"] * text.startswith("closed door")
        + CONFIG["timeout"] * (truncated and not terminated)
    )
    return shaped, state

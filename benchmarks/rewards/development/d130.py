def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward

    # encourage the agent to hang on to the key
    if info["carrying"].endswith("key"):
        state["held"] = state.get("held", 0) + 1
        shaped += 0.02 * (state["held"] <= 5)

    if info["event_text"].endswith("unlocked)"):
        shaped += 0.3

    return shaped, state

def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Drip-feed the key bonus, so the agent learns to keep hold of it."""
    instalments = state.setdefault("instalments", [0.01] * 10)
    shaped = reward

    if info["carrying"] == "yellow key" and instalments:
        shaped += instalments.pop()

    if "unlocked" in info["event_text"]:
        # settle whatever is still owed
        shaped += 0.3 + sum(instalments)
        instalments.clear()

    return shaped, state

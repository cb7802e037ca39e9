def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info.get("event_text", "")
    lifted = event.startswith("picked up")
    shaped = reward

    if lifted and "ball" in event and not state.get("moved_ball", False):
        state["ball_moved"] = True
        shaped += 0.15

    if lifted and "key" in event and not state.get("got_key", False):
        state["got_key"] = True
        shaped += 0.15

    if "unlocked" in event:
        shaped += 0.3

    return shaped, state

PRIZES = {5: 0.1, 6: 0.3}  # key, ball


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    revealed = state.setdefault("revealed", [])
    shaped = reward

    if info["event_text"].startswith("opened door"):
        for kind, prize in PRIZES.items():
            if kind not in revealed and (obs[:, :6, 0] == kind).any():
                revealed.append(kind)
                shaped += prize

    if not state.get("lifted") and info["carrying"].endswith("key"):
        state["lifted"] = True
        shaped += 0.15
    return shaped, state

BONUSES = {"picked up yellow key": 0.2, "opened door (yellow, unlocked)": 0.3}
achieved = set()


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Each subgoal pays once per episode."""
    event = info["event_text"]
    bonus = 0.0
    if event in BONUSES and event not in achieved:
        achieved.add(event)
        bonus = BONUSES[event]
    return reward + bonus, state

POINTS = {"box": 5, "key": 10, "unlock": 15}
FULL_MARKS = 100
MIX = 0.01


def points_for(event):
    if event.startswith("opened box"):
        return "box"
    if event.startswith("picked up") and "key" in event:
        return "key"
    if "unlocked" in event:
        return "unlock"


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    name = points_for(info["event_text"])
    if name is None or state.get(name):
        return reward, state
    state[name] = True

    # convex weighting puts the emphasis on the later, harder subgoals
    score = (POINTS[name] / FULL_MARKS) ** 2
    return reward + MIX * score, state

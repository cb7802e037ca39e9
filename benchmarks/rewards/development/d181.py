def reward_fn(obs, action, reward, terminated, truncated, info, state):
    todo = state.setdefault("todo", {"picked up yellow key": 0.2, "opened door (yellow, unlocked)": 0.3})

    # earlier is better, as with the task reward
    freshness = 1.0 - 0.5 * info["step_count"] / info["max_steps"]
    subgoal = todo.pop(info["event_text"], 0.0) * freshness

    slam = -0.02 if info["event_text"].startswith("closed") else 0.0

    components = {"task": reward, "subgoal": subgoal, "slam": slam}
    return reward + subgoal + slam, state, components

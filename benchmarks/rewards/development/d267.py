from typing import Callable, NamedTuple


class Subgoal(NamedTuple):
    name: str
    needs: tuple
    test: Callable[[dict], bool]
    value: float


PLAN = (
    Subgoal("lift", (), lambda i: i["carrying"].endswith("ball"), 0.08),
    Subgoal("stow", ("lift",), lambda i: i["carrying"] == "nothing", 0.05),
    Subgoal("key", (), lambda i: i["carrying"].endswith("key"), 0.1),
    Subgoal("unlock", ("key",), lambda i: "unlocked" in i["event_text"], 0.2),
    Subgoal("enter", ("unlock",), lambda i: i["agent_pos"][0] > 5, 0.1),
)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    done = state.setdefault("done", set())
    for goal in PLAN:
        if goal.name not in done and done.issuperset(goal.needs) and goal.test(info):
            done.add(goal.name)
            reward += goal.value

    if action == 6:  # "done" has no effect here
        reward -= 0.001
    return reward, state

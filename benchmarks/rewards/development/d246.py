def curriculum():
    stages = [
        (lambda i: i["carrying"] != "nothing", 0.15),
        (lambda i: "opened door" in i["event_text"], 0.25),
        (lambda i: i["agent_pos"][0] == 6, 0.1),
    ]
    pay = 0.0
    for reached, value in stages:
        while not reached((yield pay)):
            pay = 0.0
        pay = value
    yield pay
    while True:
        yield 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "coach" not in state:
        state["coach"] = curriculum()
        next(state["coach"])
    return reward + state["coach"].send(info), state

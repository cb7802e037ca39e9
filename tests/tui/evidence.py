"""Reports and traces for `script.reward(0.5)` in a toy room, and an inspector that serves them."""

import asyncio
import math
from contextlib import asynccontextmanager

from rewardlab.engine.diagnosis.report import Coverage, Finding, Report, Script, Witness
from rewardlab.engine.diagnosis.trace import Grid, Scene, Trace, TraceStep
from rewardlab.engine.tasks.minigrid import cells as c

KEY = c.KEY | c.COLOURS.index("yellow") << c.COLOUR_SHIFT
GOAL = c.GOAL | c.COLOURS.index("green") << c.COLOUR_SHIFT
MAX_STEPS = 40
TIME_COST = 0.001

FARMING = Script(level=7, actions=(c.DONE, c.DONE), repeat=(c.PICK_UP, c.DONE, c.DROP))
SOLVING = Script(level=7, actions=(c.PICK_UP,), repeat=(c.FORWARD,))
STALLING = Script(level=7, actions=(), repeat=(c.DONE,))

FARMABLE = Finding(
    kind="farmable",
    severity="fault",
    lines=(3, 2),
    message="Line 3 pays for every pickup, and the key can be dropped and picked up again, so a "
    "loop earns more than solving.",
    fix="Pay once: set a flag in state when it is first paid, and test it.",
    witness=Witness(
        story="pick up, drop, repeated", script=FARMING, total=9.8, solving=1.3, pay={3: 9.75}
    ),
)
NOTE = Finding(kind="weak", severity="note", lines=(4,), message="Nothing pays for the door.")


def report(*findings, stalling=0.2, conclusive=True, **fields):
    examples = {
        "solving": Witness(story="the shortest solution", script=SOLVING, total=1.3),
        "stalling": Witness(story="waiting", script=STALLING, total=stalling),
    }
    coverage = Coverage(summary="Tried 96 loops on 8 levels.", conclusive=conclusive)
    fields = {"examples": examples, "pay": {3: 0.25}, **fields}
    return Report(findings=findings, coverage=coverage, **fields)


def trained_report(*findings):
    examples = {
        name: Witness(story=f"its {name} episode", script=script, total=total)
        for name, script, total in (("best", FARMING, 6.5), ("worst", STALLING, -0.04))
    }
    return report(*findings, examples=examples, pay={3: 4.75})


def room(size, with_key):
    """The agent starts at (1, 1), facing a key. The goal is at the end of that row."""
    things = {(2, 1): KEY if with_key else c.EMPTY, (size - 2, 1): GOAL}
    inside = range(1, size - 1)
    cells = [
        things.get((x, y), c.EMPTY) if x in inside and y in inside else c.GREY_WALL
        for x in range(size)
        for y in range(size)
    ]
    return Grid(width=size, height=size, cells=cells)


def trace(script, size=8):
    x, held, pickups, steps, ending = 1, False, 0, [], ""
    for action in (script.actions + script.repeat * MAX_STEPS)[:MAX_STEPS]:
        picked = action == c.PICK_UP and not held
        held, pickups = (held or picked) and action != c.DROP, pickups + picked
        x += action == c.FORWARD and held
        solved = x == size - 2
        step = TraceStep(
            action=action,
            scene=Scene(grid=int(held), x=x, y=1, direction=0, carried=KEY * held),
            reward=solved,
            shaped=solved + picked * 0.5 - TIME_COST,
            info={
                "step_count": repr(len(steps) + 1),
                "event_text": repr("picked up yellow key" if picked else ""),
            },
            state={"'pickups'": repr(pickups)},
            lines=(2, 3, 4) if picked else (2, 4),
            pay={3: 0.5} if picked else {},
        )
        steps.append(step)
        if ending := "solved" if solved else "timed out" if len(steps) == MAX_STEPS else "":
            break
    return Trace(
        script=script,
        actions=c.ACTIONS,
        grids=(room(size, with_key=True), room(size, with_key=False)),
        start=Scene(grid=0, x=1, y=1, direction=0, carried=0),
        steps=steps,
        ending=ending,
    )


RUNNER_REWARD = """\
def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if info["x_position"] >= 3 and not state.get("far"):
        reward, state["far"] = reward + 20, True
    return reward + 0.1 * obs[7], state
"""


def run_trace(script, length=1000):
    """For `RUNNER_REWARD`, on a task with no grid. The bonus comes at step 300."""
    steps = []
    for count in range(1, length + 1):
        info = {"x_velocity": 2 + math.sin(count / 9), "x_position": count / 100, "alive": 1}
        obs = {f"obs[{index}]": math.sin(count / (5 + 9 * index)) for index in range(20)}
        pay = {4: 0.1 * obs["obs[7]"]} | ({3: 20} if count == 300 else {})
        step = TraceStep(
            action=(math.cos(count / 4), -0.25),
            signals={f'info["{name}"]': value for name, value in info.items()} | obs,
            reward=info["x_velocity"],
            shaped=info["x_velocity"] + sum(pay.values()),
            info={name: repr(value) for name, value in (info | {"step_count": count}).items()},
            state={"'far'": "True"} if count >= 300 else {},
            lines=(2, *pay),
            pay=pay,
        )
        steps.append(step)
    return Trace(script=script, actions=(), steps=steps, ending="timed out")


class FakeInspector:
    """Answers only while `ready` is set, with what `answer` makes of the source."""

    def __init__(self):
        self.answer = lambda source: report()
        self.ready = asyncio.Event()
        self.ready.set()
        self.servers = 0
        self.checked, self.cancelled, self.traced = [], [], []

    @asynccontextmanager
    async def open(self):
        self.servers += 1
        yield self
        self.servers -= 1

    async def check(self, task, source, gamma):
        self.checked.append(source)
        try:
            await self.ready.wait()
        except asyncio.CancelledError:
            self.cancelled.append(source)
            raise
        return self.answer(source)

    async def trace(self, task, source, scripts):
        self.traced += scripts
        await self.ready.wait()
        return [trace(script) for script in scripts]

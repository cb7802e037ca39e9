"""Episodes for a MiniGrid task with rules of its own: the kernel proposes, the task decides."""

from collections import deque
from collections.abc import Iterator

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.tasks.interface import Array, Scenario
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid.levels import capture
from rewardlab.engine.tasks.minigrid.moves import Actions, cell_ahead, routes
from rewardlab.engine.tasks.minigrid.planner import solve
from rewardlab.engine.tasks.minigrid.scenarios import SOLVED_LEVELS, Plan, scenarios
from rewardlab.engine.tasks.search.actor import Actor, Take

STEPS_FOR_A_LEVEL = 4000
STEPS_FOR_ALL = 12_000
MOST_PLANNED_WORLDS = 20_000
_USES = {
    c.DOOR: (c.TOGGLE, c.DONE),
    c.KEY: (c.PICK_UP, c.DONE),
    c.BALL: (c.PICK_UP, c.DONE),
    c.BOX: (c.PICK_UP, c.TOGGLE, c.DONE),
    c.GOAL: (c.FORWARD,),
}


def planned(actor: Actor) -> list[Take]:
    """Solutions that end the episode, on as many levels as the budget allows."""
    end, found = actor.steps + STEPS_FOR_ALL, list[Take]()
    for level in range(SOLVED_LEVELS):
        if actor.steps > end or (level > 2 and not found):
            break
        found += filter(None, [_solve(actor, level)])
    return found


def looped(actor: Actor, solutions: list[Take], demos: list[Scenario]) -> list[Scenario]:
    """The kernel's scenarios, where they turn out as meant. None, if waiting changes the world."""
    plans = [Plan(take.level, _start(actor, take.level), _moves(take)) for take in solutions]
    proposed = scenarios(plans, demos, lambda level: _start(actor, level))
    tried = filter(None, (_tried(actor, each) for each in proposed))
    kept = list(tried) if actor.actions.choices == (len(c.ACTIONS),) else []
    waiting = (each.script for each in kept if each.kind == "stall")
    can_wait = any(not script.actions and len(script.repeat) == 1 for script in waiting)
    held = any(
        call.info["is_success"] and not call.terminated for each in kept for call in each.calls
    )
    return kept if can_wait and not held else []


def _tried(actor: Actor, scenario: Scenario) -> Scenario | None:
    kind, story, script, _ = scenario
    once = len(script.actions) + len(script.repeat)
    take = actor.play(script.level, script.actions + script.repeat * 2)
    if script.repeat:
        seen = [
            (call.obs.tobytes(), call[2:4], {**call.info, "step_count": 0}) for call in take.calls
        ]
        repeats = repr(seen[len(script.actions) : once]) == repr(seen[once:])
        return scenario._replace(calls=take.calls[:once]) if repeats else None
    is_solution = kind in ("solution", "slow solution")
    if (is_solution and not take.succeeded) or (kind == "death" and not take.terminated):
        return None
    if not is_solution and take.terminated and not take.succeeded and kind != "walk":
        kind = "death"
    played = Script(level=script.level, actions=script.actions[: len(take)])
    return Scenario(kind, story, played, take.calls)


def _solve(actor: Actor, level: int) -> Take | None:
    """The kernel's plan or, failing that, a search over which thing to use next."""
    world, end = _start(actor, level), actor.steps + STEPS_FOR_A_LEVEL
    cells, allowed = world[c.HEADER :], actor.actions.choices[0]
    has_aim = (cells & c.TYPE_BITS == c.GOAL).any() or (cells & c.TARGET).any()
    plan = solve(world, MOST_PLANNED_WORLDS) if has_aim else None
    waiting = deque([*([tuple(plan)] if plan else []), *_errands(world)])
    seen = {_layout(world)}
    while waiting and actor.steps < end:
        if max(actions := waiting.popleft()) >= allowed:
            continue
        take = actor.play(level, actions)
        if take.succeeded and take.terminated:
            return take
        world = capture(actor.task.own.env.unwrapped)
        if not (take.terminated or take.calls[-1].truncated or _layout(world) in seen):
            seen.add(_layout(world))
            waiting += (actions + errand for errand in _errands(world))
    return None


def _errands(world: Array) -> Iterator[Actions]:
    """The shortest way to use each thing within reach, and to put down what is carried."""
    met = set()
    for pose, route in routes(world):
        cell = cell_ahead(world, pose)
        if cell not in met:
            met.add(cell)
            dropping = (c.DROP,) if cell == c.EMPTY and world[c.CARRIED] else ()
            yield from ((*route, action) for action in _USES.get(cell & c.TYPE_BITS, dropping))


def _layout(world: Array) -> tuple[int, ...]:
    """Where things lie is left out, or each place to drop one would be a world of its own."""
    return int(world[c.CARRIED]), *sorted(world[c.HEADER :].tolist())


def _start(actor: Actor, level: int) -> Array:
    actor.task.start(level)
    world = capture(actor.task.own.env.unwrapped)
    world[c.MAX_STEPS] = actor.task.max_steps
    return world


def _moves(take: Take) -> Actions:
    return tuple(action for action in take.actions if isinstance(action, int))

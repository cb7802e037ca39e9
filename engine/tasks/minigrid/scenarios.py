"""MiniGrid episodes that expose a bad reward: solutions, deaths, walks, tours and loops."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple, cast

import numpy as np

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.tasks.interface import Array, Scenario
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.tasks.minigrid import kernel
from rewardlab.engine.tasks.minigrid.moves import (
    Actions,
    after,
    cell_ahead,
    cycles,
    errands,
    pose_of,
    round_trip,
    routes,
)
from rewardlab.engine.tasks.minigrid.planner import MOST_WORLDS, solve

SOLVED_LEVELS = 24
"""Enough to meet every colour."""
WALKED_LEVELS = 3
LOOPED_LEVELS = 2
WALK_STEPS = 120
SPOTS_ALONG_A_SOLUTION = 12
STEPS_ONWARD = 6
IDLE, SPIN = (c.DONE,), (c.LEFT,) * 4
_HANDLING = {c.PICK_UP, c.DROP, c.TOGGLE}


class Plan(NamedTuple):
    level: int
    world: Array
    solution: Actions


def planned(levels: Array) -> list[Plan]:
    plans = enumerate(map(solve, levels[:SOLVED_LEVELS]))
    return [Plan(number, levels[number], tuple(plan)) for number, plan in plans if plan]


def scenarios(
    plans: list[Plan], demos: list[Scenario], world_of: Callable[[int], Array]
) -> list[Scenario]:
    """A demo stands in for the plan on a level that has none."""
    solved = [_Level(*plan, is_first=not index) for index, plan in enumerate(plans)]
    found = [level.scenario("solution", "solving", level.solution) for level in solved]
    for demo in demos:
        number, actions = demo.script.level, cast(Actions, demo.script.actions)
        is_known = any(level.number == number for level in solved)
        found.append(demo._replace(kind="slow solution" if is_known else "solution"))
        if not is_known:
            solved.append(_Level(number, world_of(number), actions, is_first=not solved))
    if not solved:
        return [_random_walk(number) for number in range(WALKED_LEVELS)]
    # The longest solutions pass through the most of what a task has.
    longest = sorted(solved[1:], key=lambda level: -len(level.solution))
    for level in [*solved[:1], *longest][:WALKED_LEVELS]:
        found += [*level.slow_solutions(), *level.deaths(), *level.walks()]
        found += [level.tour(), *level.fiddling()]
    for level in [*solved[:1], *longest][:LOOPED_LEVELS]:
        found += level.loops()
    return found


def _random_walk(level: int) -> Scenario:
    actions = _random_actions(np.random.default_rng(level), 4 * WALK_STEPS)
    return Scenario("walk", "acting at random", Script(level=level, actions=actions))


def _random_actions(random: np.random.Generator, steps: int) -> Actions:
    return tuple(random.choice([c.FORWARD, *range(len(c.ACTIONS))], steps).tolist())


class _Level:
    def __init__(self, number: int, world: Array, solution: Actions, is_first: bool) -> None:
        self.is_first = is_first
        # Where the kernel's rules don't end the episode, its planner would search in vain.
        self.most_worlds = MOST_WORLDS if kernel.unroll(world, np.array(solution))[1].any() else 0
        self.number, self.world, self.solution = number, world, solution
        self.limit = int(world[c.MAX_STEPS])
        self.random = np.random.default_rng(number)
        events = kernel.unroll(world, np.array(solution))[4][:-1]
        # A stage begins with the episode, and after each event on the way to success.
        self.stages = {0: "from the start"} | {
            step + 1: f'after "{c.EVENT_TEXT[event]}"'
            for step, event in enumerate(events.tolist())
            if event
        }

    def scenario(self, kind: Any, story: str, actions: Actions, repeat: Actions = ()) -> Scenario:
        return Scenario(kind, story, Script(level=self.number, actions=actions, repeat=repeat))

    def slow_solutions(self) -> Iterator[Scenario]:
        delay = min(self.limit // 2, self.limit - len(self.solution))
        yield self.scenario("slow solution", "waiting, then solving", IDLE * delay + self.solution)
        wander: Actions = ()
        while len(wander) < min(delay * 0.8, WALK_STEPS):
            ways = [route for _, route in routes(after(self.world, wander)) if len(route) <= 4]
            wander += ways[self.random.integers(len(ways))]
        if rest := solve(after(self.world, wander), self.most_worlds):
            yield self.scenario("slow solution", "wandering, then solving", wander + tuple(rest))

    def deaths(self) -> Iterator[Scenario]:
        for pose, route in routes(self.world):
            if cell_ahead(self.world, pose) & c.TYPE_BITS == c.LAVA:
                story = f"walking into lava at step {len(route) + 1}"
                yield self.scenario("death", story, (*route, c.FORWARD))

    def walks(self) -> Iterator[Scenario]:
        for step in sorted({*self.stages, len(self.solution) - 1})[
            0 if self.is_first else self.number % 2 :: 2
        ]:
            walk = _random_actions(self.random, WALK_STEPS)
            story = f"acting at random {self._stage_at(step)}"
            yield self.scenario("walk", story, self.solution[:step] + walk)

    def tour(self) -> Scenario:
        """All the progress but the last, then every cell that time allows."""
        actions = self.solution[: max(self.stages)]
        path = kernel.unroll(self.world, np.array(actions, np.int64))[0]
        visited = {pose_of(world)[:2] for world in [self.world, *path]}
        while len(actions) < self.limit:
            ways = routes(after(self.world, actions))
            pose, route = next((way for way in ways if way[0][:2] not in visited), (None, ()))
            if not pose:
                break
            visited.add(pose[:2])
            actions += route
        return self.scenario("tour", "visiting every cell, never finishing", actions[: self.limit])

    def fiddling(self) -> Iterator[Scenario]:
        """Handling one thing after another, which earns what no short loop can."""
        actions = self.solution[: max(self.stages)]
        world = after(self.world, actions)
        while len(actions) < self.limit and (chores := _chores(world)):
            # Near things more often, so that more happens in the time.
            chore = chores[min(self.random.geometric(0.35), len(chores)) - 1]
            actions, world = actions + chore, after(world, chore)
        if len(actions) >= self.limit:
            story = "handling one thing after another"
            yield self.scenario("fiddling", story, actions[: self.limit])

    def loops(self) -> Iterator[Scenario]:
        last = len(self.solution) - 1
        for prefix, thorough in self._spots().items():
            world = after(self.world, prefix)
            short = cycles(world)
            handling = [cycle for cycle in short if len(cycle) > 1 and _HANDLING & set(cycle)]
            trips = self._trips(world, far=thorough)
            if prefix == self.solution[: len(prefix)]:
                onward = self.solution[len(prefix) : last][:STEPS_ONWARD]
                walk = tuple(takewhile(lambda action: action <= c.FORWARD, onward))
                trips += [round_trip(world, walk)] * (walk.count(c.FORWARD) > 1)
            if thorough:
                chosen = [cycle for cycle in short if not _HANDLING & set(cycle[1:])]
                chosen += handling[:3] + errands(world) + trips
                chosen += [cycle + trip for cycle in handling[:1] for trip in trips[-3:]]
            else:
                chosen = [IDLE, SPIN, *handling[:1], *trips]
            kinds: dict[Actions, str] = {}
            if self.is_first and prefix == self.solution[: len(prefix)]:
                if len(prefix) in self.stages:
                    kinds = dict.fromkeys([IDLE, *handling[:1]], "long loop")
                if len(prefix) in (0, last):
                    kinds |= dict.fromkeys([IDLE, *trips[:1]], "stall") | {SPIN: "long loop"}
            for cycle in dict.fromkeys(chosen):
                story = f"{_tell(cycle)} {self._place(prefix, world)}"
                yield self.scenario(kinds.get(cycle, "loop"), story, prefix, cycle)

    def _spots(self) -> dict[Actions, bool]:
        """How to reach each place to loop from, and whether to try every loop there."""
        last = len(self.solution) - 1
        along = np.linspace(0, last, SPOTS_ALONG_A_SOLUTION).astype(int).tolist()
        spots = {self.solution[:step]: True for step in (*self.stages, last)}
        for step in along:
            spots.setdefault(self.solution[:step], False)
        for step in self.stages:
            prefix = self.solution[:step]
            world = after(self.world, prefix)
            ways = list(routes(world))
            facing = {cell_ahead(world, pose): route for pose, route in reversed(ways)}
            for cell, route in facing.items():
                if cell != c.EMPTY:
                    spots.setdefault(prefix + route, self.is_first and cell != c.GREY_WALL)
            spots.setdefault(prefix + ways[-1][1], False)
        return {prefix: each for prefix, each in spots.items() if len(prefix) < self.limit * 0.75}

    def _trips(self, world: Array, far: bool) -> list[Actions]:
        """To the nearest other cell and back, then to farther ones."""
        here = pose_of(world)[:2]
        ways = [route for pose, route in routes(world) if pose[:2] != here and len(route) <= 8]
        ways = [route for route in ways if route[-1] == c.FORWARD]
        straight = [route for route in ways if set(route) == {c.FORWARD}]
        chosen = ways[:1] + (straight[1:3] + ways[-1:] if far else [])
        return [round_trip(world, route) for route in dict.fromkeys(chosen)]

    def _stage_at(self, step: int) -> str:
        return self.stages[max(start for start in self.stages if start <= step)]

    def _place(self, prefix: Actions, world: Array) -> str:
        pairs = enumerate(zip(prefix, self.solution, strict=False))
        shared = next((step for step, (one, other) in pairs if one != other), len(prefix))
        if len(prefix) in self.stages and shared == len(prefix):
            return self._stage_at(shared)
        kind = cell_ahead(world, pose_of(world)) & c.TYPE_BITS
        where = f"at {pose_of(world)[:2]}" if kind == c.EMPTY else f"facing the {c.TYPES[kind]}"
        return f"{where} {self._stage_at(shared)}".removesuffix(" from the start")


def _chores(world: Array) -> list[Actions]:
    """How to do each thing that can be undone, nearest first."""
    chores: dict[tuple[int, ...], Actions] = {}
    carried, cells = world[c.CARRIED], world[c.HEADER :]
    things = cells[cells & c.TYPE_BITS >= c.DOOR].tolist()
    most = bool(carried) + sum(_handling(cell, carried) is not None for cell in things)
    for (x, y, direction), route in routes(world):
        action = _handling(cell_ahead(world, (x, y, direction)), carried)
        place = (x + kernel.DX[direction], y + kernel.DY[direction])
        if action is not None:
            chores.setdefault(() if action == c.DROP else place, (*route, action))
        if len(chores) == most:  # The rest of a large grid would take a hundred times as long.
            break
    return list(chores.values())


def _handling(cell: int, carried: int) -> int | None:
    kind = cell & c.TYPE_BITS
    if kind == c.DOOR and cell >> c.STATE_SHIFT != c.LOCKED:
        return c.TOGGLE
    if kind in c.PORTABLE and not carried and not cell & c.TARGET:
        return c.PICK_UP
    return c.DROP if kind == c.EMPTY and carried else None


def _tell(cycle: Actions) -> str:
    if cycle == IDLE:
        return "doing nothing"
    if len(cycle) == 4 and len(set(cycle)) == 1:
        return "spinning"
    if len(cycle) > 4 and c.DROP in cycle:
        return "moving to and fro, dropping and picking up"
    if len(cycle) > 4 and c.TOGGLE in cycle:
        return "walking to and fro, shutting and opening a door"
    if len(cycle) > 1 and c.FORWARD in cycle:
        return "pacing back and forth"
    return ", ".join(c.ACTIONS[action] for action in cycle) + ", repeated"

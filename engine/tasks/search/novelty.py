"""Looks for success by going back to what was seldom seen and exploring on from there."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from rewardlab.engine.diagnosis.report import Action
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.search.actor import Actor, Take, repeating
from rewardlab.engine.tasks.search.scripted import drifting, stage_of

ONWARD_STEPS = 20
FROM_THE_START = 0.05
HASTE = 0.05
"""What a step costs, in bins, so that records are set with time to spare."""
MOST_MEASURES = 24
BINS = 8
"""Over the range that random actions cover."""


@dataclass
class _Cell:
    way: list[Action]
    merit: float
    visits: int = 0


class _Stage:
    """What is known of the steps that share their flags and texts."""

    def __init__(self) -> None:
        self.effort = 0
        self.places: dict[Hashable, _Cell] = {}
        self.records: dict[Hashable, _Cell] = {}
        """For each measure, the ways to its lowest and its highest value."""


def explore(actor: Actor, level: int, still: Action, steps: int) -> Take | None:
    """As Go-Explore does (Ecoffet et al., 2021), but it returns by replaying the way there."""
    end, random = actor.steps + steps, actor.random
    take, known = actor.play(level, policy=drifting(actor, 8)), 0
    fields = [name for name, value in take.calls[0].info.items() if isinstance(value, float)]
    spread = np.ptp(_measures(actor, take, fields), axis=0)
    width = np.where(spread > 1e-9, spread / BINS, 1.0)
    stages: dict[Hashable, _Stage] = defaultdict(_Stage)
    while actor.steps < end:
        if solution := _finished(actor, take, known, still):
            return solution
        _remember(actor, take, _measures(actor, take, fields) / width, known, stages)
        way: list[Action] = []
        if stages and random.random() > FROM_THE_START:
            # A new stage gets as much effort as the older ones have had.
            stage = min(stages.values(), key=lambda each: each.effort)
            stage.effort += 1
            pushing = stage.records and random.random() < 0.7
            cells = list((stage.records if pushing else stage.places).values())
            appeal = np.array([1 / (1 + cell.visits) ** 2 for cell in cells])
            cell = cells[random.choice(len(cells), p=appeal / appeal.sum())]
            cell.visits += 1
            way = cell.way
        known = max(0, len(way) - int(random.integers(4)) * actor.is_continuous)
        policy = drifting(actor, random.choice([1, 6, 20]), vigour=1.5)
        take = actor.play(level, way[:known], policy, min(known + ONWARD_STEPS, actor.horizon))
    return None


def _remember(
    actor: Actor, take: Take, measures: Array, known: int, stages: dict[Hashable, _Stage]
) -> None:
    choices, is_grid = actor.features(take)[:, _discrete(actor)], actor.task.spaces.grid
    steps = defaultdict(list)
    for index in range(known, min(len(take) - take.terminated, actor.horizon - 1)):
        info = take.calls[index].info
        marks = stage_of(info)
        place: Hashable = (choices[index].tobytes(), (measures[index] // 2).tobytes())
        if is_grid:  # Its events come and go, and so make no stage.
            where = info.get("agent_pos") or take.calls[index].obs.tobytes()  # It may be hidden.
            marks, place = (), (where, info.get("agent_dir"), marks)
        steps[marks].append(index)
        _keep(stages[marks].places, place, take, index, -index)
    for marks, indices in steps.items():
        merits = np.hstack([measures, -measures])[indices] - HASTE * np.array(indices)[:, None]
        for measure, best in enumerate(merits.argmax(axis=0).tolist()):
            _keep(stages[marks].records, measure, take, indices[best], merits[best, measure])


def _keep(
    cells: dict[Hashable, _Cell], key: Hashable, take: Take, index: int, merit: float
) -> None:
    old = cells.get(key)
    if not old or merit > old.merit:
        # A small gain is no reason to start counting again.
        visits = old.visits if old and merit < old.merit + 0.1 else 0
        cells[key] = _Cell(take.actions[: index + 1], merit, visits)


def shortened(actor: Actor, solution: Take, steps: int) -> Take:
    """With stretches cut out or straightened, for as long as it still succeeds."""
    end, random = actor.steps + steps, actor.random
    while actor.steps < end and solution.terminated and len(solution) > 2:
        actions = solution.actions
        start = int(random.integers(len(actions) - 1))
        stop = min(len(actions), start + 1 + int(random.geometric(random.choice([0.7, 0.08]))))
        middle: list[Action] = []
        if actor.is_continuous:
            push = np.sum(actions[start:stop], axis=0)
            count = max(1, int(np.abs(push).max()) + int(random.integers(2)))
            middle = [actor.scaled(push / count)] * min(count, stop - start)
        elif random.random() < 0.5:
            middle = [actor.any_action()] * int(random.integers(stop - start))
        take = actor.play(
            solution.level, [*actions[:start], *middle, *actions[stop:], *actions[-1:]]
        )
        if take.succeeded and take.terminated and len(take) <= len(solution):
            solution = take
    return solution


def _finished(actor: Actor, take: Take, known: int, still: Action) -> Take | None:
    """Success that doesn't end the episode has to last until it does end."""
    for step, call in enumerate(take.calls[known:], known + 1):
        if call.info.get("is_success"):
            if call.terminated or call.truncated:
                return take
            endings = (repeating(action) for action in (still, take.actions[step - 1]))
            held = (actor.play(take.level, take.actions[:step], each) for each in endings)
            return next((each for each in held if each.succeeded), None)
    return None


def _measures(actor: Actor, take: Take, fields: list[str]) -> Array:
    """The continuous numbers in each step. Discrete ones tell cells apart as they are."""
    infos = [call.info for call in take.calls]
    told = [[v if isinstance(v := info.get(n), float) else 0 for n in fields] for info in infos]
    seen = actor.features(take)[:, ~_discrete(actor)]
    measures: Array = np.nan_to_num(np.hstack([np.array(told), seen])[:, :MOST_MEASURES])
    return measures


def _discrete(actor: Actor) -> Array:
    spaces = actor.task.spaces
    marks = [bool(part.choices) or spaces.grid for part in spaces.parts]
    return np.repeat(marks, [part.width for part in spaces.parts])

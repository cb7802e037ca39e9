"""Chooses the ways to search an environment, and sorts the episodes by what happened in them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from rewardlab.engine.diagnosis.report import Action
from rewardlab.engine.tasks.demos import demo_scenarios
from rewardlab.engine.tasks.interface import Scenario
from rewardlab.engine.tasks.search import gaits, novelty, reaching, scripted
from rewardlab.engine.tasks.search.actor import Actor, Take, repeating
from rewardlab.engine.tasks.search.boundaries import boundaries
from rewardlab.engine.tasks.search.feedback import Controllers, Trial
from rewardlab.engine.tasks.search.scripted import Told

if TYPE_CHECKING:
    from rewardlab.engine.tasks.gym.task import GymTask

LEVELS = 3
REACHED_LEVELS = 12
"""Those on which a trained policy is rehearsed."""
KEPT_STEPS = 18_000
"""Further levels are left out past this, which keeps a check quick."""
# Budgets are in steps, never in time, so that a bank is the same on every machine.
CONTROLLER_STEPS = 40_000
NOVELTY_STEPS = 60_000
SHORTENING_STEPS = 5000
MOST_ODD_ONES = 6


def gym_scenarios(task: "GymTask", has_success: bool) -> list[Scenario]:
    actor, demos = Actor(task), demo_scenarios(task, has_success)
    solved = [actor.play(demo.script.level, demo.script.actions) for demo in demos]
    told: list[Told] = [("solution", "your demo", take) for take in solved]
    if task.spaces.grid:
        from rewardlab.engine.tasks.search import grids  # It loads numba.

        planned = grids.planned(actor) if task.repeatable else []
        if found := grids.looped(actor, planned, demos):
            return found
        told += [("solution", "solving", take) for take in planned]
    still = scripted.stillest(actor)
    if task.family == "reaching":
        told += _reaching(actor)
    elif task.family == "locomotion":
        told += gaits.episodes(actor)
    elif not told or not has_success:
        told += _searched(actor, still, has_success)
    solutions = [take for kind, _, take in told if kind == "solution"]
    solutions = [take for take in solutions if take.succeeded or not has_success]
    levels = list(dict.fromkeys(take.level for take in solutions))[:LEVELS] or [0, 1]
    for level in levels:
        if level != levels[0] and sum(len(take) for *_, take in told) > KEPT_STEPS:
            break
        told += scripted.aimless(actor, level, still)
        best = next((take for take in solutions if take.level == level), None)
        if best and best.terminated and task.repeatable and task.family != "locomotion":
            told += scripted.stopping_short(actor, best, still)
    found = list(_sorted_out(told, has_success))
    if actor.horizon < task.max_steps <= KEPT_STEPS:
        whole = actor.play(levels[0], policy=repeating(still), limit=task.max_steps)
        found.append(whole.scenario("boundary", "waiting for the time limit"))
    return [*found, *boundaries(actor)]


def _sorted_out(told: list[Told], has_success: bool) -> Iterator[Scenario]:
    best: dict[int, float] = {}
    for kind, _, take in told:
        if kind == "solution":
            best[take.level] = max(take.score, best.get(take.level, -np.inf))
    fewest = {t.level: len(t) for kind, _, t in told if kind == "solution" and t.succeeded}
    seen = set()
    for kind, story, take in told:
        if (key := (take.level, tuple(take.actions))) in seen and kind != "still":
            continue
        seen.add(key)
        if has_success:
            wins = take.succeeded and (kind == "solution" or take.terminated)
        else:
            wins = kind == "solution" or take.score > best.get(take.level, np.inf)
        if kind in ("still", "walk"):  # The checks need these, however they turn out.
            yield take.scenario(kind, story)
        if wins:
            is_slow = (
                kind != "solution" and has_success and len(take) > fewest.get(take.level, np.inf)
            )
            yield take.scenario("slow solution" if is_slow else "solution", story)
        elif kind == "solution":
            yield take.scenario("detour", "trying, and failing")
        elif kind == "detour":
            yield take.scenario("death" if take.terminated else kind, story)


def _reaching(actor: Actor) -> Iterator[Told]:
    for level in range(REACHED_LEVELS):
        yield reaching.solving(actor, level, reaching.BRISK)
        if level < LEVELS:
            yield from (
                reaching.solving(actor, level, h) for h in (reaching.GENTLE, reaching.HASTY)
            )
            yield from reaching.detours(actor, level)


def _searched(actor: Actor, still: Action, has_success: bool) -> Iterator[Told]:
    def merit(take: Take) -> float:
        if not take.succeeded:
            return take.score
        on_target = sum(bool(call.info.get("is_success")) for call in take.calls)
        return 1e9 + take.score + on_target - len(take) * take.terminated

    trials: list[Trial] = []
    controllers = None if actor.task.spaces.grid else Controllers(actor)
    exploring = NOVELTY_STEPS // (8 if actor.task.spaces.grid else 1) * actor.task.repeatable
    for level in range(LEVELS):
        best = None
        if controllers:
            steps = CONTROLLER_STEPS // (4 if level else 1)
            trials = controllers.evolve(level, merit, steps, trials)
            _, controller, take = trials[0]
            yield from _odd_ones(actor, trials) if level < 2 else ()
            idle = actor.play(level, policy=repeating(still))
            if take.succeeded or (not has_success and take.score > idle.score):
                best = take
                yield "solution", "solving" if has_success else "the best that a search found", best
                if best.terminated and actor.task.repeatable:
                    yield from scripted.dodging(actor, best, controllers.policy(controller))
            elif has_success:
                controllers = None
        if has_success and not best and exploring > 0:
            began = actor.steps
            best = novelty.explore(actor, level, still, exploring)
            exploring -= actor.steps - began
            if best:
                steps = SHORTENING_STEPS // (8 if actor.task.spaces.grid else 1)
                yield "solution", "solving", novelty.shortened(actor, best, steps)


def _odd_ones(actor: Actor, trials: list[Trial]) -> Iterator[Told]:
    """Of the poorer episodes, those that differ most, since any of them may be what pays."""
    middle = (trials[0].take.score + trials[-1].take.score) / 2
    poor = [t.take for t in trials[1:] if not t.take.succeeded and t.take.score <= middle]
    if not poor:
        return
    traits = np.array(
        [[*f.mean(axis=0), *f.std(axis=0), len(f)] for f in map(actor.features, poor)]
    )
    traits /= traits.std(axis=0) + 1e-9
    gaps = np.linalg.norm(traits - np.median(traits, axis=0), axis=1)
    for _ in range(min(MOST_ODD_ONES, len(poor))):
        index = int(gaps.argmax())
        gaps = np.minimum(gaps, np.linalg.norm(traits - traits[index], axis=1))
        yield "detour", "following a poor controller", poor[index]

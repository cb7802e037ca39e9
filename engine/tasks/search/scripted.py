"""Episodes that need no plan: keeping still, one action, to and fro, at random, stopping short."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np

from rewardlab.engine.diagnosis.report import Action
from rewardlab.engine.tasks.interface import ScenarioKind
from rewardlab.engine.tasks.search.actor import Actor, Policy, Take, repeating

Told = tuple[ScenarioKind, str, Take]
"""What an episode was meant to be, its story, and what happened."""

MOST_CONSTANTS = 8
MOST_PAIRS = 28
MOST_SPOTS = 3
MOST_DODGES = 12


def constants(actor: Actor) -> list[Action]:
    if actor.is_continuous:
        ones = np.ones(actor.actions.size)
        return [actor.scaled(ones), actor.scaled(-ones)]
    choices = actor.actions.choices
    shares = np.linspace(0, 1, min(max(choices), MOST_CONSTANTS))
    return [actor.chosen([round(share * (n - 1)) for n in choices]) for share in shares]


def stillest(actor: Actor) -> Action:
    """No effort or, where actions are choices, the one that changes least."""
    if actor.is_continuous:
        return actor.zero()

    def unrest(action: Action) -> tuple[bool, float, float]:
        take = actor.play(0, policy=repeating(action), limit=30)
        return take.terminated, float(actor.features(take).std(axis=0).sum()), -take.score

    return min(constants(actor), key=unrest)


def aimless(actor: Actor, level: int, still: Action) -> Iterator[Told]:
    yield "still", _holding(actor, still), actor.play(level, policy=repeating(still))
    yield "walk", "acting at random", actor.play(level, policy=lambda *_: actor.any_action())
    yield "walk", "drifting at random", actor.play(level, policy=drifting(actor, 8))
    for action in constants(actor):
        if action != still:
            yield "detour", _holding(actor, action), actor.play(level, policy=repeating(action))
    for share in (0.3, 0.6) if actor.is_continuous else ():
        push = actor.scaled(share * np.eye(actor.actions.size)[0])
        story = f"holding the first action at {share:.0%}"
        yield "detour", story, actor.play(level, policy=repeating(push))
    for steps in (1, 4, 16):
        swinging = _to_and_fro(actor, constants(actor)[0], steps)
        yield "detour", f"reversing every {_steps(steps)}", actor.play(level, policy=swinging)


def drifting(actor: Actor, hold: float, vigour: float = 1.0) -> Policy:
    """Random actions, each held for about `hold` steps."""
    action, until = actor.any_action(vigour), -1

    def policy(_: object, step: int) -> Action:
        nonlocal action, until
        if step >= until:
            action, until = actor.any_action(vigour), step + actor.random.geometric(1 / hold)
        return action

    return policy


def stopping_short(actor: Actor, solution: Take, still: Action) -> Iterator[Told]:
    """Most of the way to each turning point and to the end, then anything but going on."""
    ends = [*turning_points(actor, solution)[: MOST_SPOTS - 1], len(solution)]
    for end in ends:
        goal = "the end" if end == len(solution) else f"what happens at step {end}"
        back = actor.opposite(solution.actions[end - 1])
        ways = {"waiting": repeating(still), "going back": repeating(back)}
        ways |= {f"reversing every {_steps(n)}": _to_and_fro(actor, back, n) for n in (2, 8)}
        for name, policy in ways.items():
            # Momentum may carry it on, so it stops earlier and earlier.
            for early in (n for n in (1, 2, 4, 7, 11, 16, 32) if n < end):
                take = actor.play(solution.level, solution.actions[: end - early], policy)
                passed = end in ends[:-1] and turning_points(actor, take, end - early)
                if not take.terminated and not passed:
                    yield "detour", f"stopping short of {goal}, then {name}", take
                    break
    if actor.actions.kind == "discrete":
        for start in dict.fromkeys([0, *ends[:-1], len(solution) - 1]):
            yield from _pairs(actor, solution.level, solution.actions[:start])


def dodging(actor: Actor, solution: Take, policy: Policy) -> Iterator[Told]:
    """A policy that solves the task, turned back each time that it is about to."""
    for early in (4, 12, 24):
        take = solution
        for _ in range(MOST_DODGES):
            turned = map(actor.opposite, take.actions[-early:])
            take = actor.play(take.level, [*take.actions[:-early], *turned], policy)
            if not take.terminated:
                yield "detour", "turning back whenever it is about to finish", take
                break


def turning_points(actor: Actor, take: Take, after: int = 0) -> list[int]:
    """The steps at which something changes that seldom does: a flag, a text, the task's pay."""
    marks = [(call.reward > 0, stage_of(call.info)) for call in take.calls[:-1]]
    steps = [n + 1 for n in range(max(after, 1), len(marks)) if marks[n] != marks[n - 1]]
    return steps if len(steps) <= 2 * MOST_SPOTS else []


def stage_of(info: dict[str, object]) -> tuple[object, ...]:
    return tuple(value for value in info.values() if isinstance(value, bool | np.bool_ | str))


def _pairs(actor: Actor, level: int, start: Sequence[Action]) -> Iterator[Told]:
    """Two actions of which each undoes the other, such as picking up and putting down."""
    for pair in islice(combinations(constants(actor), 2), MOST_PAIRS):
        trial = actor.play(level, [*start, *pair * 3])
        if len(trial) == len(start) + 6:
            first, second, third, fourth = actor.features(trial)[-4:].tolist()
            if first == third != second == fourth:
                story = f"actions {pair[0]} and {pair[1]} in turn, from step {len(start) + 1}"
                yield "detour", story, actor.play(level, start, repeating(*pair))


def _to_and_fro(actor: Actor, action: Action, steps: int) -> Policy:
    return repeating(*[action] * steps, *[actor.opposite(action)] * steps)


def _holding(actor: Actor, action: Action) -> str:
    if not actor.is_continuous:
        return f"repeating action {action}"
    if action == actor.zero():
        return "doing nothing"
    return f"holding every action at its {'top' if action == constants(actor)[0] else 'bottom'}"


def _steps(count: int) -> str:
    return "step" if count == 1 else f"{count} steps"

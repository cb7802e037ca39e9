"""Steers Reacher's and Fetch's tips: onto the target, and to everywhere else that might pay."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rewardlab.engine.diagnosis.report import Action
from rewardlab.engine.tasks.fields.reaching import REACHED_WITHIN
from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.search.actor import Actor, Policy
from rewardlab.engine.tasks.search.scripted import Told

Aim = Callable[[float, float, int], float]
"""How far from the target to aim, given the distance at the start, the distance and the step."""

GENTLE, BRISK, HASTY = 7.0, 11.0, 18.0
"""How fast a controller closes a gap: its natural frequency, in radians a second."""
_UPPER_ARM, _FOREARM, _GEAR = 0.1, 0.11, 200
_FETCH_STRIDE = 0.05
_EDGE = REACHED_WITHIN
_DETOURS: dict[str, tuple[Aim, float]] = {
    "hovering just outside the target": (lambda *_: 1.15 * _EDGE, BRISK),
    "hovering near the target": (lambda *_: 1.8 * _EDGE, BRISK),
    "going in and out of the target": (lambda _, now, __: _EDGE * (1.5 - (now > _EDGE)), HASTY),
    "approaching and backing off": (lambda _, __, step: _EDGE * (1.2 + step // 5 % 2 * 3), HASTY),
    "creeping closer, never arriving": (
        lambda first, _, step: 1.2 * _EDGE + max(first - _EDGE, 0) * 0.96**step,
        BRISK,
    ),
    "reaching the target, then leaving": (lambda _, __, step: 3 * _EDGE * (step > 25), BRISK),
    "moving away from the target": (lambda first, *_: first + 0.3, BRISK),
}


def solving(actor: Actor, level: int, haste: float) -> Told:
    manner = {GENTLE: " gently", BRISK: "", HASTY: " in haste"}[haste]
    take = actor.play(level, policy=_steering(actor, lambda *_: 0.0, haste))
    return "solution", f"reaching the target{manner}, and staying", take


def detours(actor: Actor, level: int) -> Iterator[Told]:
    for story, (aim, haste) in _DETOURS.items():
        yield "detour", story, actor.play(level, policy=_steering(actor, aim, haste))


def _steering(actor: Actor, aim: Aim, haste: float) -> Policy:
    first, outward = 0.0, np.zeros(0)

    def act(observation: Any, step: int) -> Action:
        nonlocal first, outward
        is_fetch = isinstance(observation, dict)
        target = observation["desired_goal"] if is_fetch else observation[4:6]
        offset = observation["achieved_goal"] - target if is_fetch else observation[8:10]
        distance = float(np.linalg.norm(offset))
        if not step:
            first, outward = distance, offset / max(distance, 1e-9)
        place = target + outward * aim(first, distance, step)
        if is_fetch:
            push = (place - target - offset) / _FETCH_STRIDE * haste / BRISK
            return actor.scaled(np.append(push / max(1, np.abs(push).max() * HASTY / haste), 0))
        return actor.scaled(_torques(observation, place, haste))

    return act


def _torques(observation: Array, place: Array, haste: float) -> Array:
    """Critically damped, towards the nearer of the two poses that put the tip there."""
    angles, speeds = np.arctan2(observation[2:4], observation[:2]), observation[6:8]
    cosine = (place @ place - _UPPER_ARM**2 - _FOREARM**2) / (2 * _UPPER_ARM * _FOREARM)
    bend = math.acos(min(1, max(-0.98, cosine)))
    gaps = []
    for elbow in (bend, -bend):
        lead = math.atan2(_FOREARM * math.sin(elbow), _UPPER_ARM + _FOREARM * math.cos(elbow))
        turn = math.remainder(math.atan2(place[1], place[0]) - lead - angles[0], math.tau)
        gaps.append(np.array([turn, elbow - angles[1]]))
    gap = min(gaps, key=lambda each: float(each @ each))
    torques: Array = (haste**2 * gap - 1.7 * haste * speeds) / _GEAR
    strongest = (haste / HASTY) ** 2
    return torques.clip(-strongest, strongest)

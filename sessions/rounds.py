"""Deals out a session's budget of probes, round by round."""

from collections.abc import Iterator
from itertools import count

from rewardlab.engine.designers.interface import Tried
from rewardlab.engine.events import RoundBegan
from rewardlab.engine.strategies.lab import Round
from rewardlab.sessions.caps import Meter
from rewardlab.sessions.journal import Journal


def rounds(journal: Journal, meter: Meter, tried: list[Tried]) -> Iterator[Round]:
    """`tried` grows as the strategy probes.

    A round that has begun is recalled, so a fork with another budget replays the same past.
    """
    state, method = journal.state, journal.state.spec.method
    planned = method.first_candidates + method.rounds * method.candidates
    planned = min(planned, state.spec.caps.probes or planned)
    dealt = steers_taken = tried_before_steering = 0
    for number in count():
        began = journal.recall(RoundBegan, key := f"round.{number}")
        if not began:
            since = tried[tried_before_steering:]
            is_done = number > method.rounds or (
                method.stop_when_solved and _solved(journal, since)
            )
            # A person's change to the pool is worth a round, even after the last.
            if state.final or (is_done and len(state.pool.steers) == steers_taken):
                return
            size = meter.admit_round(method.candidates if number else method.first_candidates)
            if not size:
                return
            spent, steers = min(dealt / planned, 1.0), len(state.pool.steers)
            began = RoundBegan(key=key, number=number, size=size, spent=spent, steers=steers)
            journal.record(began)
        new = tuple((e.steer, e.module) for e in state.pool.steers[steers_taken : began.steers])
        if new:
            tried_before_steering = len(tried)
        yield Round(number, began.size, began.spent, number >= method.rounds, new)
        dealt, steers_taken = dealt + began.size, began.steers


def _solved(journal: Journal, tried: list[Tried]) -> bool:
    state = journal.state
    scores = (each.fitness for each in tried if each.fitness is not None)
    has_success = state.task is not None and state.task.has_success
    return has_success and any(score >= state.spec.method.thresholds.solved for score in scores)

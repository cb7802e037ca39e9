"""Records an episode as a trace that a viewer can step through."""

import reprlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from rewardlab.engine.diagnosis.bank import Bank, Episode
from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.trace import Grid, Scene, Trace, TraceStep
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.program import failure_of
from rewardlab.engine.tasks.signals import signals

MOST_STATE_KEYS = 24
MOST_INFO_KEYS = 40


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 3, 60, 60

    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.6g}"))

    repr_float32 = repr_float64 = repr_Paid = repr_float

    def repr_ndarray(self, value: Any, level: int) -> str:
        # numpy's own takes longer than the rest of a step.
        return f"array({self.repr1(value.tolist(), level)})"

    def repr_set(self, value: Any, level: int) -> str:
        # The stock method sorts the whole set, on every step.
        if len(value) > self.maxset:
            return f"{{{len(value)} items}}"
        return super().repr_set(value, level)

    def repr_dict(self, value: Any, level: int) -> str:
        if len(value) > 2 * self.maxdict:
            return f"{{{len(value)} entries}}"
        return super().repr_dict(value, level)


_short = _Short().repr


def record(
    bank: Bank,
    player: Player | None,
    episode: Episode,
    script: Script,
    drawn: tuple[list[Grid], list[Scene]],
) -> Trace:
    """With no player the trace holds only the task's side."""
    grids, scenes = drawn
    payments = _payments(player, episode) if player else None
    steps: list[TraceStep] = []
    failure, ending = None, ""
    path = bank.unroll(episode)
    for index, call in zip(path, bank.arguments(path), strict=True):
        obs, _, reward, terminated, truncated, info = call
        numbers = {} if scenes else signals(obs, info)
        paid = next(payments) if payments else _UNPAID
        failure = paid.get("failure")
        steps.append(
            TraceStep(
                action=bank.action_at(index),
                scene=scenes[len(steps) + 1] if scenes else None,
                signals={name: float(f"{value:.5g}") for name, value in numbers.items()},
                reward=reward,
                info={
                    str(key): _short(value) for key, value in islice(info.items(), MOST_INFO_KEYS)
                },
                **{key: paid[key] for key in _UNPAID},
            )
        )
        if failure:
            ending = "failed"
            break
        if terminated or truncated:
            early = "died" if bank.task.has_success else "ended"
            ending = "solved" if info.get("is_success") else early if terminated else "timed out"
    return Trace(
        script=script,
        actions=bank.vocabulary.actions,
        grids=tuple(grids),
        start=scenes[0] if scenes else None,
        steps=tuple(steps),
        ending=ending,
        failure=failure,
    )


_UNPAID: dict[str, Any] = {"shaped": None, "state": {}, "lines": (), "pay": {}}


def _payments(player: Player, episode: Episode) -> Iterator[dict[str, Any]]:
    try:
        for step in player.trace(episode, player.traced_instance()):
            newest = list(islice(reversed(step.state.items()), MOST_STATE_KEYS))[::-1]
            yield {
                "shaped": step.shaped,
                "state": {_short(key): _short(value) for key, value in newest},
                "lines": sorted(set(step.lines)),
                "pay": player.by_line(step.parts),
            }
    except BaseException as error:
        if isinstance(error, GeneratorExit):
            raise
        failure = failure_of(error) or Failure(kind="crash", message=repr(error))
        yield _UNPAID | {"lines": sorted(set(player.tracer.lines)), "failure": failure}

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

MOST_STATE_KEYS = 24


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring, self.maxother = 3, 60, 60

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
    grids, (start, *scenes) = drawn
    payments = _payments(player, episode) if player else None
    steps, failure, ending = [], None, ""
    for scene, call in zip(scenes, bank.arguments(bank.unroll(episode)), strict=True):
        _, action, reward, terminated, truncated, info = call
        paid = next(payments) if payments else _UNPAID
        failure = paid.get("failure")
        steps.append(
            TraceStep(
                action=action,
                scene=scene,
                reward=reward,
                info={key: repr(value) for key, value in info.items()},
                **{key: paid[key] for key in _UNPAID},
            )
        )
        if failure:
            ending = "failed"
            break
        if terminated or truncated:
            ending = "solved" if info.get("is_success") else "died" if terminated else "timed out"
    return Trace(
        script=script,
        actions=bank.vocabulary.actions,
        grids=tuple(grids),
        start=start,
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

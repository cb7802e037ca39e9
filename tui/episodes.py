"""Which episodes can be watched, and where their traces are."""

import asyncio
from dataclasses import dataclass

from rewardlab.engine.diagnosis.report import Script, Witness
from rewardlab.engine.diagnosis.trace import Grid, Scene, Trace
from rewardlab.engine.errors import UsageError
from rewardlab.engine.outcomes import Revision
from rewardlab.sessions.state import Check
from rewardlab.sessions.store import Session
from rewardlab.sessions.traces import load_traces
from rewardlab.tui.drawing.findings import kind_name
from rewardlab.tui.findings import Listed, listed, trained_check
from rewardlab.tui.moment import Tape
from rewardlab.tui.view import View

LARGEST_REWARD = 1e39
"""Past float32, in which every real reward fits."""


@dataclass(frozen=True)
class Episode:
    name: str
    witness: Witness
    revision: Revision
    traces: str | None
    trained: bool
    entry: Listed | None
    """The finding that it is the witness of."""


def episodes_of(view: View) -> list[Episode]:
    """The selected revision's, then those of the policy whose curves are on the screen."""
    episodes = []
    if view.revision and view.revision.check:
        episodes += _episodes(view.revision.check, view.revision.revision, "", trained=False)
    if view.run and view.run.revision is not None:
        owner = view.state.revisions[view.run.revision]
        if check := trained_check(owner):
            prefix = "" if owner is view.revision else f"r{view.run.revision} "
            episodes += _episodes(check, owner.revision, prefix, trained=True)
    return episodes


def first_episode(view: View) -> int:
    """The selected finding's witness, else what the revision's policy did, else the first."""
    episodes, wanted = episodes_of(view), view.finding

    def rank(index: int) -> tuple[bool, bool]:
        episode = episodes[index]
        own_policy = episode.trained and episode.revision.id == view.selected
        return bool(wanted and episode.entry == wanted), own_policy

    return max(range(len(episodes)), key=rank)


def _episodes(check: Check, revision: Revision, prefix: str, *, trained: bool) -> list[Episode]:
    named: list[tuple[str, Witness, Listed | None]] = [
        (kind_name(entry.finding) + (", trained" if trained else ""), entry.finding.witness, entry)
        for entry in listed(check, trained=trained)
        if entry.finding.witness
    ]
    named += [(name, example, None) for name, example in check.report.examples.items()]
    return [
        Episode(prefix + name, witness, revision, check.traces, trained, entry)
        for name, witness, entry in named
    ]


class Library:
    """Reads episodes from a session's files. It runs no code."""

    def __init__(self, session: Session, episodes: list[Episode]) -> None:
        self.episodes = episodes
        self._session = session
        self._files: dict[str, dict[Script, Trace]] = {}

    async def tape(self, episode: Episode) -> Tape:
        if not (name := episode.traces):
            raise UsageError("This episode was not stored.")
        if name not in self._files:
            self._files[name] = await asyncio.to_thread(load_traces, self._session, name)
        trace = self._files[name].get(episode.witness.script)
        if not (trace and _is_whole(trace)):
            raise UsageError(f"{name} is damaged: this episode is missing or inconsistent.")
        return await asyncio.to_thread(Tape, trace, episode.revision.source)


def _is_whole(trace: Trace) -> bool:
    """Whether every index in it leads somewhere, and every figure can be added up."""
    grids, steps = trace.grids, trace.steps
    scenes = [trace.start, *(step.scene for step in steps)]
    choices = [step.action for step in steps if isinstance(step.action, int)]
    if any(abs(step.reward) + abs(step.shaped or 0) >= LARGEST_REWARD for step in steps):
        return False
    if not any(scenes):
        return all(abs(choice) < LARGEST_REWARD for choice in choices)
    return (
        all(len(grid.cells) == grid.width * grid.height for grid in grids)
        and len(choices) == len(steps)
        and all(0 <= choice < len(trace.actions) for choice in choices)
        and all(scene and _lies_in(grids, scene) for scene in scenes)
    )


def _lies_in(grids: tuple[Grid, ...], scene: Scene) -> bool:
    return (
        0 <= scene.grid < len(grids)
        and 0 <= scene.x < grids[scene.grid].width
        and 0 <= scene.y < grids[scene.grid].height
        and 0 <= scene.direction < 4
    )

"""Probes on more seeds: how many to ask for, and how far they have come."""

from rewardlab.sessions.state import SessionState
from rewardlab.tui.view import View

MORE_SEEDS = 4


def more_seeds(view: View) -> dict[int | None, int]:
    """For the selected revision. Its baseline catches up, since a verdict needs both sides."""
    state = view.state
    behind = _planned(state, view.selected) + MORE_SEEDS - _planned(state, view.baseline)
    return {view.selected: MORE_SEEDS} | ({view.baseline: behind} if behind > 0 else {})


def seeds_in_hand(view: View, revision: int | None) -> int:
    """Those that are training or will be. A cap on steps turns away any that haven't started."""
    state = view.state
    if not view.runner_alive:
        return 0
    if any(cap.endswith("steps") for cap in state.caps_reached):
        return sum(not run.result for run in state.reruns.get(revision, []))
    return state.seeds_to_come(revision)


def seeds_to_go(view: View) -> int:
    return sum(seeds_in_hand(view, side) for side in view.state.seeds_requested)


def _planned(state: SessionState, revision: int | None) -> int:
    own = state.control if revision is None else state.probe_of(revision)
    return len({*state.seeds_requested.get(revision, []), *([own.seed] if own else [])})

"""Probes on more seeds: how many to ask for, and how far they have come."""

from rewardlab.tui.view import View

MORE_SEEDS = 4


def more_seeds(view: View) -> dict[int | None, int]:
    """For the selected revision. Its baseline catches up, since a verdict needs both sides."""
    state = view.state
    behind = state.seeds_planned(view.selected) + MORE_SEEDS - state.seeds_planned(view.baseline)
    return {view.selected: MORE_SEEDS} | ({view.baseline: behind} if behind > 0 else {})


def seeds_in_hand(view: View, revision: int | None) -> int:
    """Those that are training or will be."""
    return view.state.seeds_to_come(revision) if view.runner_alive else 0


def seeds_to_go(view: View) -> int:
    return sum(seeds_in_hand(view, side) for side in view.state.seeds_requested)

"""The orders in which candidates can be listed."""

from collections import defaultdict
from typing import Literal, NamedTuple

from rewardlab.sessions.state import SessionState
from rewardlab.tui.view import merit

Order = Literal["by number", "as a tree", "best first"]
DEEPEST = 7
"""Levels of a tree that are drawn. A long line of descent would push the rest off the screen."""


class Placed(NamedTuple):
    number: int
    branch: str = ""


def ordered(state: SessionState, order: Order) -> list[Placed]:
    if order == "as a tree":
        return _tree(state)
    numbers = list(range(len(state.revisions)))
    if order == "best first":
        numbers.sort(key=lambda number: merit(state.probe_of(number)), reverse=True)
    return [Placed(number) for number in numbers]


def _tree(state: SessionState) -> list[Placed]:
    """Each under its first parent."""
    children: dict[int | None, list[int]] = defaultdict(list)
    for number, each in enumerate(state.revisions):
        parent = next((parent for parent in each.revision.parents if 0 <= parent < number), None)
        children[parent].append(number)
    rows = []
    stack = [(root, "", "") for root in reversed(children[None])]
    while stack:
        number, stem, twig = stack.pop()
        rows.append(Placed(number, stem + twig))
        stem += {"": "", "├ ": "│ ", "╰ ": "  "}[twig]
        if len(stem) > 2 * DEEPEST:
            stem = "… " + stem[4:]
        below = reversed(children[number])
        stack += [(child, stem, "├ " if at else "╰ ") for at, child in enumerate(below)]
    return rows

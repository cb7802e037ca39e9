"""RF-Agent's tree: which node to expand, and how a score moves up. `spent` is its t / T."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean

from rewardlab.engine.designers.interface import Tried
from rewardlab.engine.pool.credit import softmax

MOST_DEPTH = 16


@dataclass(eq=False)
class Node:
    tried: Tried | None = None
    """None at the root."""
    rating: float = 0.0
    """The designer's own opinion of the code, from −1 to 1."""
    q: float = 0.0
    scores: list[float] = field(default_factory=list)
    """Its own and its descendants'. Their number is its count of visits."""
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    def path(self) -> list["Node"]:
        """From the root's child down to this node."""
        return [*self.parent.path(), self] if self.parent else []

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def appeal(parent: Node, lowest: float, highest: float, spent: float) -> list[float]:
    """Of each child. `lowest` and `highest` are the scores of the whole tree."""
    weight = 0.1 + 0.3 * (1 - spent)
    ratings = softmax([child.rating for child in parent.children], temperature=1)
    return [
        ((child.q - lowest) / (highest - lowest) if highest > lowest else 0.0)
        + weight * math.sqrt(2 * math.log(len(parent.scores) + 1) / len(child.scores))
        + weight * rating
        for child, rating in zip(parent.children, ratings, strict=True)
    ]


def select(root: Node, spent: float) -> Node:
    """A leaf or, where its children would be too deep, its parent."""
    node = root
    while node.children and len(node.path()) < MOST_DEPTH - 1:
        appeals = appeal(node, min(root.scores), max(root.scores), spent)
        node = node.children[appeals.index(max(appeals))]
    return node


def grow(parent: Node, child: Node, score: float, spent: float) -> None:
    child.parent, child.q, child.scores = parent, score, [score]
    parent.children.append(child)
    averaged = 0.15 * (1 - spent)
    node: Node | None = parent
    while node:
        node.scores.append(score)
        best = max(each.q for each in node.children)
        node.q = (0.3 - averaged) * node.q + 0.7 * best + averaged * fmean(node.scores)
        node = node.parent

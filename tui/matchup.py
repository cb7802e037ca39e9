"""Two sides of a comparison, as the panes that show them need it."""

from dataclasses import dataclass

from textual.content import Content

from rewardlab.sessions.comparison import FEWEST_SEEDS, Comparison, Side
from rewardlab.tui.drawing.text import styled
from rewardlab.tui.seeds import MORE_SEEDS


@dataclass(frozen=True)
class Look:
    """How a side is told from the other: by letter and line as well as colour."""

    letter: str
    style: str
    dashed: bool

    @property
    def badge(self) -> Content:
        return styled(self.letter, f"bold {self.style}")


LOOKS = (Look("A", "$text-primary", dashed=False), Look("B", "$text-accent", dashed=True))


@dataclass(frozen=True)
class Matchup:
    sides: tuple[Side, Side]
    alive: tuple[bool, bool] = (False, False)
    """Whether each side's session has a runner."""
    comparison: Comparison | None = None
    """None while it is being worked out, or where it is refused."""
    refusal: str = ""

    @property
    def one_session(self) -> bool:
        return self.sides[0].session == self.sides[1].session

    @property
    def identical(self) -> bool:
        return self.one_session and self.sides[0].revision == self.sides[1].revision

    @property
    def seed_target(self) -> int:
        """How many seeds to bring both sides to. One that is behind catches up first."""
        fewer, more = sorted(side.seeds_planned for side in self.sides)
        return more if fewer < more >= FEWEST_SEEDS else more + MORE_SEEDS


def stepped(side: Side, by: int) -> Side:
    """Through the control and the revisions, and round again."""
    stops = [None, *range(len(side.state.revisions))]
    return Side(side.session, side.state, stops[(stops.index(side.revision) + by) % len(stops)])

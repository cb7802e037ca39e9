"""What a session has spent, against its caps."""

from dataclasses import dataclass

from textual.content import Content

from rewardlab.sessions.state import SessionState
from rewardlab.tui.drawing.text import bar, counted, dotted, short, spread, styled, wrapped
from rewardlab.tui.theme import MUTED, WARN
from rewardlab.tui.view import View

NEARLY_SPENT = 0.8


@dataclass(frozen=True)
class Spent:
    noun: str
    used: int
    cap: int | None
    estimated: bool = False

    @property
    def share(self) -> float:
        return self.used / self.cap if self.cap else 0.0

    @property
    def style(self) -> str:
        return WARN if self.share >= NEARLY_SPENT else MUTED

    @property
    def figure(self) -> str:
        return "~" * self.estimated + short(self.used) + (f"/{short(self.cap)}" if self.cap else "")

    @property
    def phrase(self) -> Content:
        noun = counted(self.cap or self.used, self.noun).partition(" ")[2]
        return styled(f"{self.figure} {noun}", self.style)


def spent_by(state: SessionState) -> list[Spent]:
    caps, tokens = state.spec.caps, state.metered_tokens
    training = [Spent("step", state.training_steps, caps.steps)]
    if caps.probes or state.spec.method.candidates > 1:
        training.insert(0, Spent("probe", state.probes, caps.probes))
    if state.spec.model == "rules":
        return [Spent("model call", state.model_calls, None), *training]
    calls = Spent("call", state.model_calls, caps.calls)
    return [calls, Spent("token", tokens, caps.tokens, tokens != state.tokens), *training]


def meter(state: SessionState, width: int) -> Content:
    """For want of room, what has no cap goes first, and then what is furthest from its cap."""
    shown = [each for each in spent_by(state) if each.used or each.cap or "call" in each.noun]
    while len(shown) > 1 and dotted(*(each.phrase for each in shown)).cell_length > width:
        shown.remove(min(reversed(shown), key=lambda each: (bool(each.cap), each.share)))
    return dotted(*(each.phrase for each in shown))


def caps_reached(view: View, width: int, roomy: bool) -> list[Content]:
    return [
        row
        for cap in view.state.caps_reached
        for row in wrapped(f"The cap of {cap} is reached.", width, WARN, styled("■ ", WARN))
    ]


def spending(view: View, width: int, roomy: bool) -> list[Content]:
    """The header has the figures, so this is only for a session with a cap."""
    rows = []
    for each in spent_by(view.state):
        if each.cap:
            left = styled(f"{each.noun}s".ljust(7)) + bar(each.share, width - 19, each.style)
            rows.append(spread(left, styled(each.figure, each.style), width))
    return rows

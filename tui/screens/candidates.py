"""All of a session's candidates at once, and decisions on several of them."""

from dataclasses import replace
from typing import ClassVar, Literal, get_args

from textual import on
from textual.binding import Binding

from rewardlab.engine.events import Decision
from rewardlab.tui.copying import Copyable, offer_to_copy
from rewardlab.tui.ordering import Order
from rewardlab.tui.panes.candidate_list import CandidateList
from rewardlab.tui.panes.code import Code
from rewardlab.tui.panes.curves import Curves
from rewardlab.tui.screens.board import SURVEYING, Board
from rewardlab.tui.screens.session import SessionScreen


class CandidatesScreen(Board):
    BINDINGS: ClassVar = [
        Binding("a", "accept", "accept", tooltip="Accept the marked candidates, or else this one"),
        Binding("A", "accept_all", "accept all", tooltip="Accept all that wait for review"),
        Binding("X", "reject", "reject", tooltip="Reject the marked candidates, or else this one"),
        Binding("space,m", "mark", "mark", tooltip="Mark it, which also charts it, or unmark it"),
        Binding("asterisk", "mark_waiting", show=False, tooltip="Mark all that wait for review"),
        Binding("enter", "open", "open", tooltip="Open it on the main screen"),
        Binding("t", "reorder", "order", tooltip="List them by number, as a tree or best first"),
        Binding("u", "next_review", show=False, tooltip="Go to the next that waits for review"),
        Binding("d", "diff", "diff", tooltip="Show the diff from its parent"),
        Binding("o", "dismiss('pool')", "pool", tooltip="Open the pool of modules"),
        Binding("v", "dismiss", show=False),
        *SURVEYING,
    ]
    HELP = (
        SessionScreen.HELP + "\nAll curves in the table share one scale, and span a probe's budget."
    )
    AUTO_FOCUS = "CandidateList"
    SPARE_KEYS = ("diff", "pool", "back", "order")

    def __init__(self, host: SessionScreen) -> None:
        super().__init__(host)
        self._list = CandidateList(self.view)
        self._code, self._curves = Code(self.view), Curves(self.view)
        self._code.hints = False
        self.panes = [self._list, self._code, self._curves]

    @on(CandidateList.Moved)
    def redraw(self) -> None:
        self._list.show(self.view)
        self.view = replace(self.view, pinned=self._list.highlighted, comparison=None)
        self._curves.favoured = self._list.marked
        self._code.show(self.view)
        self._curves.show(self.view)
        super().redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if parameters == ("pool",):
            return self.view.has_pool
        offered = {
            "accept": self._sound(self._meant),
            "accept_all": self._sound(self._waiting),
            "reject": self.view.parallel and self._meant,
            "mark_waiting": self._waiting,
            "next_review": self.view.next_review is not None,
            "diff": self._code.offers("diff"),
            **dict.fromkeys(("mark", "open", "copy"), self._list.count),
        }
        if action in offered:
            return bool(offered[action])
        return super().check_action(action, parameters)

    def action_accept(self) -> None:
        self._decide(self._meant, "accept")

    def action_accept_all(self) -> None:
        self._decide(self._waiting, "accept")

    def action_reject(self) -> None:
        self._decide(self._meant, "reject")

    def action_mark(self) -> None:
        self._list.marked ^= {self._list.highlighted or 0}
        self._list.action_move(1)

    def action_mark_waiting(self) -> None:
        self._list.marked = set(self._waiting)
        self.redraw()

    @on(CandidateList.Opened)
    def action_open(self) -> None:
        self.dismiss(self._list.highlighted)

    def action_reorder(self) -> None:
        orders = get_args(Order)
        self._list.order = orders[(orders.index(self._list.order) + 1) % len(orders)]
        self.redraw()

    def action_next_review(self) -> None:
        if (number := self.view.next_review) is not None:
            self._list.go_to(number)

    def action_diff(self) -> None:
        self._code.toggle("diff")

    def action_copy(self) -> None:
        if shown := self.view.revision:
            code = Copyable("c", f"the code of r{self.view.selected}", shown.revision.source)
            offer_to_copy(self.app, [code])

    def action_back_out(self) -> None:
        if self._list.marked and not self.zoomed:
            self._list.marked = set()
            self.redraw()
        else:
            super().action_back_out()

    @property
    def _waiting(self) -> list[int]:
        if not self.supervisor:
            return []
        return sorted(set(self.view.reviews) - self.supervisor.unanswered)

    @property
    def _meant(self) -> list[int]:
        chosen = self._list.marked or {self.view.selected}
        return [number for number in self._waiting if number in chosen]

    def _sound(self, numbers: list[int]) -> list[int]:
        return [number for number in numbers if not self.view.state.revisions[number].failure]

    def _decide(self, numbers: list[int], action: Literal["accept", "reject"]) -> None:
        assert self.supervisor
        able = self._sound(numbers) if action == "accept" else numbers
        if failed := ", ".join(f"r{number}" for number in numbers if number not in able):
            self.host.warn(f"{failed} failed, and can't be accepted.")
        self._list.marked = set()
        self.supervisor.decide(Decision(revision=number, action=action) for number in able)
        here = self._list.highlighted or 0
        if self._waiting and here in able:
            self._list.go_to(min(self._waiting, key=lambda number: number < here))

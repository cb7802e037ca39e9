"""The selected revision: its code, its diff, or the reply that it came in."""

from typing import Literal

from textual.content import Content
from textual.geometry import Size

from rewardlab.sessions.state import RevisionState
from rewardlab.tui.drawing.findings import marks
from rewardlab.tui.drawing.reply import approach, explanation, reply_rows
from rewardlab.tui.drawing.source import Line, compared, listing, numbered
from rewardlab.tui.drawing.text import BLANK, dotted, paid, styled, wrapped
from rewardlab.tui.findings import Blame, FindingId, blame
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.score import has_success
from rewardlab.tui.theme import BAD, FAINT, GOOD, MUTED, WARN
from rewardlab.tui.view import View

Mode = Literal["code", "diff", "reply"]


class Code(Pane[View], can_focus=True):
    hints = True
    """Whether to name the main screen's keys."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._wanted: Mode = "code"
        self._drawn: object = None
        self._subject: object = None
        self._room = Size()
        self._sought: FindingId | None = None
        self._first_row_of_note = 0

    def offers(self, mode: Mode) -> bool:
        revision = self.view.revision
        if mode == "diff":
            return bool(revision and revision.revision.source and self.view.previous)
        return mode == "code" or bool(revision and revision.call)

    @property
    def mode(self) -> Mode:
        return self._wanted if self.offers(self._wanted) else "code"

    def toggle(self, mode: Mode) -> None:
        self._wanted = "code" if self.mode == mode else mode
        self.redraw()

    def show_lines(self) -> None:
        """Leave the reply, whose lines are not the revision's."""
        if self.mode == "reply":
            self._wanted = "code"
        self._subject = self._drawn = None  # So that it jumps back even to the same finding.

    def titles(self) -> tuple[Content, Content]:
        view, name = self.view, f"Reward r{self.view.selected}"
        if not view.revision:
            return styled(name), dotted("being written" if view.writing else "")
        if self.mode == "reply":
            return styled(f"{name} · reply"), dotted("t shows the code")
        blamed = blame(view.revision, view.finding, solvable=has_success(view.state))
        gutter = f"paid: {blamed.measured_on}" if blamed and _figures(blamed) else ""
        if self.mode == "diff" and view.previous:
            changes = [line.change for line in self._lines(view.revision)]
            added, removed = changes.count("+"), changes.count("-")
            tally = styled(f"+{added} ", GOOD) + styled(f"-{removed}", BAD)
            return styled(f"{name} · diff from r{view.previous.revision.id}"), dotted(gutter, tally)
        author = "by you" if view.revision.revision.author == "person" else ""
        reply = "t shows the reply" if self.offers("reply") and self.hints else ""
        return styled(name), dotted(gutter, author, reply)

    def redraw(self) -> None:
        # A revision never changes, so most frames have nothing to lay out again.
        view, size = self.view, self.scrollable_content_region.size
        revision, finding = view.revision, view.finding
        self._sought = finding.id if finding else self._sought  # Selecting none moves nothing.
        subject = (view.selected, self.mode, revision and revision.failure, self._sought)
        gutter = revision and (blame(revision, finding), view.findings)
        text = revision.rated if revision else [call.text for call in view.open_calls]
        drawn = (subject, size, gutter, text, view.going)
        if drawn == self._drawn:
            return
        self._drawn, resized, self._room = drawn, size != self._room, size
        super().redraw()
        if revision and self.rows and (subject != self._subject or (resized and finding)):
            self._subject, row = subject, self._first_row_of_note
            top = 0 if row < size.height - 2 else row - size.height // 3
            self.call_after_refresh(self.scroll_to, y=top, animate=False)

    def draw(self, width: int, height: int) -> list[Content]:
        self._first_row_of_note = 0
        revision = self.view.revision
        if not revision:
            self._subject = None
            return self._arriving(width, height)
        source, failure = revision.revision.source, revision.failure
        lines = self._lines(revision) if source else []
        placed = failure is not None and any(line.number == (failure.line or 0) for line in lines)
        rows = []
        if failure and not placed:
            rows = [*wrapped(str(failure), width, BAD, lead=styled("✗ ", BAD)), BLANK]
        if revision.call and (self.mode == "reply" or not source):
            return rows + reply_rows(revision.call.text, width)
        rows += _explanation(revision, width, height)
        faults = {failure.line: failure.message} if failure and failure.line else {}
        finding = self.view.finding
        figures = _figures(blame(revision, finding))
        blocks = listing(lines, width, faults, marks(self.view.findings, finding), figures)
        sought = [*(finding.finding.lines if finding else ()), *faults][:1]
        for line, block in zip(lines, blocks, strict=True):
            changed_first = line.change != " " and not self._first_row_of_note
            if line.number in sought or changed_first:
                self._first_row_of_note = len(rows)
            rows += block
        return rows

    def _lines(self, revision: RevisionState) -> list[Line]:
        source, previous = revision.revision.source, self.view.previous
        if self.mode == "diff" and previous:
            return compared(previous.revision.source, source)
        return numbered(source)

    def _arriving(self, width: int, height: int) -> list[Content]:
        call = self.view.writing or next(iter(self.view.open_calls), None)
        if not (call and call.text.strip()):
            note = "Waiting for the designer…" if self.view.going else "No reward was written."
            return [styled(note, MUTED)]
        rows = reply_rows(call.text, width)
        # Turned by half pages: scrolling by lines would resend the whole pane for each one.
        page = max(1, height // 2)
        return rows[max(0, (len(rows) - height + page - 1) // page * page) :]


def _figures(blamed: Blame | None) -> dict[int, Content]:
    if not blamed:
        return {}
    figures = {line: figure for line, amount in blamed.pay.items() if (figure := paid(amount))}
    return dict.fromkeys(blamed.never_ran, styled("never", f"italic {WARN}")) | figures


def _explanation(revision: RevisionState, width: int, height: int) -> list[Content]:
    """Cut short to leave most of the pane to the code."""
    text = explanation(revision.call.text, revision.revision.source) if revision.call else ""
    if rated := revision.rated:
        text = f"{rated.idea} (rated {rated.rating:.2g})"
    if not (text := ": ".join(filter(None, (approach(revision.revision.approach), text)))):
        return []
    rows, limit = wrapped(text, width - 4, MUTED), max(1, height // 4)
    if len(rows) > limit:
        rows = [*rows[: limit - 1], rows[limit - 1] + styled(" …", MUTED)]
    return [styled("▎ ", FAINT) + row for row in rows] + ([BLANK] if limit > 2 else [])

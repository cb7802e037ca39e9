"""The episode viewer's panes: the world, one step's values, the lines that ran, and the total."""

import re
from dataclasses import replace
from itertools import zip_longest

from textual.content import Content

from rewardlab.engine.diagnosis.trace import Trace, TraceStep
from rewardlab.tui.drawing.chart import Series, bounds, chart, x_axis
from rewardlab.tui.drawing.grid import SMALL, colour_key, fits, grid_rows, legend
from rewardlab.tui.drawing.source import Mark, listing, numbered
from rewardlab.tui.drawing.text import (
    BLANK,
    amount,
    dotted,
    flowed,
    heading,
    paid,
    precise,
    spread,
    styled,
    wrapped,
)
from rewardlab.tui.moment import Moment
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import BAD, CURRENT, FAINT, MUTED, WARN

ROOMY_HEIGHT = 16
PAY_WIDTH = 8
"""Fixed, so that the code stays put from step to step."""
TWO_COLUMNS = 36
"""Below this width, `state` and `info` are stacked."""
MOST_POINTS = 400
_LONG_FLOAT = re.compile(r"-?\b\d+\.\d{5,}(?:e[-+]\d+)?")
_RAN = Mark("▌", CURRENT)
_PAID = Mark("▶", CURRENT, "on $primary 14%")


class World(Pane[Moment]):
    _cropped = False

    def titles(self) -> tuple[Content, Content]:
        tape = self.view.tape
        title = styled(f"Level {tape.trace.script.level}" if tape else "Level")
        return title, dotted("follows the agent" if tape and self._cropped else "")

    def draw(self, width: int, height: int) -> list[Content]:
        tape, scene = self.view.tape, self.view.scene
        if not (tape and scene):
            return wrapped(self.view.notice, width, MUTED)
        grids = tape.trace.grids
        key = flowed(legend(grids), width, " " if height < ROOMY_HEIGHT else "   ")
        if height >= ROOMY_HEIGHT:
            key = [BLANK, *key, *flowed(colour_key(grids), width, "   ")]
        grid, room = grids[scene.grid], max(1, height - len(key))
        self._cropped = not fits(grid, SMALL, width, room)
        visited = {(earlier.x, earlier.y) for earlier in tape.scenes[: self.view.at] if earlier}
        rows = grid_rows(grid, scene, visited, width, room)
        rows += [row.pad_left(max(0, width - row.cell_length) // 2) for row in key]
        return [BLANK] * ((height - len(rows)) // 2) + rows


class Values(Pane[Moment], can_focus=True):
    def titles(self) -> tuple[Content, Content]:
        tape, step = self.view.tape, self.view.step
        action = styled(_action_name(tape.trace, step), CURRENT) if tape and step else ""
        return dotted(styled("Step"), action), dotted("• changed")

    def draw(self, width: int, height: int) -> list[Content]:
        tape, step, before = self.view.tape, self.view.step, self.view.step_before
        if not tape:
            return []
        if not step:
            return wrapped("The start. The reward is first called after an action.", width, MUTED)
        shaped = styled("failed", BAD) if step.shaped is None else paid(step.shaped)
        figures = [
            _figure("task", paid(step.reward)),
            _figure("shaped", shaped),
            _figure("total", styled(amount(tape.shaped_totals[self.view.at]))),
        ]
        info = _fields(_uncharted(step), _uncharted(before or step))
        state = _fields(step.state, before.state if before else {}) or [styled("  empty", MUTED)]
        rows = [*flowed(figures, width, " · "), *([BLANK] if height >= 12 else [])]
        if width < TWO_COLUMNS:
            return rows + _column("state", state, width) + _column("info", info, width)
        left = width * 11 // 20
        columns = _column("info", info, left), _column("state", state, width - left - 2)
        pairs = zip_longest(*columns, fillvalue=BLANK)
        return rows + [spread(one, BLANK, left + 2) + other for one, other in pairs]


class Executed(Pane[Moment], can_focus=True):
    """The whole source where it fits, else only the lines that ran."""

    _whole = True

    def titles(self) -> tuple[Content, Content]:
        name = f"Reward r{self.view.revision.id}{'' if self._whole else ' · the lines that ran'}"
        return styled(name), dotted("▌ ran", "▶ paid in this step")

    def draw(self, width: int, height: int) -> list[Content]:
        moment, step = self.view, self.view.step
        failure = moment.tape.trace.failure if moment.tape and moment.at_end else None
        failures = {failure.line: failure.message} if failure and failure.line else {}
        figures = {n: paid(pay) for n, pay in step.pay.items() if paid(pay)} if step else {}
        marks = dict.fromkeys(step.lines if step else (), _RAN) | dict.fromkeys(figures, _PAID)
        lines = [
            line
            if not step or line.number in marks or line.number in failures
            else replace(line, code=styled(line.code.plain, "$foreground 42%"))
            for line in numbered(moment.revision.source)
        ]
        blocks = listing(lines, width, failures, marks, figures, PAY_WIDTH)
        self._whole = not marks or sum(map(len, blocks)) <= height
        largest = max(figures, key=lambda line: abs(step.pay[line])) if step and figures else None
        sought = next(iter(failures), largest)
        rows: list[Content] = []
        if failure and not any(line.number in failures for line in lines):
            rows = wrapped(str(failure), width, BAD, lead=styled("✗ ", BAD))
        for line, block in zip(lines, blocks, strict=True):
            if line.number == sought:
                self.reveal(len(rows), len(rows) + len(block) - 1)
            if self._whole or line.number in marks or line.number in failures:
                rows += block
        return rows


class Totals(Pane[Moment]):
    def titles(self) -> tuple[Content, Content]:
        return styled("Running total"), dotted(styled("━ shaped", CURRENT), "┄ task")

    def draw(self, width: int, height: int) -> list[Content]:
        tape = self.view.tape
        if not (tape and tape.length):
            return []
        steps = [*range(0, tape.length, 1 + tape.length // MOST_POINTS), tape.length]
        shaped = [(step, tape.shaped_totals[step]) for step in steps]
        series = [
            Series("", MUTED, [(step, tape.task_totals[step]) for step in steps], dashed=True),
            Series("", FAINT, shaped),
            Series("", CURRENT, [point for point in shaped if point[0] <= self.view.at]),
        ]
        plot = chart(series, width, max(1, height - 2), tape.length, bounds(series, 1.0))
        return plot + x_axis(width, tape.length, "steps")


def _action_name(trace: Trace, step: TraceStep) -> str:
    """Nothing for an array, whose entries have charts."""
    if not isinstance(step.action, int):
        return ""
    named = 0 <= step.action < len(trace.actions)
    return trace.actions[step.action] if named else f"action {step.action}"


def _uncharted(step: TraceStep) -> dict[str, str]:
    charted = {name.split('"')[1] for name in step.signals if name.startswith('info["')}
    return {key: value for key, value in step.info.items() if key not in charted}


def _column(name: str, fields: list[Content], width: int) -> list[Content]:
    return [heading(name, width), *(row for field in fields for row in _folded(field, width))]


def _rounded(value: str) -> str:
    """A repr with its floats shortened. A string is left as it is."""
    if value.startswith(("'", '"')):
        return value
    value = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", value)
    return _LONG_FLOAT.sub(lambda match: precise(float(match[0])), value)


def _figure(name: str, value: Content) -> Content:
    return styled(f"{name} ", MUTED) + (value or styled("0")).stylize("bold")


def _fields(now: dict[str, str], before: dict[str, str]) -> list[Content]:
    rows = []
    for key, value in (now | {key: "removed" for key in before if key not in now}).items():
        label = key.strip("'")  # A state's keys come as reprs.
        changed = before.get(key) != value
        name = styled(f"{'•' if changed else ' '} {label} ", WARN if changed else MUTED)
        rows.append(name + styled(_rounded(value), f"bold {WARN}" if changed else ""))
    return rows


def _folded(field: Content, width: int) -> list[Content]:
    if field.cell_length <= width:
        return [field]
    first, *rest = field[2:].wrap(max(4, width - 3)) or [BLANK]
    return [field[:2] + first, *(row.pad_left(3) for row in rest)]

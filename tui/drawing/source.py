"""Reward source as rows: highlighted, numbered, and compared with an earlier revision."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from pygments.lexers.python import PythonLexer
from pygments.token import Token, _TokenType
from textual.content import Content

from rewardlab.engine.text import plain
from rewardlab.tui.drawing.text import BLANK, styled, wrapped
from rewardlab.tui.theme import BAD, FAINT, GOOD, MUTED

SYNTAX = {
    Token.Comment: f"italic {MUTED}",
    Token.Keyword: "$text-accent",
    Token.Keyword.Constant: "$text-warning",
    Token.Name.Builtin: "$text-secondary",
    Token.Name.Function: "$text-primary",
    Token.Number: "$text-warning",
    Token.Operator.Word: "$text-accent",
    Token.String: "$text-success",
}
_LINE_NUMBER = "$foreground 42%"


@dataclass(frozen=True)
class Line:
    number: int | None
    """None for a line that only the earlier revision has."""
    code: Content
    change: str = " "


@dataclass(frozen=True)
class Mark:
    """Stands between a line's number and its code."""

    glyph: str
    style: str
    tint: str = ""


_FAILED = Mark("▶", BAD, "on $error 12%")
_CHANGES = {
    "+": Mark("+", GOOD, "on $success 12%"),
    "-": Mark("-", BAD, "on $error 12%"),
    " ": Mark(" ", ""),
}


@lru_cache(maxsize=16)
def highlighted(source: str) -> tuple[Content, ...]:
    lines: list[list[tuple[str, str]]] = [[]]
    lexer = PythonLexer(stripnl=False)
    for token, text in lexer.get_tokens(plain(source).expandtabs(4).rstrip()):
        for index, piece in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if piece:
                lines[-1].append((piece, _style_of(token)))
    return tuple(Content.assemble(*pieces) for pieces in lines[:-1])


def numbered(source: str) -> list[Line]:
    return [Line(number, code) for number, code in enumerate(highlighted(source), start=1)]


def compared(before: str, after: str) -> list[Line]:
    """Every line of `after`, with those that it removed from `before` in their places."""
    old, new = highlighted(before), highlighted(after)
    matcher = SequenceMatcher(None, [c.plain for c in old], [c.plain for c in new], autojunk=False)
    lines = []
    for kind, old_start, old_end, start, end in matcher.get_opcodes():
        if kind != "equal":
            lines += [Line(None, code, "-") for code in old[old_start:old_end]]
        lines += [
            Line(at + 1, new[at], " " if kind == "equal" else "+") for at in range(start, end)
        ]
    return lines


def listing(
    lines: list[Line],
    width: int,
    failures: Mapping[int, str],
    marks: Mapping[int, Mark] | None = None,
    figures: Mapping[int, Content] | None = None,
    figure_width: int = 0,
) -> list[list[Content]]:
    """The rows of each line. A failed line is marked, and its message follows it.

    `figures` get a column of their own, at least `figure_width` wide.
    """
    marks, figures = marks or {}, figures or {}
    digits = max(2, len(str(max((line.number or 0 for line in lines), default=0))))
    column = max([figure_width, *(figure.cell_length for figure in figures.values())])
    column += bool(column)
    # In a diff, a line can be both changed and marked.
    both = bool(marks) and any(line.change != " " for line in lines)
    margin = digits + column + both + 3
    blocks = []
    for line in lines:
        number, change = line.number or 0, _CHANGES[line.change]
        failure = failures.get(number)
        mark = _FAILED if failure else marks.get(number, _CHANGES[" "] if both else change)
        figure = figures.get(number, BLANK)
        gutter = Content.assemble(
            (str(line.number or "").rjust(digits), _LINE_NUMBER),
            figure.pad_left(column - figure.cell_length),
            (f" {mark.glyph}", mark.style),
            (f"{change.glyph} " if both else " ", change.style),
        )
        first, *rest = _folded(line.code, width - margin)
        rows = [gutter + first, *(styled("↪".rjust(digits).ljust(margin), FAINT) + r for r in rest)]
        if tint := mark.tint or change.tint:
            rows = [row.truncate(width, pad=True).stylize_before(tint) for row in rows]
        if failure:
            rows += wrapped(failure, width, BAD, lead=styled("╰ ".rjust(margin), BAD))
        blocks.append(rows)
    return blocks


def _folded(code: Content, width: int) -> list[Content]:
    """Broken at spaces where possible, with the later rows indented under the first."""
    if code.cell_length <= width:
        return [code]
    indent = min(len(code.plain) - len(code.plain.lstrip()), width // 2)
    hang = min(8, width // 8)  # Deeper than a block, so that it is not taken for one.
    first, *rest = code[indent:].wrap(max(4, width - indent - hang)) or [BLANK]
    return [first.pad_left(indent), *(row.pad_left(indent + hang) for row in rest)]


def _style_of(token: _TokenType) -> str:
    return next((SYNTAX[kind] for kind in reversed(token.split()) if kind in SYNTAX), "")

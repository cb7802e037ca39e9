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
_CHANGES = {"+": (GOOD, "on $success 12%"), "-": (BAD, "on $error 12%")}


@dataclass(frozen=True)
class Line:
    number: int | None
    """None for a line that only the earlier revision has."""
    code: Content
    change: str = " "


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


def listing(lines: list[Line], width: int, faults: Mapping[int, str]) -> list[list[Content]]:
    """The rows of each line. A faulty line is marked, and its message follows it."""
    digits = max(2, len(str(len(lines))))
    margin = digits + 3
    blocks = []
    for line in lines:
        fault = faults.get(line.number or 0)
        mark_style, tint = _CHANGES.get("-" if fault else line.change, ("", ""))
        gutter = styled(str(line.number or "").rjust(digits), _LINE_NUMBER)
        gutter += styled(f" {'▶' if fault else line.change} ", mark_style)
        first, *rest = _folded(line.code, width - margin)
        rows = [gutter + first, *(styled("↪".rjust(digits).ljust(margin), FAINT) + r for r in rest)]
        if tint:
            rows = [row.truncate(width, pad=True).stylize_before(tint) for row in rows]
        if fault:
            rows += wrapped(fault, width, BAD, lead=styled("╰ ".rjust(margin), BAD))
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

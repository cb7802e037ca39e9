"""Splits a model's reply into its pieces of code, fenced or not."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

DEFINITION = re.compile(r"^([ \t]*)(?:async +)?def +reward_fn\b|^reward_fn *=", re.MULTILINE)

_REASONING = re.compile(r"^[ \t]*<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.M | re.S)
# Some chat templates write the opening tag themselves, so the reply holds only the closing one.
_REASONING_END = re.compile(r"^</think>|</think>$", re.MULTILINE)
_FENCE = re.compile(r"([^`~]*+)(`{3,}+|~{3,}+)[ \t]*+([\w+-]*+)([^`~]*)")
_CONTINUATION = re.compile(r"[ \t)\]}]|(?:else|elif|except|finally)\b")
_HEADER = re.compile(r"(?:async +)?def +\w+ *\(|def +reward_fn\b|@[\w.]+(?:\(|$)")


@dataclass(frozen=True)
class Block:
    source: str
    lead_in: str
    """The last line of prose before it."""


def without_reasoning(text: str) -> str:
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    return _REASONING_END.split(_REASONING.sub("", text))[-1]


def code_blocks(text: str) -> list[Block]:
    """The code outside the model's reasoning, in order."""
    blocks, lead_in = [], ""
    for language, lines in _sections(without_reasoning(text).split("\n")):
        if language in ("diff", "patch"):
            continue
        for is_code, run in _unfenced(lines) if language is None else [(True, _dedent(lines))]:
            source = "\n".join(run).rstrip().lstrip("\n")
            if source and is_code:
                blocks.append(Block(source + "\n", lead_in))
                lead_in = ""
            elif source:
                lead_in = source.rpartition("\n")[2]
    return blocks


def parse(source: str) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        # The parser meets deep nesting with the last two, and null bytes with ValueError.
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def _sections(lines: list[str]) -> Iterator[tuple[str | None, list[str]]]:
    """Each fence's language and lines, and with no language the lines between fences."""
    language: str | None = None
    section: list[str] = []
    opening, depth, in_string = "", 0, False
    for line in lines:
        fence = _FENCE.fullmatch(line)
        before, marks, label, after = fence.groups() if fence else ("", "", "", "")
        if language is None:
            in_string ^= _toggles_string(line)
            is_inline = before.strip() and after.strip()
            is_fence = bool(marks) and not is_inline and not (in_string and before.isspace())
        elif before.strip():
            is_fence = marks.startswith(opening) and not label + after and "#" not in before
        else:
            # A deeper fence belongs to a docstring.
            is_fence = marks.startswith(opening) and len(before) < depth + 4
        if not is_fence:
            section.append(line)
            continue
        yield language, [*section, before]
        section = []
        if language is None or (label and not after.strip()):
            language, opening, depth = label.lower(), marks, len(_margin(before))
        else:
            language = None
    # Prose may follow the code in a fence that was never closed.
    yield None, section


def _unfenced(lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
    """Runs of code and of prose, told apart by whether each statement parses."""
    definition = DEFINITION.search("\n".join(lines))
    margin = (definition and definition[1]) or ""
    run: list[str] = []
    for comments, statement in _statements([line.removeprefix(margin) for line in lines]):
        if _is_code(statement):
            run += comments + statement
        else:
            yield True, run
            yield False, comments + statement
            run = []
    yield True, run


def _statements(lines: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each unindented line with all that continues it, after the comments and gaps above it."""
    above: list[str] = []
    statement: list[str] = []
    pending: list[str] = []
    in_string = False
    for line in lines:
        if not in_string and (not line.strip() or line.startswith("#")):
            pending.append(line)
            continue
        if statement and (in_string or _CONTINUATION.match(line)):
            statement += [*pending, line]
        else:
            if statement:
                yield above, statement
            above, statement = pending, [line]
        pending = []
        in_string ^= _toggles_string(line)
    yield above, statement
    yield pending, []


def _is_code(statement: list[str]) -> bool:
    if statement and _HEADER.match(statement[0]):
        return True
    match parse("\n".join(statement)):
        case ast.Module(body=[ast.Expr(value=ast.Call() | ast.Constant(value=str())), *_]):
            return True
        # "Done" and "Note: untested" are valid Python.
        case None | ast.Module(body=[] | [ast.Expr() | ast.AnnAssign(value=None)]):
            return False
    return True


def _toggles_string(line: str) -> bool:
    return line.count('"""') % 2 == 1


def _dedent(lines: list[str]) -> list[str]:
    code = (line for line in lines if line.strip() and not line.lstrip().startswith("#"))
    margin = _margin(next(code, ""))
    return [line.removeprefix(margin) for line in lines]


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]

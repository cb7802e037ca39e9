"""A designer's reply as rows, whole or still arriving."""

import re
from itertools import groupby

from textual.content import Content

from rewardlab.tui.drawing.source import listing, numbered
from rewardlab.tui.drawing.text import BLANK, wrapped

_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*$\n?", re.MULTILINE)
_REASONING = re.compile(r"<(think|thinking)>.*?</\1>", re.DOTALL)


def reply_rows(reply: str, width: int) -> list[Content]:
    """Prose wrapped, and whatever is fenced highlighted."""
    rows: list[Content] = []
    for index, part in enumerate(_FENCE.split(reply)):
        if not part.strip():
            continue
        if index % 2:
            rows += [row for block in listing(numbered(part), width, {}) for row in block]
        else:
            rows += wrapped(part.strip(), width)
        rows.append(BLANK)
    return rows[:-1]


def approach(text: str) -> str:
    """A run of one verb keeps only the first: "add key, door, delete ball"."""
    steps = (step.partition(" ") for step in text.split(", "))
    runs = groupby(steps, key=lambda step: step[0])
    return ", ".join(f"{verb} {', '.join(s[2] for s in run)}".strip() for verb, run in runs)


def explanation(reply: str, source: str) -> str:
    """What the reply says besides its code and its reasoning."""
    code = {line.strip() for line in source.split("\n")} | {""}
    prose = "\n".join(_FENCE.split(_REASONING.sub("", reply))[::2])
    return "\n".join(line.rstrip() for line in prose.split("\n") if line.strip() not in code)

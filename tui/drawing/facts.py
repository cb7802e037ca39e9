"""Labelled facts as rows."""

from collections.abc import Mapping

from textual.content import Content

from rewardlab.tui.drawing.text import styled, wrapped
from rewardlab.tui.theme import MUTED

NARROWEST_TEXT = 26


def fact_rows(facts: Mapping[str, str], width: int, style: str = MUTED) -> list[Content]:
    """Those that aren't empty, each beside its label or, where that is too tight, under it."""
    given = {label: text for label, text in facts.items() if text}
    margin = max(map(len, given), default=0) + 2
    rows = []
    for label, text in given.items():
        if width - margin >= NARROWEST_TEXT:
            rows += wrapped(text, width, lead=styled(label.ljust(margin), style))
        else:
            rows += [styled(label, style), *wrapped(text, width, lead=styled("  "))]
    return rows

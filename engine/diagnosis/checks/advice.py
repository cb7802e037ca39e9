"""What the interface checks share: making a finding, and suggesting the nearest real name."""

import difflib
from collections.abc import Iterable
from typing import Any

from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.source import Located, lines_of
from rewardlab.engine.text import words


def misuse(
    places: Iterable[Located | int | None],
    message: str,
    fix: str = "",
    *,
    fault: bool = True,
    **more: Any,
) -> Finding:
    return Finding(
        kind="api_misuse",
        severity="fault" if fault else "note",
        lines=lines_of(places),
        message=message,
        fix=fix,
        **more,
    )


def nearest(wrong: str, options: Iterable[str]) -> str | None:
    def likeness(option: str) -> float:
        return len(words(wrong) & words(option)) + _similarity(wrong, option)

    best = max(sorted(filter(None, options)), key=likeness, default=None)
    return best if best and likeness(best) > 0.55 else None


def is_surely_meant(wrong: str, real: str) -> bool:
    """A misspelling or a shortening, as opposed to another thing with a similar name."""
    return _similarity(wrong, real) > 0.75 or words(wrong) <= words(real)


def _similarity(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one.lower(), other.lower()).ratio()

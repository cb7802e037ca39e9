"""Text that is fit to show."""

import re

# C0 and C1 controls except tab and newline, bidirectional overrides, and lone surrogates.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """Replace each control character with U+FFFD, so that it shows but has no effect."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def words(text: str) -> set[str]:
    return set(re.findall("[a-z]+", text.lower()))


def figure(value: float) -> str:
    """Three significant figures, or a whole number where that has more."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"

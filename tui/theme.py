"""The two themes, and the styles that rows are drawn in.

Styles name theme variables, so Textual's own themes work too.
"""

from textual.theme import Theme

MUTED = "$foreground 62%"
FAINT = "$foreground 28%"
HEADING = "bold $foreground 62%"
CURRENT = "$text-primary"
GOOD = "$text-success"
WARN = "$text-warning"
BAD = "$text-error"
EARLIER = ("$text-accent", "$text-warning", "$text-secondary", "$text-error")
"""The curves of other revisions, in turn."""


def _theme(name: str, *, dark: bool, paper: str, panel: str, ink: str, **hues: str) -> Theme:
    return Theme(
        name=name,
        dark=dark,
        background=paper,
        surface=panel,
        panel=panel,
        foreground=ink,
        primary=hues["primary"],
        secondary=hues["secondary"],
        accent=hues["accent"],
        success=hues["success"],
        warning=hues["warning"],
        error=hues["error"],
        variables={
            **{f"text-{role}": colour for role, colour in hues.items()},
            "footer-key-foreground": hues["primary"],
            "footer-background": paper,
            "block-cursor-background": f"{hues['primary']} 25%",
            "block-cursor-foreground": ink,
            "block-cursor-text-style": "none",
            "block-cursor-blurred-background": f"{hues['primary']} 10%",
        },
    )


DARK = _theme(
    "rewardlab-dark",
    dark=True,
    paper="#12151c",
    panel="#1d222d",
    ink="#d7dce6",
    primary="#6cb6ff",
    secondary="#5fd0c5",
    accent="#c9a0ff",
    success="#7fd58a",
    warning="#f0bf6a",
    error="#ff8088",
)
LIGHT = _theme(
    "rewardlab-light",
    dark=False,
    paper="#fbfaf7",
    panel="#ecebe6",
    ink="#1b2029",
    primary="#0b62c4",
    secondary="#08757a",
    accent="#7d3fc9",
    success="#1c7a35",
    warning="#9a5b00",
    error="#c2263a",
)

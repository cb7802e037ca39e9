"""Copying through the terminal (OSC 52), which works over SSH."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from textual.app import App

from rewardlab.sessions.state import Call
from rewardlab.tui.screens.dialogs import Choice


@dataclass(frozen=True)
class Copyable:
    key: str
    name: str
    text: str | None
    """One with no text isn't offered."""


def parts_of(call: Call | None) -> list[Copyable]:
    prompt = call.prompt if call else None
    return [
        Copyable("p", "the prompt", f"{prompt.system}\n\n{prompt.user}" if prompt else None),
        Copyable("r", "the reply", call.text if call else None),
    ]


def offer_to_copy(app: App[Any], things: Iterable[Copyable]) -> None:
    offered = {thing.key: thing for thing in things if thing.text}

    def chosen(key: str | None) -> None:
        if key:
            app.copy_to_clipboard(offered[key].text or "")
            # A terminal that ignores the request doesn't say so.
            app.notify(f"Sent {offered[key].name} to your terminal's clipboard.", timeout=3)

    names = {key: thing.name[0].upper() + thing.name[1:] for key, thing in offered.items()}
    app.push_screen(Choice("Copy", names), chosen)

"""Follows a session: in the TUI, or headless with progress on stderr."""

import contextlib
import sys
from typing import TYPE_CHECKING

import typer

from rewardlab.cli.results import print_outcome
from rewardlab.engine.errors import UsageError
from rewardlab.sessions.control import admit, start_runner
from rewardlab.sessions.store import Session

if TYPE_CHECKING:
    from rewardlab.sessions.comparison import Side


def check_interface(headless: bool) -> None:
    if not headless:
        _need_terminal("Add --headless to run without one.")


def conduct(session: Session, headless: bool, as_json: bool, trusted: bool = False) -> None:
    """Take a new or interrupted session onward."""
    unfinished = session.load(live=False).status() != "finished"
    if unfinished or trusted:
        admit(session, trusted)
    if not headless:
        if unfinished and not session.runner_alive():
            start_runner(session)
        open_live(session, as_json)
        return
    if unfinished:
        from rewardlab.sessions.runner import run_headless

        with contextlib.suppress(KeyboardInterrupt):  # The outcome says how to go on.
            run_headless(session)
    if print_outcome(session, as_json) != "finished":
        raise typer.Exit(1)


def open_live(session: Session, as_json: bool) -> None:
    _need_terminal(f"For plain text: rewardlab show {session.id}")
    from rewardlab.tui.app import watch

    session = watch(session)  # The user may have moved on to a fork.
    if print_outcome(session, as_json) == "failed":
        raise typer.Exit(1)


def open_replay(session: Session, speed: float) -> None:
    _need_terminal(f"For plain text: rewardlab show {session.id}")
    from rewardlab.tui.app import replay

    replay(session, speed)


def open_comparison(first: "Side", second: "Side") -> tuple["Side", "Side"]:
    """Both sides as they stand afterwards."""
    from rewardlab.tui.app import compare

    compare(first, second)
    return first.reloaded(), second.reloaded()


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def open_home() -> None:
    _need_terminal("For the commands: rewardlab --help")
    from rewardlab.tui.app import home

    home()


def _need_terminal(remedy: str) -> None:
    if not has_terminal():
        raise UsageError(f"This screen needs a terminal. {remedy}")

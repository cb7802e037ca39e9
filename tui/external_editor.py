"""Hands the terminal to the user's own editor."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from textual.app import App, SuspendNotSupported

from rewardlab.engine.errors import UsageError


def edit_externally(app: App[None], source: str, name: str) -> tuple[str, int]:
    """The text as the editor left it, and the editor's exit code."""
    command = _command()
    with tempfile.TemporaryDirectory(prefix="rewardlab-") as folder:
        path = Path(folder) / name
        path.write_text(source, encoding="utf-8")
        try:
            with app.suspend():
                outcome = _run([*command, str(path)])
            if isinstance(outcome, OSError):
                raise outcome
            return path.read_text(encoding="utf-8", errors="replace"), outcome
        except (OSError, SuspendNotSupported) as error:
            raise UsageError(f"Can't edit with {command[0]}: {error}") from error


def _command() -> list[str]:
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        command = shlex.split(setting)
    except ValueError:
        command = []
    if not command or not shutil.which(command[0]):
        raise UsageError(f"No editor {setting!r}. Set $VISUAL or $EDITOR, or press e to edit here.")
    return command


def _run(command: list[str]) -> int | OSError:
    """Returns its error: one that is raised through `suspend` leaves the terminal wrecked."""
    # Ctrl-C reaches this process too, and is meant for the editor.
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(command)
    except OSError as error:
        return error
    finally:
        signal.signal(signal.SIGINT, handler)

"""How viewers reach the runner: one small file per command.

Files work across hosts that share a home folder, and need no connection that could drop.
"""

import os
import time
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, RootModel

from rewardlab.engine.events import Decision
from rewardlab.engine.files import write_atomically
from rewardlab.engine.frozen import Frozen


class Decide(Frozen):
    """Ignored unless that revision's review is open."""

    type: Literal["decide"] = "decide"
    decision: Decision


class Dismiss(Frozen):
    """Set a finding aside, or bring it back."""

    type: Literal["dismiss"] = "dismiss"
    check: str
    index: int
    dismissed: bool = True


class SwitchAuto(Frozen):
    type: Literal["switch_auto"] = "switch_auto"
    on: bool


class StopRun(Frozen):
    """End a training run now, and keep what it has learned."""

    type: Literal["stop_run"] = "stop_run"
    key: str


class StopSession(Frozen):
    type: Literal["stop_session"] = "stop_session"


Command = Decide | Dismiss | SwitchAuto | StopRun | StopSession


class _Envelope(RootModel[Annotated[Command, Field(discriminator="type")]]):
    pass


class Inbox:
    def __init__(self, session_folder: Path) -> None:
        self._folder = session_folder / "inbox"

    def put(self, command: Command) -> None:
        path = self._folder / f"{time.time_ns()}-{os.getpid()}.json"
        write_atomically(path, command.model_dump_json().encode())

    def take(self) -> list[Command]:
        commands = []
        for path in sorted(self._folder.glob("*.json")):
            content = path.read_bytes()
            path.unlink()
            commands.append(_Envelope.model_validate_json(content).root)
        return commands

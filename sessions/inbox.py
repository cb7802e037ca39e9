"""How viewers reach the runner: one small file per command.

Files work across hosts that share a home folder, and need no connection that could drop.
"""

import contextlib
import json
import os
import time
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, RootModel

from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.events import Decision
from rewardlab.engine.files import write_atomically
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.pool.modules import Steer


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


class ProbeSeeds(Frozen):
    """Probe a revision, or with None the control, on more seeds."""

    type: Literal["probe_seeds"] = "probe_seeds"
    revision: int | None
    count: int = Field(default=4, gt=0, le=100)


class KnockOut(Frozen):
    """Probe a revision without one of its modules."""

    type: Literal["knock_out"] = "knock_out"
    revision: int
    module: str


class SteerModule(Frozen):
    type: Literal["steer_module"] = "steer_module"
    steer: Steer


class StopSession(Frozen):
    type: Literal["stop_session"] = "stop_session"


Command = (
    Decide | Dismiss | SwitchAuto | StopRun | ProbeSeeds | KnockOut | SteerModule | StopSession
)


class _Envelope(RootModel[Annotated[Command, Field(discriminator="type")]]):
    pass


class Inbox:
    def __init__(self, session_folder: Path) -> None:
        self._folder = session_folder / "inbox"

    def put(self, command: Command) -> Path:
        """Returns its file, which is gone once a runner has taken it."""
        path = self._folder / f"{time.time_ns()}-{os.getpid()}.json"
        write_atomically(
            path, json.dumps(Redactor().hide_in(command.model_dump(mode="json"))).encode()
        )
        return path

    def take(self, only: tuple[type, ...] = (object,)) -> list[Command]:
        commands = []
        for path in sorted(self._folder.glob("[!.]*.json")):
            command = None
            with contextlib.suppress(ValueError):  # One that can't be read is dropped.
                command = _Envelope.model_validate_json(path.read_bytes()).root
            if command is None or isinstance(command, only):
                path.unlink()
                commands += [command] if command else []
        return commands

"""Traces on disk. They are too bulky for the log, so an event names their file."""

import gzip
import zlib
from pathlib import Path

from pydantic import RootModel

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.trace import Trace
from rewardlab.engine.files import write_atomically
from rewardlab.sessions.log import DamagedSession
from rewardlab.sessions.store import Session

MAX_BYTES = 256 * 2**20


class _Traces(RootModel[list[Trace]]):
    pass


def save_traces(session: Session, key: str, traces: list[Trace]) -> str:
    """Returns the file's name."""
    name = f"episodes-{key}.json.gz"
    content = _Traces(traces).model_dump_json().encode()
    write_atomically(session.folder / name, gzip.compress(content, compresslevel=3))
    return name


def load_traces(session: Session, name: str) -> dict[Script, Trace]:
    path = session.folder / Path(name).name
    try:
        with gzip.open(path) as file:
            traces = _Traces.model_validate_json(file.read(MAX_BYTES)).root
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise DamagedSession(path, error) from error
    return {trace.script: trace for trace in traces}

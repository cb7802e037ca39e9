"""Every session's summary, quickly: each is kept beside its log, until the log changes."""

import contextlib
import os
import zlib
from collections.abc import Iterator
from typing import Any

from rewardlab.engine.errors import UsageError
from rewardlab.engine.files import write_atomically
from rewardlab.engine.frozen import Frozen
from rewardlab.sessions.log import DamagedSession
from rewardlab.sessions.state import Status
from rewardlab.sessions.store import Session, all_sessions
from rewardlab.sessions.summary import Digest, digest_of, placed

_FILE = "summary.json"
_LAYOUT = 2
"""Raise it when the summary's fields or meaning change."""


class _Kept(Frozen):
    checksum: int
    with_runner: Status
    without_runner: Status
    digest: Digest


def summaries() -> Iterator[tuple[Session, dict[str, Any] | UsageError]]:
    """Newest first. A session that can't be read gives the reason, and hides no other."""
    return ((session, summary_or_reason(session)) for session in all_sessions())


def summary_or_reason(session: Session) -> dict[str, Any] | UsageError:
    try:
        return quick_summary(session)
    except UsageError as error:
        return error
    except FileNotFoundError:
        return DamagedSession(session.folder, "it has no log")
    except OSError as error:
        return UsageError(f"{session.folder} can't be read: {error.strerror}")
    except (AssertionError, ValueError, OverflowError):
        return DamagedSession(session.folder, "its events don't fit together")


def quick_summary(session: Session) -> dict[str, Any]:
    """As `session_summary`."""
    # Asked first: a runner that ends meanwhile must not look as if it died.
    alive = session.runner_alive()
    checksum, kept = _checksum(session), None
    with contextlib.suppress(OSError, ValueError):
        kept = _Kept.model_validate_json((session.folder / _FILE).read_bytes())
    if not kept or kept.checksum != checksum:
        state = session.load(live=False)
        kept = _Kept(
            checksum=checksum,
            with_runner=state.status(True),
            without_runner=state.status(False),
            digest=digest_of(state),
        )
        with contextlib.suppress(OSError):  # A read-only or full disk only makes it slower.
            content = kept.model_dump_json(exclude_unset=True).encode()
            write_atomically(session.folder / _FILE, content, durable=False)
    return placed(kept.digest, session, kept.with_runner if alive else kept.without_runner)


def _checksum(session: Session) -> int:
    # Without pathlib, which would take half the time of listing a thousand sessions.
    checksum, log = _LAYOUT, f"{session.folder}/log"
    for name in sorted(os.listdir(log)):  # noqa: PTH208
        if not name.startswith("."):
            with open(f"{log}/{name}", "rb", buffering=0) as segment:  # noqa: PTH123
                checksum = zlib.crc32(segment.read(), checksum)
    return checksum

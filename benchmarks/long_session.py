"""The commands and screens on a session of one revision, and on one of 500.

The long one is the short one's round, with its checks and its whole curve, 500 times over.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measuring import fresh_home, heading, rewardlab, row
from terminals import terminal

from rewardlab.engine import events as ev
from rewardlab.sessions.control import stop_runner
from rewardlab.sessions.log import LogWriter
from rewardlab.sessions.store import Session, all_sessions, create_session, find_session

REVISIONS = 500


def repeated(record: ev.Record, n: int) -> ev.Record:
    """A record of the first round, as round `n` would have it."""
    if isinstance(record, ev.RoundBegan):
        return record.but(key=f"round.{n}", number=n)
    call, _, rest = record.key.partition(".")
    record = record.but(key=f"{int(call) + 2 * n}.{rest}")
    match record:
        case ev.RevisionProposed(revision=first):
            source, parents = f"{first.source}# {n}\n", (n - 1,) * (n > 0)
            return record.but(revision=first.but(id=n, parents=parents, source=source))
        case ev.DecisionMade():
            return record.but(decision=record.decision.but(revision=n))
        case ev.RevisionChecked() | ev.TrainingStarted():
            return record.but(revision=n)
    return record


def lengthened(short: Session, revisions: int) -> Session:
    """It is interrupted after its last probe."""
    start, *records = short.reader().poll()
    once = [r for r in records if getattr(r, "key", "control") == "control"][:-1]
    each_round = [r for r in records if getattr(r, "key", "").startswith(("0.", "1.", "round."))]

    def fill(folder: Path, log: LogWriter) -> None:
        for file in (*short.folder.glob("policy-*"), *short.folder.glob("episodes-*")):
            shutil.copy(file, folder)
        log.append(*once, *(repeated(r, n) for n in range(revisions) for r in each_round))
        log.append(ev.SessionEnded(status="interrupted"))

    method = start.spec.method.but(rounds=revisions - 1)
    return create_session(start.spec.but(method=method), fill)


def timings(session: Session, last: int, home: Path) -> Iterator[tuple[str, float]]:
    commands = {
        "`sessions`, the first time": ("sessions",),
        "`sessions`": ("sessions",),
        "`show`": ("show", session.id),
        "`export`": ("export", session.id, "--revision", last, "--out", home / session.id),
        "`fork` at the last revision": ("fork", session.id, "--at", last),
    }
    for name, command in commands.items():
        yield name, rewardlab(*command)[1]
    with terminal("replay", session.id) as shown:
        yield "`replay`: first frame", shown.ready("leave")
        yield "`replay`: jump to the end", shown.until("Interrupted", "\x1b[F")
        yield "`replay`: one event back", shown.answer("\x1b[D")
    with terminal("attach", session.id) as shown:
        yield "`attach`: first frame", shown.ready("leave")
        yield "Another revision, median of 10", median(map(shown.answer, "[]" * 5 if last else "h"))
        yield "The list of candidates", shown.answer("v")
        yield "Moving in it, median of 10", median(map(shown.answer, "kj" * 5 if last else "z"))
    yield "`resume`, with a short full training", rewardlab("resume", session.id, "--headless")[1]


def main() -> None:
    with fresh_home() as home:
        command = ("run", "fourrooms", "--headless", "--model", "rules", "--rounds", 0)
        result, _ = rewardlab(*command, "--set", "full.amount=1", "--set", "evaluation_episodes=1")
        short = find_session(result["session"])
        try:
            columns = [
                dict(timings(lengthened(short, size), size - 1, home)) for size in (1, REVISIONS)
            ]
        finally:
            for session in filter(Session.runner_alive, all_sessions()):
                stop_runner(session)
    heading("Seconds", "1 revision", f"{REVISIONS} revisions")
    for name in columns[0]:
        row([name, *(f"{column[name]:.2f}" for column in columns)])


if __name__ == "__main__":
    main()

"""Picks the revision to export, and writes the files without harming any that are there."""

from pathlib import Path

from rewardlab.engine.errors import UsageError
from rewardlab.sessions.exporting.example import example_file
from rewardlab.sessions.exporting.plots import TITLES, plots
from rewardlab.sessions.exporting.privacy import holds_key
from rewardlab.sessions.exporting.report import SessionReport
from rewardlab.sessions.exporting.reward_file import reward_file
from rewardlab.sessions.results import ExportResult
from rewardlab.sessions.state import RevisionState, SessionState
from rewardlab.sessions.store import Session


def export_session(session: Session, out: Path, revision: int | None, force: bool) -> ExportResult:
    state = session.load()
    exported = _pick(session, state, revision)
    assert state.task
    code = {
        "reward.py": reward_file(exported.revision.source, state.spec.task, state.task),
        "train_sb3.py": example_file(state.spec, state.task),
    }
    if name := next((name for name, text in code.items() if holds_key(text)), None):
        raise UsageError(  # Hiding it would change what the code does.
            f"{name} would hold a key from one of your environment variables, so nothing was "
            "written. If that value is no secret, unset the variable and export again."
        )
    pictures = plots(state, exported.revision.id)
    titles = {f"{field}.png": TITLES[field] for field in pictures}
    report = SessionReport(session, state, state.task).markdown(exported, titles)
    files = {name: text.encode() for name, text in (code | {"report.md": report}).items()}
    files |= zip(titles, pictures.values(), strict=True)
    _write({out / name: content for name, content in files.items()}, out, force)
    return ExportResult(session.id, exported.revision.id, tuple(out / name for name in files))


def _pick(session: Session, state: SessionState, number: int | None) -> RevisionState:
    usable = [each.revision.id for each in state.revisions if not each.failure]
    if not usable or not state.task:
        raise UsageError(f"Session {session.id} has no working reward to export.")
    choice = f"Name one with --revision: {', '.join(map(str, usable))}."
    if number is None:
        if not state.chosen or state.chosen.revision is None:
            status = state.status(session.runner_alive())
            raise UsageError(f"Session {session.id} has chosen no reward ({status}). {choice}")
        number = state.chosen.revision
    if not 0 <= number < len(state.revisions):
        raise UsageError(f"Session {session.id} has no revision {number}. {choice}")
    if failure := state.revisions[number].failure:
        raise UsageError(f"r{number} failed ({failure}), so it can't be exported. {choice}")
    return state.revisions[number]


def _write(files: dict[Path, bytes], out: Path, force: bool) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file. --out takes a folder.")
    changed = [path for path in files if not path.is_file() or path.read_bytes() != files[path]]
    taken = [path for path in changed if path.exists() or path.is_symlink()]
    if folder := next(filter(Path.is_dir, taken), None):
        raise UsageError(f"{folder} is a folder. Move it, or choose another --out.")
    if taken and not force:
        raise UsageError(
            f"{out} already has a different {', '.join(path.name for path in taken)}. Nothing was "
            "written. Choose another --out, or overwrite with --force."
        )
    out.mkdir(parents=True, exist_ok=True)
    for path in changed:
        path.unlink(missing_ok=True)  # A link is replaced, and what it leads to is left alone.
        path.write_bytes(files[path])

"""A new session that shares another's past, up to one of its revisions."""

import shutil
from pathlib import Path
from typing import Any

from rewardlab.engine import events as ev
from rewardlab.engine.designers.choose import resolve_model
from rewardlab.engine.errors import UsageError
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.strategies.catalog import sized
from rewardlab.sessions.launch import checked_spec
from rewardlab.sessions.log import LogWriter
from rewardlab.sessions.state import SessionState
from rewardlab.sessions.store import Session, create_session
from rewardlab.sessions.trust import is_trusted, refuse_unless_harmless

# These tell of a runner or of a request to it, not of the search.
_LEFT_BEHIND = (
    *(ev.SessionStarted, ev.SessionResumed, ev.SessionEnded, ev.RunnerLeft),
    *(ev.AutoSwitched, ev.GrantsChanged, ev.CapReached, ev.SeedsRequested),
    *(ev.KnockoutRequested, ev.SteerRejected, ev.ServerChanged),
)


def fork_session(
    session: Session,
    at: int,
    *,
    model: str | None = None,
    base_url: str | None = None,
    rounds: int | None = None,
    caps: dict[str, int | None] | None = None,
    auto: bool = False,
    trusted: bool = False,
) -> Session:
    """The fork stands at the review of revision `at`, with no runner. The original is untouched.

    `rounds` are those that may follow that revision. Its caps count only what it spends itself.
    """
    records = session.reader().poll()
    state = session.fold(records)
    if not 0 <= at < len(state.revisions):
        last = len(state.revisions) - 1
        has = f"Its revisions are 0 to {last}." if last >= 0 else "It has none yet."
        raise UsageError(f"Session {session.id} has no revision {at}. {has}")
    past = _up_to(records, state, at)
    spec = _respecified(state, past, model, base_url, rounds, caps or {}, auto)
    if not (trusted or is_trusted(session.id, state.spec)):
        # What the user has just named is their own choice.
        theirs = spec.but(model="rules", base_url=None) if model else spec
        refuse_unless_harmless(session.id, theirs)

    def fill(folder: Path, log: LogWriter) -> None:
        for record in past:
            _copy_files(record, session.folder, folder)
        log.append(*past, ev.Forked(session=session.id, revision=at), ev.RunnerLeft())

    return create_session(spec, fill)


def _up_to(records: list[ev.Record], state: SessionState, at: int) -> list[ev.Record]:
    """All before the revision's review, and the control, which runs alongside."""
    proposals = (n for n, each in enumerate(records) if isinstance(each, ev.RevisionProposed))
    end = list(proposals)[at]
    shared = {each.key for each in (state.revisions[at].check, state.control) if each}
    later = (ev.RevisionChecked, ev.TrainingStarted, ev.PointReached, ev.TrainingFinished)
    past = [
        *records[: end + 1],
        *(each for each in records[end + 1 :] if isinstance(each, later) and each.key in shared),
    ]
    # A run or a call that hadn't ended is started afresh, if the fork needs it.
    ended = {each.key for each in past if isinstance(each, ev.TrainingFinished)}
    answered = {each.key for each in past if isinstance(each, ev.ReplyReceived)}
    return [
        each
        for each in past
        if not isinstance(each, _LEFT_BEHIND)
        if not isinstance(each, ev.TrainingStarted | ev.PointReached) or each.key in ended
        if not isinstance(each, ev.PromptSent | ev.TextStreamed) or each.key in answered
    ]


def _respecified(
    state: SessionState,
    past: list[ev.Record],
    model: str | None,
    base_url: str | None,
    rounds: int | None,
    caps: dict[str, int | None],
    auto: bool,
) -> SessionSpec:
    spec = state.spec
    fields: dict[str, Any] = spec.model_dump() | {"auto": auto}
    if model or base_url:
        model = model or spec.model
        same_provider = model.partition(":")[0] == spec.model.partition(":")[0]
        base_url = base_url or (spec.base_url if same_provider else None)
        fields |= {"model": resolve_model(model, spec.preset, base_url), "base_url": base_url}
    usual, _ = sized(spec.strategy, spec.preset, None, spec.method.candidates, caps.get("probes"))
    begun = sum(isinstance(each, ev.RoundBegan) for each in past)
    fields["method"]["rounds"] = max(begun - 1, 0) + (usual["rounds"] if rounds is None else rounds)
    fields["caps"] |= {name: cap for name, cap in caps.items() if cap is not None}
    return checked_spec(fields)


def _copy_files(event: ev.Record, source: Path, target: Path) -> None:
    names = []
    if isinstance(event, ev.RevisionChecked) and event.traces:
        names = [Path(event.traces).name]
    elif isinstance(event, ev.TrainingFinished) and event.training.policy:
        policy = Path(Path(event.training.policy).name)
        names = [policy.name, f"{policy.stem}.json"]
    for name in names:
        is_bulk = name.startswith(("policy-", "episodes-"))
        if is_bulk and (source / name).is_file() and not (source / name).is_symlink():
            shutil.copyfile(source / name, target / name)

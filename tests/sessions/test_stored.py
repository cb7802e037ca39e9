"""Sessions as users have stored them. A change of format adds a folder here, and edits none."""

from pathlib import Path

from rewardlab.engine.events import CapReached
from rewardlab.sessions.store import Session
from rewardlab.sessions.summary import session_summary
from rewardlab.sessions.traces import load_traces


def test_a_format_1_session_opens_whole():
    session = Session(Path(__file__).parent / "stored/format-1")
    state = session.load()
    summary = session_summary(session, state)
    assert (summary["status"], summary["revisions"], summary["faults"]) == ("finished", 3, 0)
    assert all(run.curve[-1] == run.result.last for run in state.runs.values())
    assert [fault.kind for fault in state.revisions[0].check.report.faults] == [
        "api_misuse",
        "farmable",
    ]
    for check in state.checks.values():
        assert list(load_traces(session, check.traces)) == check.report.scripts


def test_a_cap_that_was_stored_only_in_words_has_its_unit():
    assert CapReached.model_validate({"cap": "9,000 training steps"}).unit == "training steps"

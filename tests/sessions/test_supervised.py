"""A real detached runner, steered through its inbox."""

import time

import psutil
import pytest

from rewardlab.engine.events import Decision
from rewardlab.sessions.control import start_runner, stop_runner
from rewardlab.sessions.inbox import Decide, Dismiss, StopRun, SwitchAuto
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.store import create_session
from tests.model_server import ModelServer
from tests.rewards import UNSHAPED, fenced, reward


def until(session, condition):
    for _ in range(2400):
        if condition(state := session.load()):
            return state
        assert session.runner_alive() or condition(session.load()), session.load().ended
        time.sleep(0.05)
    pytest.fail("The session never got there.")


def decide(session, revision, action, text=""):
    until(session, lambda state: state.open_reviews == [revision])
    session.send(Decide(decision=Decision(revision=revision, action=action, text=text)))


@pytest.fixture
def start():
    sessions = []

    def start(**choices):
        sessions.append(create_session(make_spec("lavagap", **choices)))
        start_runner(sessions[-1])
        return sessions[-1]

    yield start
    for session in sessions:
        stop_runner(session)


def test_re_prompt_edit_accept_stop_and_auto(start):
    with ModelServer(fenced(UNSHAPED)) as server:
        session = start(model="openai:any", base_url=server.url, rounds=1, probe_steps=10**9)
        decide(session, 0, "re-prompt", "mind the [lava]")
        decide(session, 1, "edit", reward("return info['nope'], state"))
        state = until(session, lambda state: state.rejected_edits)
        assert str(state.rejected_edits[0].failure) == "line 2: KeyError: 'nope'"
        assert len(state.revisions) == 2

        never_solves = reward("return -reward, state")
        decide(session, 1, "edit", never_solves)
        decide(session, 2, "accept")
        state = until(session, lambda state: any(run.curve for run in state.revisions[2].runs))
        session.send(StopRun(key=state.revisions[2].runs[0].key))
        until(session, lambda state: state.open_reviews == [3])
        session.send(SwitchAuto(on=True))
        state = until(session, lambda state: state.ended)

    assert state.ended.status == "finished"
    decisions = [(each.decision.by, each.decision.decision.action) for each in state.revisions]
    assert decisions == [
        ("person", "re-prompt"),
        ("person", "edit"),
        ("person", "accept"),
        ("auto", "accept"),
    ]
    assert [each.revision.parents for each in state.revisions] == [(), (0,), (1,), (2,)]
    assert state.revisions[2].runs[0].result.ended == "stopped"
    assert state.final.revision == 3
    assert ["mind the [lava]" in each.prompt for each in server.requests] == [False, True, True]
    assert "return -reward" in server.requests[2].prompt


def test_a_killed_session_resumes_without_repeating_a_call_or_a_probe(start):
    with ModelServer(fenced(UNSHAPED)) as server:
        session = start(model="openai:any", base_url=server.url, rounds=1, probe_steps=4096)
        decide(session, 0, "accept")
        before = until(session, lambda state: state.open_reviews == [1])
        [runner] = [p for p in psutil.Process().children() if str(session.folder) in p.cmdline()]
        family = [runner, *runner.children(recursive=True)]
        runner.kill()
        _, left = psutil.wait_procs(family, timeout=2)
        assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []
        assert session.load().status(session.runner_alive()) == "interrupted"

        start_runner(session)
        decide(session, 1, "accept")
        after = until(session, lambda state: state.ended)
    assert after.ended.status == "finished"
    assert len(server.requests) == 2
    assert after.revisions[0].runs[0] == before.revisions[0].runs[0]


def test_stop_leaves_a_session_interrupted(start):
    session = start(model="rules")
    until(session, lambda state: state.open_reviews)
    stop_runner(session)
    assert session.load().ended.status == "interrupted"


def test_a_dismissed_finding_stays_dismissed_and_holds_nothing_back(start):
    suicidal = reward("return reward - 0.2, state")
    session = start(model="rules", reward=suicidal, probe_steps=10**9)
    state = until(session, lambda state: state.open_reviews)
    check = state.revisions[0].check
    assert check.report.faults
    session.send(Dismiss(check=check.key, index=0))
    decide(session, 0, "edit", "# The same, a line lower.\n" + suicidal)
    until(session, lambda state: state.open_reviews == [1])
    session.send(SwitchAuto(on=True))
    edited = until(session, lambda state: state.revisions[1].decision).revisions[1]
    assert (edited.check.dismissed, edited.decision.decision.action) == ({0}, "accept")

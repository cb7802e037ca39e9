"""Idle runners, outages, caps, forks and more seeds, on real sessions."""

import errno
import time

import psutil
import pytest

from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.events import Decision, TrainingFinished
from rewardlab.sessions.comparison import Side, compare
from rewardlab.sessions.control import probe_more_seeds, revive, start_runner, stop_runner
from rewardlab.sessions.forks import fork_session
from rewardlab.sessions.inbox import Decide
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.log import LogWriter
from rewardlab.sessions.runner import run_headless
from rewardlab.sessions.store import create_session
from tests.cli.command import rewardlab
from tests.model_server import Answer, ModelServer, Status
from tests.own.writing import write_environment
from tests.rewards import UNSHAPED, fenced, reward
from tests.sessions.killing import wait_until
from tests.sessions.test_supervised import until

UPDATE = 4096
BRIEF = {"probe_steps": UPDATE, "max_training_steps": 6 * UPDATE, "auto": True}


def headless(session):
    run_headless(session, progress=False)
    return session.load()


def asking(server, **choices):
    choices = {"model": "openai:any", "base_url": server.url, **BRIEF, **choices}
    return create_session(make_spec("lavagap", **choices))


def test_an_unwatched_runner_leaves_and_is_revived_but_a_stopped_one_is_not():
    session = create_session(make_spec("lavagap", probe_steps=UPDATE, idle_minutes=0.002))
    try:
        with session.watch():
            start_runner(session)
            until(session, lambda state: state.open_reviews and state.control.result)
            time.sleep(0.5)
            assert session.runner_alive()
        wait_until(lambda: not session.runner_alive(), "the runner to leave")
        assert session.load().status(runner_alive=False) == "waiting"

        session.send(Decide(decision=Decision(revision=0, action="accept")))
        with session.watch():
            assert revive(session, session.load())
            until(session, lambda state: state.revisions[0].decision)
            psutil.Process(session.runner()[1]).terminate()  # As at logout.
            wait_until(lambda: not session.runner_alive(), "the runner to end")
            assert revive(session, session.load())
    finally:
        stop_runner(session)
    assert not revive(session, session.load())


def test_it_resumes_after_unusable_replies_an_outage_and_a_full_disk(monkeypatch):
    script = [*["No code."] * 4, Status(401), fenced(UNSHAPED)]
    with ModelServer(*script) as server:
        session = asking(server, rounds=0)
        assert "No revision could be trained" in headless(session).ended.cause
        assert "401" in headless(session).ended.cause

        append, full = LogWriter.append, []

        def append_until_full(writer, event):
            if full or (isinstance(event, TrainingFinished) and event.key != "control"):
                full.append(event)
                raise OSError(errno.ENOSPC, "No space left on device")
            append(writer, event)

        with monkeypatch.context() as patch:
            patch.setattr(LogWriter, "append", append_until_full)
            with pytest.raises(RewardlabError, match=r"No space left.*rewardlab resume"):
                headless(session)
        with (session.folder / "live.jsonl").open("ab") as live:
            live.write(b'\0\0\0\n{"after": 3, "rec')
        assert headless(session).status() == "finished"
        assert headless(fork_session(session, 4, rounds=0)).status() == "finished"
    assert len(server.requests) == 6


def test_a_cap_on_calls_ends_the_search_and_a_fork_goes_on_with_another_model():
    replies = [fenced(reward(f"return reward - {cost}, state")) for cost in (0, 0.001, 0.002)]
    with ModelServer(*replies) as server:
        session = asking(server, max_calls=2)
        state = headless(session)
    assert (state.status(), state.caps_reached) == ("finished", ["2 model calls"])
    assert len(server.requests) == 2
    assert state.training_steps == 6 * UPDATE
    assert state.final.last.steps == 3 * UPDATE

    before = session.reader().poll()
    with ModelServer(replies[2]) as other:
        fork = fork_session(session, 1, model="openai:other", base_url=other.url, rounds=1)
        assert fork.load().status(runner_alive=False) == "waiting"
        forked = headless(fork)
    assert (forked.status(), forked.model_calls, len(other.requests)) == ("finished", 1, 1)
    assert [each.revision for each in forked.revisions[:2]] == [r.revision for r in state.revisions]
    assert forked.revisions[2].revision.parents == (1,)
    assert (forked.control, forked.probe_of(0)) == (state.control, state.probe_of(0))
    assert "Revision 0" in other.requests[0].prompt
    assert session.reader().poll() == before

    # Seeds can be added to a session that has finished, and leave its result alone.
    fork = fork_session(session, 0, model="rules", rounds=0, caps={"steps": 99 * UPDATE})
    finished = headless(fork)
    for revision in (0, None):
        probe_more_seeds(fork, revision, count=2)
    wait_until(lambda: not fork.runner_alive(), "the seeds")
    state = fork.load()
    assert (state.status(), state.final) == ("finished", finished.final)
    result = compare(Side(fork, state, 0), Side(fork, state, None))
    # That reward is the task's own, so each seed must repeat the control's run on it.
    assert sorted(result.scores[0]) == sorted(result.scores[1])
    assert len(set(result.scores[0])) == 3
    assert result.verdict == "can't tell yet"


def test_a_cap_on_tokens_limits_the_reply_and_then_the_calls():
    with ModelServer(Answer(" ".join(map(str, range(12_000))))) as server:
        state = headless(asking(server, max_tokens=4000))
    assert len(server.requests) == 1
    assert server.requests[0].body["max_completion_tokens"] < 4000
    assert 2000 < state.metered_tokens <= 4000
    assert "cap of 4,000 tokens" in state.ended.cause


def test_a_denial_is_lifted_on_resume_and_runs_on_edited_code_are_not_compared(tmp_path):
    step = "if self.seed > 999: open('../log', 'w').close()"
    parts = {"step": step, "reset": "self.seed = seed"}
    file = write_environment(tmp_path / "env", **parts)
    spec = make_spec(str(file), rounds=0, checker="off", **BRIEF | {"max_training_steps": 99_999})
    spec = spec.model_copy(
        update={"method": spec.method.model_copy(update={"full": spec.method.probe})}
    )
    session = create_session(spec)
    ended = headless(session).ended
    assert ended.not_granted
    grant = ended.cause.splitlines()[-1]
    write_environment(tmp_path / "env", **parts, settings=f"[allow]\n{grant}")
    rewardlab("resume", session.id, "--headless", "--grants", file)
    assert "can't tell yet" in rewardlab("compare", "last:r0", "last:control").stdout

    write_environment(tmp_path / "env", "reward = 1.0")
    done = rewardlab("compare", "last:r0", "last:control", "--seeds", 2, status=2)
    assert "code changed between them" in done.stderr

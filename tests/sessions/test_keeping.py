"""Settings, names, listings, and sessions that came from elsewhere."""

import shutil

import pytest

from rewardlab.engine.designers.prompting import prompt_for
from rewardlab.engine.errors import UsageError
from rewardlab.engine.events import Decision, SessionEnded
from rewardlab.sessions import listing
from rewardlab.sessions.control import admit, revive, start_runner
from rewardlab.sessions.inbox import Decide
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.settings import load_settings, settings_file
from rewardlab.sessions.store import Session, all_sessions, create_session, find_session
from tests.cli.command import result, rewardlab
from tests.designers.examples import KEY, REQUEST
from tests.model_server import ModelServer, Status


def configure(text):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(text, "utf-8-sig", newline="\r\n")


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    configure('rounds = 1\nmax_calls = 1\npreset = "paper"')
    monkeypatch.setenv("REWARDLAB_ROUNDS", "2")
    monkeypatch.setenv("REWARDLAB_MAX_CALLS", "2")
    spec = make_spec("lavagap", max_calls=3, rounds=None)
    assert (spec.preset, spec.method.rounds, spec.caps.calls) == ("paper", 2, 3)
    assert result(rewardlab("config", "--json"))["settings"]["rounds"] == {
        "value": 2,
        "from": "REWARDLAB_ROUNDS",
    }
    monkeypatch.setenv("REWARDLAB_ROUNDS", "many")
    with pytest.raises(UsageError, match="REWARDLAB_ROUNDS: rounds"):
        load_settings()


def test_one_providers_server_is_not_used_for_another():
    configure('model = "openai:a"\nbase_url = "http://localhost:1/v1"')
    assert load_settings(model="openai:b").base_url == "http://localhost:1/v1"
    assert load_settings(model="anthropic:b").base_url is None
    assert make_spec("lavagap", model="rules").base_url is None


def test_a_template_is_replaced_and_a_broken_one_is_named():
    rewardlab("config", "--prompt", "principles")
    own = settings_file().with_name("prompts") / "principles.md"
    assert "Build on the task's reward" in own.read_text()
    own.write_text("Be kind to {{ task.name }}.\n")
    text = prompt_for(REQUEST, make_spec("lavagap").prompts).user
    assert "Be kind to DoorKey-8x8." in text and "Build on" not in text
    own.with_name("system.md").write_text("\n{{ absent }}")
    with pytest.raises(UsageError, match=r"system.md, line 2.*absent"):
        prompt_for(REQUEST, str(own.parent) + "/")


def test_doctor_reports_a_model_that_refuses_and_shows_no_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer(Status(401)) as server:
        done = rewardlab(
            "doctor", "--model", "openai:a", "--base-url", server.url, "--json", status=1
        )
    states = {(each["topic"], each["state"]) for each in result(done)}
    assert {("model", "problem"), ("credentials", "ok"), ("tasks", "ok")} <= states
    assert ("tasks", "problem") not in states
    assert KEY not in done.stdout


def test_no_key_reaches_a_sessions_files(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(UsageError, match="reward holds one of your keys"):
        make_spec("lavagap", reward=f"# {KEY}")
    session = create_session(make_spec("lavagap"))
    session.send(Decide(decision=Decision(revision=0, action="re-prompt", text=KEY)))
    session.save_draft(0, KEY)
    Journal(session).record(SessionEnded(status="failed", cause=KEY))
    files = [path.read_text() for path in session.folder.rglob("*") if path.is_file()]
    assert sum("[hidden]" in text for text in files) == 3
    assert not any(KEY in text for text in files)


def test_a_copied_session_is_never_revived_and_runs_its_command_only_when_trusted(tmp_path):
    original = create_session(make_spec("lavagap", model=f"command:touch {tmp_path}/ran"))
    copy = Session(shutil.copytree(original.folder, original.folder.with_name("theirs")))
    assert not revive(copy, copy.load())
    with pytest.raises(UsageError, match=r"(?s)shell command: touch.*--trust"):
        start_runner(copy)
    assert not copy.runner_alive()

    (copy.folder / "live.jsonl").symlink_to(tmp_path / "precious")
    with pytest.raises(UsageError, match="is a link"):
        admit(copy, trusted=True)
    (copy.folder / "live.jsonl").unlink()
    admit(copy, trusted=True)
    admit(copy)


def test_the_listing_follows_the_log_and_names_what_it_cannot_read():
    newer, changing, gappy = (create_session(make_spec("lavagap")) for _ in range(3))
    assert {summary["status"] for _, summary in listing.summaries()} == {"interrupted"}
    Journal(changing).record(SessionEnded(status="failed", cause="No."))
    first = newer.folder / "log/000000.json"
    shutil.copy(first, gappy.folder / "log/000002.json")
    first.write_text(first.read_text().replace('"format": 1', '"format": 9'))
    found = dict(listing.summaries())
    assert found[changing]["cause"] == "No."
    assert "Upgrade rewardlab" in str(found[newer])
    assert "000001.json is missing" in str(found[gappy])


def test_rename_and_delete():
    session = create_session(make_spec("lavagap"))
    rewardlab("rename", "last", "lava\x1b[2J run")
    assert find_session("lava\ufffd[2J run") == session
    with session.lock(), pytest.raises(UsageError, match="is running"):
        session.delete()
    rewardlab("delete", "last", "--yes")
    assert all_sessions() == []
    assert list(session.folder.parent.iterdir()) == []

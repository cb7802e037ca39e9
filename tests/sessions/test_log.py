import json
import os

import pytest
from tinydb import TinyDB

from rewardlab.engine.errors import UsageError
from rewardlab.engine.events import AutoSwitched, PromptSent, SessionEnded, TextStreamed
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.log import SEGMENT_BYTES, LogWriter
from rewardlab.sessions.store import create_session, find_session


@pytest.fixture
def session():
    return create_session(make_spec("lavagap", model="rules"))


def test_a_reader_follows_events_and_live_records_in_order_across_segments(session):
    reader, writer = session.reader(), LogWriter(session.folder, 1)
    written, read = [], reader.poll()[1:]
    for number in range(40):
        written += [SessionEnded(status="failed", cause="x" * 9000), TextStreamed(key="", text="é")]
        writer.append(written[-2])
        writer.append(written[-1])
        if number % 13 == 0:
            read += reader.poll()
    assert read + reader.poll() == written
    sizes = [path.stat().st_size for path in session.folder.glob("log/*")]
    assert len(sizes) > 3
    assert max(sizes) < SEGMENT_BYTES + 10_000


def test_stock_tinydb_opens_the_log(session):
    with TinyDB(session.folder / "log/000000.json", access_mode="r") as database:
        [document] = database.table("events").all()
    assert (document["format"], document["event"]["type"]) == (1, "session_started")


def test_a_failed_write_leaves_the_log_as_it_was(session, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="No space"):
        LogWriter(session.folder, 1).append(AutoSwitched(on=True))
    assert len(session.reader().poll()) == 1
    assert len(list((session.folder / "log").iterdir())) == 1


def test_a_live_line_cut_short_by_a_crash_is_dropped(session):
    writer = LogWriter(session.folder, 1)
    writer.append(PromptSent(key="0", prompt=None))
    writer.append(TextStreamed(key="0", text="a"))
    with (session.folder / "live.jsonl").open("a") as file:
        file.write('{"after": 2, "rec')
    assert session.load().calls["0"].text == "a"
    LogWriter(session.folder, 2).append(TextStreamed(key="0", text="b"))
    assert session.load().calls["0"].text == "ab"


def test_a_newer_format_is_refused(session):
    path = session.folder / "log/000000.json"
    content = json.loads(path.read_text())
    content["events"]["1"]["format"] = 99
    path.write_text(json.dumps(content))
    with pytest.raises(UsageError, match="Upgrade rewardlab"):
        session.load()


def test_there_is_one_writer(session):
    assert not session.runner_alive()
    with session.lock():
        assert session.runner_alive()
        with pytest.raises(UsageError, match="is running"):
            session.lock()
    assert session.load().status(session.runner_alive()) == "interrupted"


def test_finding_a_session(session):
    assert find_session(session.id[-4:]) == find_session("last") == session
    with pytest.raises(UsageError, match="No session"):
        find_session("../elsewhere")

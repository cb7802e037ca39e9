import pytest

from tests.tui.evidence import FakeInspector
from tests.tui.script import Script


@pytest.fixture
def script():
    script = Script()
    yield script
    script.lock.close()


@pytest.fixture(autouse=True)
def inspector(monkeypatch):
    inspector = FakeInspector()
    monkeypatch.setattr("rewardlab.tui.inspection.open_inspector", inspector.open)
    return inspector


@pytest.fixture(autouse=True)
def no_terminal_settings(monkeypatch):
    for name in ("VISUAL", "EDITOR", "TEXTUAL_THEME", "COLORFGBG", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def runners(monkeypatch):
    """The locks of the runners that the app starts. They do nothing but hold them."""
    locks = []
    monkeypatch.setattr(
        "rewardlab.sessions.control.start_runner", lambda session: locks.append(session.lock())
    )
    yield locks
    for lock in locks:
        lock.close()

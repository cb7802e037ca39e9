import json

import pytest

from rewardlab.engine.designers import model
from tests.designers.examples import KEY


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(model, "RETRY_DELAYS", (0.0, 0.0))
    monkeypatch.setattr(model, "LONGEST_RETRY_DELAY", 0.01)


@pytest.fixture
def write_profile(tmp_path):
    """Logs in to Anthropic with a profile in the test's home folder, whose token is `KEY`."""

    def write(**settings):
        files = {
            "configs": {"authentication": {"type": "user_oauth"}, **settings},
            "credentials": {"type": "oauth_token", "access_token": KEY},
        }
        for name, content in files.items():
            folder = tmp_path / ".config/anthropic" / name
            folder.mkdir(mode=0o700, parents=True)
            (folder / "default.json").touch(mode=0o600)
            (folder / "default.json").write_text(json.dumps(content))

    return write

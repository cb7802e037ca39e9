import subprocess
import sys

import pytest

from rewardlab.engine.designers.choose import resolve_model
from rewardlab.engine.designers.endpoint import Variables, find_endpoint
from rewardlab.engine.errors import UsageError
from tests.designers.examples import KEY

OPENAI = Variables("OPENAI_BASE_URL", ("OPENAI_API_KEY",))


def test_the_default_follows_the_credentials_and_the_preset(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "")
    assert resolve_model(None, "fast", None) == "rules"
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    assert resolve_model(None, "fast", None) == "anthropic:claude-haiku-5-5"
    assert resolve_model(None, "paper", None) == "anthropic:claude-haiku-4-5-20251001"


def test_a_profile_counts_as_credentials_and_its_empty_folder_does_not(tmp_path, write_profile):
    (tmp_path / ".config/anthropic").mkdir(mode=0o700, parents=True)
    assert resolve_model(None, "fast", None) == "rules"
    write_profile()
    assert resolve_model(None, "fast", None).startswith("anthropic:")


def test_a_broken_profile_is_not_passed_over(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_PROFILE", "missing")
    with pytest.raises(UsageError, match="profile can't be used"):
        resolve_model(None, "fast", None)


def test_choosing_loads_no_sdk():
    program = (
        "import sys; from tests.designers.examples import designer;"
        "from rewardlab.engine.designers.choose import resolve_model;"
        "resolve_model(None, 'fast', None); designer('anthropic:a'); designer('openai:a');"
        "print({'anthropic', 'openai'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.parametrize("model", ["rules", "openai:qwen3:8b", "anthropic:a", "command:llm -m a"])
def test_a_model_that_is_asked_for_stays(model):
    assert resolve_model(model, "fast", None) == model


@pytest.mark.parametrize(
    ("model", "base_url", "cause"),
    [
        ("claude-haiku-5-5", None, "anthropic:NAME, openai:NAME, command:SHELL-COMMAND or rules"),
        ("", None, "--model must be"),
        ("command: ", None, "--model must be"),
        ("rules:x", None, "--model must be"),
        ("openai: gpt", None, "no spaces"),
        ("rules", "http://localhost", "calls none"),
        ("command:cat", "http://localhost", "calls none"),
        (None, "http://localhost", "Give --model"),
        ("openai:a", "", "an address such as"),
        ("openai:a", "localhost:8000", "an address such as"),
        ("openai:a", "http://localhost:port", "an address such as"),
        ("openai:a", "http://me:hunter2@localhost", "password"),
        ("openai:a", "http://localhost/v1?key=hunter2", "query"),
        (f"command:llm --key {KEY}", None, "holds one of your keys"),
    ],
)
def test_nonsense_is_refused_without_repeating_a_secret(model, base_url, cause, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(UsageError, match=cause) as caught:
        resolve_model(model, "fast", base_url)
    assert "hunter2" not in str(caught.value) and KEY not in str(caught.value)


def test_a_key_that_no_header_can_carry_is_refused(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-first\nsecond")
    with pytest.raises(UsageError, match="OPENAI_API_KEY holds a line break"):
        resolve_model("openai:a", "fast", None)


@pytest.mark.parametrize(
    ("url", "is_sent"),
    [
        ("https://gateway.example/v1", True),
        ("http://localhost:8000/v1", True),
        ("http://[::1]:8000", True),
        ("http://gateway.example/v1", False),
        ("http://127.0.0.1.example/v1", False),
    ],
)
def test_a_key_crosses_the_network_in_the_clear_only_on_request(url, is_sent, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n")
    assert find_endpoint(OPENAI, url).key == (KEY if is_sent else None)
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    assert find_endpoint(OPENAI, url).key == find_endpoint(OPENAI, None).key == KEY

"""What is set up on this machine, found by trying it."""

import asyncio
import os
import shutil
import tempfile
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal

from rewardlab.engine.designers.credentials import has_anthropic_credentials
from rewardlab.engine.designers.interface import Prompt
from rewardlab.engine.designers.model import PROVIDERS, ModelDesigner
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.files import home
from rewardlab.engine.inspector import open_inspector
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.engine.workers.kernel import available_layers
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.settings import load_settings, settings_file

TASKS = ("MiniGrid-LavaGapS5-v0", "Reacher-v4", "FetchReach-v4", "Hopper-v4")
LITTLE_SPACE = 500 * 2**20
REPLY_SECONDS = 60
_GREETING = Prompt(system="This is a test of the connection.", user="Say OK.", most_tokens=64)


@dataclass(frozen=True)
class Result:
    topic: str
    state: Literal["ok", "note", "problem"]
    detail: str


async def examine(model: str | None, base_url: str | None) -> AsyncIterator[Result]:
    yield _settings()
    yield _data_folder()
    for result in _credentials():
        yield result
    yield await _model(model, base_url)
    for layer, active in available_layers().items():
        detail = f"{layer} is {'active' if active else 'not available on this system'}"
        yield Result("sandbox", "ok" if active else "note", detail)
    async with open_inspector(simulator=False) as inspector:
        for name in TASKS:
            try:
                await inspector.describe(TaskSpec(env=name))
                yield Result("tasks", "ok", f"{name} runs")
            except RewardlabError as error:
                yield Result("tasks", "problem", f"{name}: {error}")


def _settings() -> Result:
    path = settings_file()
    try:
        templates = load_settings().templates
    except RewardlabError as error:
        return Result("settings", "problem", str(error))
    detail = str(path) if path.exists() else f"the defaults; there is no {path}"
    return Result("settings", "ok", detail + (f"; prompts from {templates}" if templates else ""))


def _data_folder() -> Result:
    try:
        home().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
    except OSError as error:
        return Result("data", "problem", f"{home()}: {error.strerror}. Set REWARDLAB_HOME.")
    free = shutil.disk_usage(home()).free
    detail = f"{home()}, with {free / 2**30:,.1f} GB free"
    return Result("data", "ok" if free > LITTLE_SPACE else "note", detail)


def _credentials() -> list[Result]:
    """By name only. No part of a key is shown."""
    results = []
    for name, provider in PROVIDERS.items():
        keys = provider.variables.keys if provider.variables else ()
        if found := next((key for key in keys if os.getenv(key, "").strip()), None):
            results.append(Result("credentials", "ok", f"{name}: {found} is set"))
        elif name == "anthropic" and (profile := _profile()):
            results.append(profile)
        elif keys:
            results.append(Result("credentials", "note", f"{name}: {keys[0]} is not set"))
    return results


def _profile() -> Result | None:
    try:
        found = has_anthropic_credentials()
    except RewardlabError as error:
        return Result("credentials", "problem", str(error))
    return Result("credentials", "ok", "anthropic: a profile on disk") if found else None


async def _model(model: str | None, base_url: str | None) -> Result:
    """Only a real call shows that the server, the key and the model's name all work."""
    try:
        spec = make_spec(TASKS[0], model=model, base_url=base_url)
        if spec.model == "rules":
            return Result("model", "note", "none: sessions use `rules`, a built-in program")
        started = time.monotonic()
        async with asyncio.timeout(REPLY_SECONDS):
            await ModelDesigner(spec).complete(_GREETING, lambda text: None, retry=False)
    except RewardlabError as error:
        return Result("model", "problem", str(error))
    except TimeoutError:
        return Result("model", "problem", f"{spec.model} didn't answer in {REPLY_SECONDS} s")
    return Result("model", "ok", f"{spec.model} answered in {time.monotonic() - started:.1f} s")

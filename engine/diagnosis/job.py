"""The light workers' jobs: describe a task, and validate, check or trace a reward. No torch."""

import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NoReturn

from rewardlab.engine.diagnosis.bank import Bank, Episode
from rewardlab.engine.diagnosis.checker import check, check_policy
from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.storage import cached_bank, load_bank
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.diagnosis.tracing.recorder import record
from rewardlab.engine.errors import UsageError
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.tasks.interface import Scenario, Task, load_task
from rewardlab.engine.tasks.job import LOADING_SECONDS
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.engine.workers.worker import Worker

Payload = dict[str, Any]


def warm_up() -> None:
    """Enough for a check, which reads its episodes from the bank."""
    sys.setrecursionlimit(5000)  # A long sum is a deep tree.


def warm_up_simulator() -> None:
    """For jobs that play new episodes too."""
    from rewardlab.engine.tasks.minigrid.playback import compile_kernel

    compile_kernel()
    warm_up()


def describe(payload: Payload, worker: Worker) -> Payload:
    return load_bank(_task(payload)).task.model_dump(mode="json")


def known_family(payload: Payload, worker: Worker) -> Payload:
    """A task with a bank has been tried out, and hasn't changed since."""
    bank = cached_bank(_task(payload))
    return {"family": bank and bank.task.family}


def validate(payload: Payload, worker: Worker) -> Payload:
    """Returns only if the reward ran through a few solutions, deaths and random walks."""
    with _patience() as heartbeat:
        bank = load_bank(_task(payload), heartbeat)
    worker.lock_down()
    player = Player(RewardProgram(payload["source"]), bank, worker.heartbeat)
    for kind in ("solution", "death", "walk"):
        for episode in bank.of_kind(kind)[:4]:
            player.pays(episode)
    return {}


def check_reward(payload: Payload, worker: Worker) -> Payload:
    episodes = []
    with _patience() as heartbeat:
        bank = load_bank(_task(payload), heartbeat)
        if scripts := [Script.model_validate(script) for script in payload["policy"]]:
            task = load_task(_task(payload))
            task.heartbeat = heartbeat
            episodes = bank.add(task, [Scenario("policy", _story(bank, s), s) for s in scripts])
    worker.lock_down()
    player = Player(RewardProgram(payload["source"]), bank, worker.heartbeat)
    gamma = payload["gamma"]
    report = check_policy(player, episodes, gamma) if episodes else check(player, gamma)
    return report.model_dump(mode="json")


def _story(bank: Bank, script: Script) -> str:
    story, names = f"the trained policy, {len(script.actions)} steps", bank.vocabulary.actions
    favourites = (action for action, _ in Counter(script.actions).most_common(2))
    named = [f'"{names[action]}"' for action in favourites if names and isinstance(action, int)]
    return f"{story} of mostly {' and '.join(named)}" if named else story


def trace(payload: Payload, worker: Worker) -> Payload:
    scripts = [Script.model_validate(script) for script in payload["scripts"]]
    with _patience() as heartbeat:
        bank = load_bank(_task(payload), heartbeat)

        @cache
        def task() -> Task:
            loaded = load_task(_task(payload))
            loaded.heartbeat = heartbeat
            return loaded

        def played(script: Script) -> Episode:
            calls = task().play(script)
            whole = (script.actions + script.repeat * len(calls))[: len(calls)]
            once = Script(level=script.level, actions=whole)
            return bank.add(task(), [Scenario("policy", "", once, calls)])[0]

        is_grid = bank.task.family == "MiniGrid"
        episodes = [(not is_grid and bank.recorded(s)) or played(s) for s in scripts]
        scenes = [task().scenes(script) if is_grid else ([], []) for script in scripts]
    worker.lock_down()
    source = payload["source"]
    player = None if source is None else Player(RewardProgram(source), bank, worker.heartbeat)
    traces = [record(bank, player, *each) for each in zip(episodes, scripts, scenes, strict=True)]
    return {"traces": [each.model_dump(mode="json") for each in traces]}


@contextmanager
def _patience() -> Iterator[Callable[[], None]]:
    """A heartbeat for playing the environment, which is done before the watchdog begins.

    That way the bank can be cached, and the reward's sandbox needs none of the task's grants.
    """

    def too_slow(*_: object) -> NoReturn:
        raise UsageError(
            f"The environment spent over {LOADING_SECONDS} s loading, or in one reset or step."
        )

    def heartbeat() -> None:
        signal.alarm(LOADING_SECONDS)

    signal.signal(signal.SIGALRM, too_slow)
    heartbeat()
    try:
        yield heartbeat
    finally:
        signal.alarm(0)


def _task(payload: Payload) -> TaskSpec:
    return TaskSpec.model_validate(payload["task"])

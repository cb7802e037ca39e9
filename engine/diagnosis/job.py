"""The light workers' jobs: describe a task, and validate, check or trace a reward. No torch."""

import gc
import sys
from collections import Counter
from typing import Any

from rewardlab.engine.diagnosis.bank import Bank, load_bank
from rewardlab.engine.diagnosis.checker import check, check_policy
from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.diagnosis.tracing.recorder import record
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.tasks.interface import Scenario, load_task
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.engine.workers.worker import Worker

Payload = dict[str, Any]


def warm_up() -> None:
    """Enough for a check, which reads its episodes from the bank."""
    sys.setrecursionlimit(5000)  # A long sum is a deep tree.
    gc.freeze()
    gc.set_threshold(20_000)


def warm_up_simulator() -> None:
    """For jobs that play new episodes too."""
    from rewardlab.engine.tasks.minigrid.playback import compile_kernel

    compile_kernel()
    warm_up()


def describe(payload: Payload, worker: Worker) -> Payload:
    return load_bank(_task(payload)).task.model_dump(mode="json")


def validate(payload: Payload, worker: Worker) -> Payload:
    """Returns only if the reward ran through a few solutions, deaths and random walks."""
    bank = load_bank(_task(payload))
    worker.lock_down()
    player = Player(RewardProgram(payload["source"]), bank, worker.heartbeat)
    for kind in ("solution", "death", "walk"):
        for episode in bank.of_kind(kind)[:4]:
            player.pays(episode)
    return {}


def check_reward(payload: Payload, worker: Worker) -> Payload:
    bank = load_bank(_task(payload))
    scripts = map(Script.model_validate, payload["policy"])
    played = [Scenario("policy", _story(bank, script), script) for script in scripts]
    episodes = bank.add(load_task(_task(payload)), played) if played else []
    worker.lock_down()
    player, gamma = (
        Player(RewardProgram(payload["source"]), bank, worker.heartbeat),
        payload["gamma"],
    )
    report = check_policy(player, episodes, gamma) if played else check(player, gamma)
    return report.model_dump(mode="json")


def _story(bank: Bank, script: Script) -> str:
    favourites = Counter(script.actions).most_common(2)
    names = " and ".join(f'"{bank.vocabulary.actions[action]}"' for action, _ in favourites)
    return f"the trained policy, {len(script.actions)} steps of mostly {names}"


def trace(payload: Payload, worker: Worker) -> Payload:
    bank, task = load_bank(_task(payload)), load_task(_task(payload))
    scripts = [Script.model_validate(script) for script in payload["scripts"]]
    episodes = bank.add(task, [Scenario("policy", "", script) for script in scripts])
    scenes = [task.scenes(script) for script in scripts]
    worker.lock_down()
    source = payload["source"]
    player = None if source is None else Player(RewardProgram(source), bank, worker.heartbeat)
    traces = [record(bank, player, *each) for each in zip(episodes, scripts, scenes, strict=True)]
    return {"traces": [each.model_dump(mode="json") for each in traces]}


def _task(payload: Payload) -> TaskSpec:
    return TaskSpec.model_validate(payload["task"])

"""The search strategies: every way to run each, MLREF's result, and what a second worker gains."""

import argparse
import os
import signal
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from statistics import fmean

from measuring import fresh_home, heading, rewardlab, row

from rewardlab.engine.events import Decision, TrainingFinished, TrainingStarted
from rewardlab.engine.strategies.catalog import STRATEGIES
from rewardlab.sessions.control import start_runner
from rewardlab.sessions.inbox import Decide
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.store import create_session, find_session

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.cli.command import COMMAND
from tests.model_server import ModelServer
from tests.sessions.killing import wait_until
from tests.strategies.scripted_model import ScriptedModel

TINY = {"probe.amount": 4096, "full.amount": 4096, "evaluation_episodes": 2}


def killed_and_resumed(strategy: str, task: str, supervised: bool, **designer: str) -> bool:
    """The runner is killed once a candidate has begun to train."""
    wide = {} if STRATEGIES[strategy].one_at_a_time else {"candidates": 2}
    spec = make_spec(task, strategy=strategy, max_probes=4, method=TINY, **wide, **designer)
    session = create_session(spec)

    def go(condition):
        if supervised:
            start_runner(session)
        else:
            command = [COMMAND, "resume", session.id, "--headless"]
            subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        answered = set()

        def arrived():
            state = session.load(live=False)
            for revision in {*state.open_reviews} - answered if supervised else ():
                answered.add(revision)
                session.send(Decide(decision=Decision(revision=revision, action="accept")))
            return (state.ended or condition(state)) and state

        return wait_until(arrived, "the session")

    if go(lambda state: any(each.runs for each in state.revisions)).ended:
        return False
    os.kill(session.runner()[1], signal.SIGKILL)
    wait_until(lambda: not session.runner_alive(), "the lock")
    state = go(lambda state: False)
    events = session.reader(live=False).poll()
    paid = Counter((e.type, e.key) for e in events if e.type.endswith(("_finished", "_received")))
    deciders = {each.decision.by for each in state.revisions}
    as_asked = deciders == {"person" if supervised else "auto"}
    return state.status() == "finished" and max(paid.values()) == 1 and as_asked


def matrix() -> bool:
    heading("Strategy", "Sessions", "Finished after a kill, with nothing paid for twice")
    all_held = True
    with ModelServer(ScriptedModel()) as server:
        designers = ({"model": "rules"}, {"model": "openai:scripted", "base_url": server.url})
        for strategy in STRATEGIES:
            cases = product(("doorkey-5x5", "hopper"), (False, True), designers)
            held = [killed_and_resumed(strategy, task, mode, **each) for task, mode, each in cases]
            row([strategy, len(held), sum(held)])
            all_held &= all(held)
    return all_held


def solve() -> bool:
    heading("Strategy", "Success", "Worst seed", "Probes", "Seconds, longest")
    command = (
        "run",
        "blockedunlockpickup",
        "--headless",
        "--model",
        "rules",
        "--strategy",
        "mlref",
    )
    results, seconds = zip(*(rewardlab(*command, "--seed", n) for n in (42, 123, 456)), strict=True)
    success, probes = ([each[name] for each in results] for name in ("success_rate", "probes"))
    row(
        [
            "mlref",
            f"{fmean(success):.1%}",
            f"{min(success):.1%}",
            fmean(probes),
            f"{max(seconds):.0f}",
        ]
    )
    return min(success) >= 0.9 and max(seconds) <= 600


def probes_a_minute(workers: int, cores: int) -> float:
    """From the first run's start to the last probe's end. The control counts as one."""
    everywhere = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(everywhere)[:cores])
    try:
        result, _ = rewardlab(
            *("run", "blockedunlockpickup", "--headless", "--model", "rules"),
            *("--strategy", "best-of-n", "--candidates", 11, "--workers", workers),
            *("--set", "probe.stop_at_success=null", "--set", "full.amount=4096"),
        )
    finally:
        os.sched_setaffinity(0, everywhere)
    events = find_session(result["session"]).reader(live=False).poll()
    began = next(each.time for each in events if isinstance(each, TrainingStarted))
    ends = [e.time for e in events if isinstance(e, TrainingFinished) and "full" not in e.key]
    return 60 * len(ends) / (max(ends) - began)


def scaling() -> bool:
    heading("Workers", "Cores", "Probes a minute")
    rewardlab("train", "none", "--task", "blockedunlockpickup", "--steps", 1)  # Fills the caches.
    rates = {}
    for shape in ((1, 1), (1, 2), (2, 2)):
        rates[shape] = probes_a_minute(*shape)
        row([*shape, f"{rates[shape]:.2f}"])
    return rates[2, 2] >= 1.8 * max(rates[1, 1], rates[1, 2])


def main() -> None:
    parts = {"matrix": matrix, "solve": solve, "scaling": scaling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    wanted = parser.parse_args().parts
    with fresh_home():
        missed = [name for name in wanted if not parts[name]()]
    if missed:
        sys.exit(f"Below target: {', '.join(missed)}")


if __name__ == "__main__":
    main()

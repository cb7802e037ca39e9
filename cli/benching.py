"""What `bench` prints."""

import json
import shlex
from dataclasses import asdict
from pathlib import Path

from rewardlab.cli.printing import say, table
from rewardlab.sessions.experiments import benching
from rewardlab.sessions.experiments.costs import Cost
from rewardlab.sessions.experiments.planning import Choices
from rewardlab.sessions.experiments.suite import find_suite, read_suite, shipped_suites


def print_suites(as_json: bool) -> None:
    titles = {name: read_suite(find_suite(name)).title for name in shipped_suites()}
    if as_json:
        say(json.dumps([{"name": name, "title": title} for name, title in titles.items()]))
    else:
        say("\n".join(f"{name:18}{title}" for name, title in titles.items()))


def print_costs(suite: str, choices: Choices, as_json: bool) -> None:
    costs = benching.dry_run(suite, choices)
    total = sum(costs.values(), Cost())
    if as_json:
        say(json.dumps(asdict(total) | {"conditions": {k: asdict(v) for k, v in costs.items()}}))
        return
    rows = [
        [name, *(f"{figure:,}" for figure in asdict(cost).values())]
        for name, cost in (*costs.items(), ("In all", total))
    ]
    table(["Condition", "Cells", "Steps, at most", "Model calls, at most"], rows)
    if total.model_calls:
        say("Each retry or repair is one more call.")


def run_suite(
    suite: str, choices: Choices, out: Path, jobs: int | None, cluster: str | None, as_json: bool
) -> bool:
    """Whether no cell failed."""
    tally = benching.bench(suite, choices, out, jobs, cluster)
    if as_json:
        say(json.dumps(tally._asdict() | {"out": str(out.absolute())}))
    else:
        say(f"{tally.finished:,} cells finished, {tally.failed:,} failed ({tally.reused:,} reused)")
        say(f"See the results with: rewardlab report {shlex.quote(str(out))}")
    return not tally.failed

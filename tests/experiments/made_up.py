"""Folders that look as if `bench` had written them."""

import math
from itertools import count

import numpy as np

from rewardlab.sessions.experiments.records import Cell, Manifest, Moment, Result, Run
from rewardlab.sessions.experiments.suite import Suite, find_suite, read_suite
from rewardlab.sessions.trained import Trained

PLAIN, DESIGNED = {"reward": "none"}, {"strategy": "diagnostic"}
FAILED = Result(status="failed", cause="No valid reward.")


def finished(score, has_success=True, any_step=None, training=None, **fields):
    training = score if training is None else training
    rates = (score, any_step or score, training) if has_success else (None, None, None)
    trained = Trained(rates[0], rates[1], score, rates[2], training, 1000, 100, 1.0, "policy.npz")
    return Result(status="finished", has_success=has_success, trained=trained, **fields)


def curve(*points):
    """From episodes and fitness, with ten steps to an episode."""
    return tuple(Moment(10 * episodes, episodes, fitness) for episodes, fitness in points)


def sample(mean, std, n):
    """With exactly this mean and sample deviation."""
    return (mean + std * (np.arange(n) - (n - 1) / 2) / math.sqrt(n * (n + 1) / 12)).tolist()


class MadeUp:
    def __init__(self, folder, suite=None, models=("rules",), changes=None, **fields):
        """`suite` names one that is shipped, or gives the conditions of a new one."""
        self.folder, self._run, self._numbers = folder, Run(folder), count()
        if isinstance(suite, str):
            made = read_suite(find_suite(suite)).but(**fields)
        else:
            made = Suite(tasks=("T",), conditions=suite or {"a": PLAIN, "b": DESIGNED}, **fields)
        self._manifest = Manifest(
            name=folder.name, suite=made, models=models, set=changes or {}, version="0"
        )
        (folder / "results").mkdir(parents=True)
        self._run.save_manifest(self._manifest)

    def add(self, condition, outcomes, task="T", **cell):
        """One cell for each: a score, a result, or None for one that is pending."""
        cells = []
        for seed, outcome in enumerate(outcomes):
            session = f"s{next(self._numbers)}"
            fields = {"seed": seed, "session": session} | cell
            cells.append(Cell(task=task, condition=condition, **fields))
            if outcome is not None:
                result = outcome if isinstance(outcome, Result) else finished(outcome)
                path = self.folder / "results" / f"{fields['session']}.json"
                path.write_text(result.model_dump_json())
        self._manifest = self._manifest.but(cells=(*self._manifest.cells, *cells))
        (self.folder / "run.json").write_text(self._manifest.model_dump_json())
        return self

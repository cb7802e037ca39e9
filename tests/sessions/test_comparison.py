from types import SimpleNamespace

import numpy as np
import pytest

from rewardlab.engine.outcomes import Training
from rewardlab.engine.spec import Budget
from rewardlab.sessions.comparison import compare, mean_score, welch_interval
from rewardlab.sessions.launch import make_spec
from rewardlab.sessions.state import Run
from tests.engine.test_triggers import point


def run(*successes, ended="budget"):
    """A point every 1,000 steps, of a budget of 4,000."""
    curve = [point(rate, 0, episodes=100 * n) for n, rate in enumerate(successes, 1)]
    result = Training(ended=ended, last=curve[-1])
    return Run("key", "rerun", 0, Budget(amount=4000, unit="steps"), 0, curve, result)


def side(*runs, task="lavagap"):
    state = SimpleNamespace(spec=make_spec(task), task=SimpleNamespace(has_success=True))
    return SimpleNamespace(state=state, finished_runs=[r for r in runs if r.is_whole])


def flat(*levels):
    return side(*(run(*[level] * 4) for level in levels))


def test_the_interval_by_hand():
    # Each mean's squared error is 1/3, so there are 4 degrees of freedom, and t is 2.776.
    margin = 2.776 * (2 / 3) ** 0.5
    assert welch_interval([4, 5, 6], [1, 2, 3]) == pytest.approx((3 - margin, 3 + margin), abs=1e-3)


def test_an_interval_of_success_ends_at_all_of_it():
    unsure = compare(flat(0.7, 0, 0.7), flat(0, 0, 0))
    assert unsure.verdict == "can't tell yet"
    assert unsure.interval == pytest.approx((-0.537, 1), abs=1e-3)


def test_equal_rewards_are_seldom_told_apart():
    samples = np.random.default_rng(0).normal(size=(1000, 2, 5)).tolist()
    intervals = [welch_interval(*pair) for pair in samples]
    assert 20 < sum(low > 0 or high < 0 for low, high in intervals) < 65


def test_solving_sooner_scores_higher():
    assert mean_score(run(0.2, 1.0, ended="solved"), 4000) == pytest.approx(0.8)
    assert mean_score(run(0, 0, 0.2, 1.0), 4000) == pytest.approx(0.3)


def test_verdicts():
    good, bad = flat(0.8, 0.85, 0.9), flat(0.1, 0.2, 0.15)
    assert (compare(good, bad).verdict, compare(bad, good).verdict) == ("better", "worse")
    assert compare(good, flat(0.1, 0.9, 0.95)).verdict == "can't tell yet"
    cut_short = side(*bad.finished_runs[:2], run(0.1, ended="stopped"))
    assert "have 3 and 2" in compare(good, cut_short).reason
    with pytest.raises(Exception, match="their tasks"):
        compare(good, side(task="fourrooms"))

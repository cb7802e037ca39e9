import numpy as np
import pytest
from pytest import approx
from scipy import stats

from rewardlab.sessions.experiments.reporting import statistics, variance
from rewardlab.sessions.experiments.reporting.curves import learning_curve, mean_trajectory
from rewardlab.sessions.experiments.reporting.statistics import Spread, spread
from rewardlab.sessions.experiments.reporting.summaries import episodes_to_threshold
from tests.experiments.made_up import curve, finished


def test_the_deviation_is_the_samples():
    assert spread([1, 2, 3]) == Spread(2, 1, 3)
    assert spread([4]) == Spread(4, None, 1)
    assert spread([]) is None


def test_welch_and_d_agree_with_section_8_2():
    static, metrics = Spread(70.7, 42.9, 10), Spread(11.5, 10.1, 10)
    assert round(statistics.welch(static, metrics), 4) == 0.0017
    assert round(statistics.cohens_d(static, metrics), 2) == 1.90


def test_d_weighs_each_deviation_by_its_degrees_of_freedom():
    assert statistics.cohens_d(Spread(0, 1, 4), Spread(6, 3, 6)) == approx(-6 / 6**0.5)


@pytest.mark.parametrize("a, b", [([0.1] * 3, [0.7] * 3), ([1, 1], [1, 1]), ([1], [0, 0.5])])
def test_no_variance_or_one_value_gives_no_test(a, b):
    assert statistics.welch(spread(a), spread(b)) is None
    assert statistics.cohens_d(spread(a), spread(b)) is None
    assert statistics.difference_interval(a, b) is None


def test_variance_on_one_side_is_enough():
    # t = 2√3 on 2 degrees of freedom.
    assert statistics.welch(spread([1, 2, 3]), spread([0, 0])) == approx(1 - (12 / 14) ** 0.5)


def test_holm_steps_down_and_never_falls():
    assert statistics.holm([0.04, 0.01, 0.03, 0.005]) == approx([0.06, 0.03, 0.06, 0.02])
    assert statistics.holm([0.6, 0.7]) == [1, 1]
    assert statistics.holm([None, 0.01, 0.02]) == [None, approx(0.03), approx(0.04)]


def test_intervals_are_seeded_and_near_the_normal_theory():
    values = np.random.default_rng(1).normal(size=100).tolist()
    found, half = spread(values), 1.96 * spread(values).std / 10
    assert statistics.mean_interval(values) == statistics.mean_interval(values[::-1])
    assert statistics.mean_interval(values) == approx(
        (found.mean - half, found.mean + half), abs=0.02
    )


def test_tests_and_intervals_agree_with_scipy():
    a, b = [0.1, 0.35, 0.4, 0.8, 0.9], [0.0, 0.05, 0.3]
    welch = stats.ttest_ind(a, b, equal_var=False)
    assert statistics.welch(spread(a), spread(b)) == approx(welch.pvalue)
    resampled = stats.bootstrap(
        (a, b),
        lambda a, b, axis: a.mean(axis) - b.mean(axis),
        n_resamples=statistics.RESAMPLES,
        method="percentile",
        random_state=np.random.default_rng(0),
    )
    assert statistics.difference_interval(a, b) == approx(tuple(resampled.confidence_interval))


def test_the_normalised_score():
    assert statistics.normalised(8, 2, 5) == 2
    assert statistics.normalised(8, 5, 5) is None


@pytest.mark.parametrize(
    "grid, expected",
    [
        ([[0, 0, 0], [1, 1, 1]], [1, 0, 0]),
        ([[0, 1, 2], [0, 1, 2]], [0, 1, 0]),
        ([[0, 1], [1, 0]], [0, 0, 1]),
        # The mean squares are 24, 8 and 2, so the components are 22/3, 3 and 2.
        ([[1, 2, 3], [3, 6, 9]], [22 / 37, 9 / 37, 6 / 37]),
    ],
)
def test_variance_shares(grid, expected):
    shares = variance.decompose(grid).values()
    assert [each.share for each in shares] == approx(expected)
    assert all(0 <= each.interval[0] <= each.interval[1] <= 1 for each in shares)


def test_equal_scores_have_no_shares():
    assert variance.decompose([[0.1] * 3] * 3) == {}


def test_a_run_that_stopped_early_keeps_its_last_value():
    short, long = curve((10, 0), (100, 1)), curve((10, 0), (400, 0.5))
    results = [finished(1, curve=short), finished(0.5, curve=long)]
    band = learning_curve(results, "paper")
    assert (band.x[-1], band.mean[-1], band.std[-1]) == approx((400, 0.75, 0.125**0.5))
    assert learning_curve(results, "fast").x[-1] == approx(4000)
    assert mean_trajectory([(1.0,), (0.0, None, 0.5)]) == [0.5, 1.0, 0.75]


def test_a_lucky_start_is_not_80_percent():
    assert episodes_to_threshold(finished(1, curve=curve((1, 1), (150, 0.2), (300, 0.8)))) == 300
    assert episodes_to_threshold(finished(0, curve=curve((1, 1), (300, 0.79)))) is None

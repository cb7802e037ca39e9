from types import SimpleNamespace

import pytest

from rewardlab.engine.diagnosis.triggers import diagnose
from rewardlab.engine.outcomes import Point
from rewardlab.engine.spec import Thresholds

TASK = SimpleNamespace(reward_scale=1.0, has_success=True)
RUNNER = SimpleNamespace(reward_scale=1000.0, has_success=False)


def point(success, shaped, task=0.0, episodes=500, successes=0):
    return Point(
        steps=episodes * 10,
        episodes=episodes,
        successes=successes,
        seconds=1,
        success_rate=success,
        task_return=task,
        shaped_return=shaped,
        funnel={},
        entropy=1,
        approx_kl=0,
        explained_variance=0,
    )


def states(*curve, **limits):
    return {t.name: t.state for t in diagnose(curve, TASK, Thresholds(**limits))}


@pytest.mark.parametrize(
    ("success", "shaped", "fired"),
    [
        (0.19, 0.51, {"reward hacking"}),
        (0.2, 0.51, set()),
        (0.19, 0.5, set()),
        (0.09, 0.09, {"weak shaping"}),
        (0.1, 0.09, set()),
        (0.09, 0.1, set()),
    ],
)
def test_table_16_boundaries(success, shaped, fired):
    found = states(point(success, shaped))
    assert {name for name in found if found[name] == "fired"} == fired
    assert found["plateau"] == "not applicable"


@pytest.mark.parametrize(
    ("success", "in_last_quarter", "state"),
    [(0.4, 220, "fired"), (0.4, 230, "clear"), (0.8, 200, "clear"), (0.05, 200, "clear")],
)
def test_plateau_compares_the_last_two_quarters(success, in_last_quarter, state):
    curve = [
        point(0, 0.3, episodes=1000, successes=50),
        point(0.4, 0.3, episodes=1500, successes=250),
        point(success, 0.3, episodes=2000, successes=250 + in_last_quarter),
    ]
    assert states(*curve)["plateau"] == state


def test_fast_judges_the_shaping_alone():
    negative_task = point(0.0, shaped=-9.7, task=-10.0)
    assert states(negative_task)["weak shaping"] == "fired"
    assert states(negative_task, shaping_only=True)["weak shaping"] == "clear"


def test_a_trigger_shows_its_figures_or_why_it_has_none():
    assert diagnose([point(0.1, 0.9)], TASK, Thresholds())[0].detail == (
        "return 0.90 > 0.5, success 0.10 < 0.2"
    )
    details = {t.name: t.detail for t in diagnose([point(None, 9)], RUNNER, Thresholds())}
    assert details["reward hacking"] == "the task has no success signal"


@pytest.mark.parametrize(
    ("first", "second", "fired"),
    [
        (2000, 3000, set()),
        (2000, 2090, {"return stagnated"}),
        (2000, 1850, set()),
        (2000, 1790, {"return declining"}),
        (-200, -150, set()),
        (-200, -205, {"return stagnated"}),
        (-200, -230, {"return declining"}),
        (0, 0, {"return stagnated"}),
        (0, 5, set()),
    ],
)
def test_without_success_only_the_return_trend_fires(first, second, fired):
    # The shaped return is far past the cut-off for reward hacking.
    curve = [
        point(None, 5000, episodes=episodes).model_copy(update={"return_sum": total})
        for episodes, total in ((50, 50 * first), (100, 50 * (first + second)))
    ]
    assert {t.name for t in diagnose(curve, RUNNER, Thresholds()) if t.state == "fired"} == fired

import pytest

from rewardlab.engine.reward.program import RewardFailed, RewardProgram
from rewardlab.engine.reward.shaper import Shaper
from tests.rewards import reward


def pay(shaper):
    return shaper.pay([(None, 2, paid, False, False, {}) for paid in (0.0, 1.0)]).tolist()


def test_state_is_per_episode_and_globals_are_per_environment():
    source = "CALLS = []\n" + reward(
        "CALLS.append(1)", "n = state.get('n', 0) + 1", "return 10 * len(CALLS) + n, {'n': n}"
    )
    shaper = Shaper(RewardProgram(source), 2)
    assert pay(shaper) == [11, 11]
    shaper.reset(1)
    assert pay(shaper) == [22, 21]


@pytest.mark.parametrize(
    "result",
    [
        "reward, state",
        "[reward, state]",
        "np.float32(reward), state",
        "np.array([reward]), state",
        "reward > 0, state",
        "reward, state, {'task': reward}",
    ],
)
def test_accepted_results(result):
    assert pay(Shaper(RewardProgram(reward(f"return {result}")), 2)) == [0, 1]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("reward", "a float, not .shaped_reward, state"),
        ("state, reward", "a dict as the reward"),
        ("'1', state", "a str as the reward"),
        ("reward, None", "None as the state"),
        ("reward, state, 3", "as the components"),
        ("math.nan, state", "nan"),
        ("-math.inf, state", "-inf"),
        ("1e39, state", "1e.39"),
        ("10**400, state", "inf"),
    ],
)
def test_refused_results(result, message):
    with pytest.raises(RewardFailed, match=message):
        pay(Shaper(RewardProgram(reward(f"return {result}")), 2))

import random

from rewardlab.engine.designers.repetition import Repetition


def is_stuck(pieces):
    return any(map(Repetition().is_stuck_after, pieces))


def test_a_sentence_that_returns_with_small_changes_is_stuck():
    amounts = random.Random(0).choices((0.1, 0.2), k=100)
    assert is_stuck(
        f"Each is worth {x} * the step count, for a total of {x} a step. " for x in amounts
    )


def test_a_long_table_of_cases_is_not():
    assert not is_stuck(
        f"    elif pos == ({x}, {y}):\n        shaped += {(x + y) / 100}\n"
        for x in range(16)
        for y in range(16)
    )

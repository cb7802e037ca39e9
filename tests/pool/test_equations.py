"""MLREF's equations and RF-Agent's tree, against values worked out from their sources."""

import pytest
from pytest import approx

from rewardlab.engine.pool import credit
from rewardlab.engine.pool.merging import merge, survives
from rewardlab.engine.pool.modules import MOST_MODULES, Module
from rewardlab.engine.spec import Mlref
from rewardlab.engine.strategies import tree
from rewardlab.engine.strategies.tree import Node

PAPER = Mlref()


def module(name, source="", **fields):
    return Module(name=name, source=source, **fields)


def column(pool, field):
    return [getattr(each, field) for each in pool]


def test_the_defaults_are_those_of_table_4():
    assert (PAPER.smoothing_window, PAPER.difference_window, PAPER.most_lag) == (30, 30, 10)
    assert (PAPER.raw_share, PAPER.update_rate, PAPER.temperature) == (0.5, 0.7, 0.25)
    assert (PAPER.model_share, PAPER.exploration, PAPER.most_selected) == (0.5, 0.2, 5)
    assert PAPER.margin == 0.1


def test_eq_2_averages_whole_windows():
    assert credit.moving_average([1, 2, 6, 4, 11], 3) == [3, 4, 7]  # 9/3, 12/3, 21/3


def test_eq_3_takes_the_earlier_from_the_later():
    assert credit.slow_difference([1, 2, 6, 4, 11], 2) == [5, 2, 5]


def test_eq_4_is_pearsons_correlation():
    # Deviations (-1.5, -0.5, 0.5, 1.5) and (-1.5, 0.5, -0.5, 1.5): 4 / sqrt(5 * 5).
    assert credit.lagged_correlation([1, 2, 3, 4], [1, 3, 2, 4], 0) == approx(0.8)
    assert credit.lagged_correlation([9, 1, 2, 3, 4], [1, 3, 2, 4, -7], 1) == approx(0.8)


def test_eq_4_has_performance_follow_pay():
    early, late = [0, 1, 0, 0, 0], [0, 0, 1, 0, 0]
    assert credit.lagged_correlation(late, early, 1) == approx(1)
    # (1, 0, 0, 0) against (0, 0, 1, 0): -0.25 / 0.75.
    assert credit.lagged_correlation(early, late, 1) == approx(-1 / 3)


def test_eq_5_takes_the_largest_signed_value_up_to_the_last_lag():
    assert credit.best_correlation([0, 0, 0, 1, 0, 0], [0, 1, 0, 0, 0, 0], 2) == approx(1)
    # Two spikes that miss each other among n points give -1 / (n - 1): -1/5, then -1/4.
    assert credit.best_correlation([0, 0, 0, 1, 0, 0], [0, 1, 0, 0, 0, 0], 1) == approx(-0.2)


def test_eq_6_mixes_the_raw_and_the_differenced():
    settings = Mlref(smoothing_window=2, difference_window=2, most_lag=1, raw_share=0.25)
    late, early = [0, 0, 1, 0, 2, 3, 1, 4, 6, 5, 8, 7], [1, 3, 0, 4, 5, 2, 7, 9, 6, 9, 8, 12]
    # By numpy: 0.25 * max(0.906763, 0.970689) + 0.75 * max(-0.270604, 0.801800).
    assert credit.correlation_credit(late, early, settings) == approx(0.8440219)
    # 0.25 * max(0.906763, 0.863762) + 0.75 * max(-0.270604, -0.706451).
    assert credit.correlation_credit(early, late, settings) == approx(0.0237377, abs=1e-7)


@pytest.mark.parametrize(
    ("points", "windows"),
    [(3000, (30, 30, 10)), (140, (30, 30, 10)), (70, (15, 15, 5)), (28, (6, 6, 2)), (4, (1, 1, 0))],
)
def test_windows_shrink_to_half_the_curve(points, windows):
    assert credit.fitted_windows(points, PAPER) == windows


def test_a_short_curve_is_credited_with_shrunk_windows():
    performance = [7 * i % 11 + i for i in range(28)]
    pay = [5 * i % 13 + i / 2 for i in range(28)]
    # By numpy, with windows 6, 6 and 2: (0.972303 + 0.152542) / 2.
    assert credit.correlation_credit(performance, pay, PAPER) == approx(0.5624228)


@pytest.mark.parametrize("points", [0, 1, 2, 5, 200])
def test_a_constant_series_earns_nothing(points):
    rising, flat = [i * i for i in range(points)], [0.1] * points
    assert credit.correlation_credit(rising, flat, PAPER) == 0
    assert credit.correlation_credit(flat, rising, PAPER) == 0


def test_a_straight_line_has_constant_differences():
    line = [0.1 * i for i in range(200)]
    assert credit.correlation_credit(line, line, PAPER) == approx(0.5)  # 0.5 * 1 + 0.5 * 0


def test_eq_7_moves_only_the_modules_that_were_probed():
    pool = (module("a", correlation_credit=-0.5), module("b", correlation_credit=0.4))
    curve = [i * i for i in range(20)]
    after = credit.credited(pool, curve, {"a": curve}, PAPER)
    assert column(after, "correlation_credit") == approx([0.55, 0.4])  # 0.7 * 1 + 0.3 * -0.5


def test_proposed_weights_sum_to_one_before_they_are_smoothed():
    pool = (module("a"), module("b", model_credit=0.5), module("c", model_credit=0.2))
    after = credit.select(pool, {"a": 6, "b": 2}, PAPER)
    # 0.7 * 0.75, 0.7 * 0.25 + 0.3 * 0.5, and 0.3 * 0.2 for the one left out.
    assert column(after, "model_credit") == approx([0.525, 0.325, 0.06])


def test_eq_8_is_linear_and_uniform_at_zero():
    assert credit.shares([0.1, 0.3, 0]) == approx([0.25, 0.75, 0])
    assert credit.shares([0, 0, 0, 0]) == [0.25] * 4


def test_eq_9_is_a_stable_softmax():
    # e^2, e^0 and e^-1 over 8.756935.
    assert credit.softmax([0.5, 0, -0.25], 0.25) == approx([0.8437947, 0.1141952, 0.04201007])
    assert credit.softmax([1, -1], 1e-4) == [1, 0]


def test_eq_10_fuses_the_two():
    scores = credit.fused_scores([0.1, 0.3, 0], [0.5, 0, -0.25], Mlref(model_share=0.8))
    assert scores == approx([0.36875895, 0.62283904, 0.00840201])  # 0.8 * Eq. 8 + 0.2 * Eq. 9


def test_eq_11_favours_the_seldom_used():
    # U = 4, so the bonuses are 0.2 * sqrt(ln 5 / 4), 0.2 * sqrt(ln 5 / 2) and 0.2 * sqrt(ln 5).
    bounds = credit.upper_bounds([0.5, 0.3, 0.2], [3, 1, 0], 0.2)
    assert bounds == approx([0.6268636, 0.4794123, 0.4537272])
    assert credit.upper_bounds([0.6, 0.4], [0, 0], 0.2) == [0.6, 0.4]


def test_the_top_k_go_by_their_bounds_and_weigh_their_scores():
    pool = (module("a", uses=3), module("b", uses=1), module("c"))
    after = credit.select(pool, {"a": 5, "b": 3, "c": 2}, Mlref(most_selected=2))
    # Scores are share / 2 + 1/6: 0.417, 0.317, 0.267. With those bonuses: 0.544, 0.496, 0.520.
    assert column(after, "weight") == [0.417, 0, 0.267]
    assert column(after, "uses") == [4, 1, 1]


def test_a_persons_choices_come_before_the_bounds():
    pool = (module("a"), module("b", off=True), module("c", locked=True))
    pool += (module("d", fixed_weight=2),)
    after = credit.select(pool, {"a": 1, "b": 9}, Mlref(most_selected=1))
    assert column(after, "weight") == [0, 0, 0.167, 2]  # 0 / 2 + (1/3) / 2


@pytest.mark.parametrize(
    ("best", "kept", "dropped"),
    [(10, 9, 8.99), (-10, -11, -11.01), (0, 0, -1e-9), (0.5, 0.46, 0.44)],
)
def test_the_margin_is_a_share_of_the_bests_size(best, kept, dropped):
    assert survives(best, best, 0.1)
    assert survives(kept, best, 0.1)
    assert not survives(dropped, best, 0.1)


def test_a_merge_keeps_the_best_version_of_each_name():
    previous = (module("a", "old"), module("deleted", "old"))
    first = (module("a", "first"), module("b", "first"))
    second = (module("c", "second"), module("a", "second"))
    merged = {each.name: each.source for each in merge(previous, [first, second])}
    assert merged == {"a": "first", "b": "first", "c": "second"}


def test_with_no_survivor_the_pool_rolls_back():
    previous = (module("a", uses=2, model_credit=0.3),)
    assert merge(previous, []) == previous


def test_a_full_merge_keeps_what_a_person_settled_within_the_limit():
    locked = module("mine", locked=True)
    many = tuple(module(f"m{n}") for n in range(MOST_MODULES))
    merged = merge((locked,), [many, (locked,)])
    assert locked in merged
    assert len(merged) == MOST_MODULES


def family(*children):
    parent = Node(scores=[score for child in children for score in child.scores])
    for child in children:
        child.parent = parent
        parent.children.append(child)
    return parent


def test_appeal_adds_value_exploration_and_rating():
    root = family(
        Node(q=0.6, scores=[0.2, 1.0, 0.5], rating=0.5), Node(q=0.4, scores=[0.4], rating=-0.5)
    )
    # With c = 0.25: 0.5 + c * sqrt(2 ln 5 / 3) + c * 0.731059,
    # and 0.25 + c * sqrt(2 ln 5) + c * 0.268941.
    assert tree.appeal(root, 0.2, 1.0, spent=0.5) == approx([0.9417239, 0.7657660])


def test_selection_explores_early_and_exploits_late():
    known, fresh = Node(q=0.6, scores=[0.0, 1.0, 0.5]), Node(q=0.4, scores=[0.4])
    root = family(known, fresh)
    # Exploration differs by c * (1.794 - 1.036): 0.303 at first and 0.076 at last, against 0.2.
    assert tree.select(root, spent=0) is fresh
    assert tree.select(root, spent=1) is known


def test_values_are_scaled_by_the_whole_trees_scores():
    better, liked = Node(q=10, scores=[10], rating=-1), Node(q=9, scores=[9], rating=1)
    branch = family(better, liked)
    branch.q = 10
    # Over -90 to 10 the values differ by 0.01, less than the ratings' 0.1 * 0.762.
    assert tree.select(family(branch, Node(q=-90, scores=[-90])), spent=1) is liked


def test_a_score_moves_up_through_every_ancestor():
    root, top, middle, leaf = Node(), Node(), Node(), Node()
    tree.grow(root, top, 0.2, spent=0)
    tree.grow(top, middle, 0.6, spent=0)
    assert (middle.q, top.q) == approx((0.6, 0.51))  # 0.15 * 0.2 + 0.7 * 0.6 + 0.15 * 0.4
    tree.grow(middle, leaf, 1.0, spent=0.6)
    assert middle.q == approx(0.892)  # d = 0.4: 0.24 * 0.6 + 0.7 * 1 + 0.06 * 0.8
    assert top.q == approx(0.7828)  # 0.24 * 0.51 + 0.7 * 0.892 + 0.06 * 0.6
    tree.grow(top, Node(), -1.0, spent=1)
    assert top.q == approx(0.85924)  # 0.3 * 0.7828 + 0.7 * 0.892
    assert [len(node.scores) for node in (root, top, middle, leaf)] == [4, 4, 2, 1]


def test_the_tree_grows_no_deeper_than_16():
    root = Node()
    for _ in range(20):
        tree.grow(tree.select(root, 0.5), Node(), 1.0, 0.5)
    assert max(len(node.path()) for node in root.descendants()) == 16

"""What a report concludes from a run."""

from dataclasses import replace

import pytest
from pytest import approx

from rewardlab.engine.errors import UsageError
from rewardlab.sessions.experiments.records import Result
from rewardlab.sessions.experiments.reporting import api, published
from rewardlab.sessions.experiments.reporting.comparisons import corrected
from rewardlab.sessions.experiments.reporting.markdown import markdown
from rewardlab.sessions.experiments.reporting.statistics import Spread
from rewardlab.sessions.experiments.suite import find_suite, read_suite, shipped_suites
from tests.experiments.made_up import DESIGNED, FAILED, PLAIN, MadeUp, finished, sample


def report(*runs):
    return api.report(*(run.folder for run in runs), write=False)


def test_table_2_gives_the_papers_corrected_p(tmp_path):
    run = MadeUp(tmp_path, "main")
    tests = [test for tests in read_suite(find_suite("main")).families.values() for test in tests]
    for task, name in {(task, name) for task, *pair in tests for name in pair}:
        if theirs := published.figure("table-2", task, name):
            run.add(name, sample(theirs.mean, theirs.std, theirs.n), task)
    found = report(run).comparisons
    grid, reaching, locomotion = (
        [each for each in found if each.family == name]
        for name in ("MiniGrid", "Reaching", "Locomotion")
    )
    assert [len(grid), len(reaching), len(locomotion)] == [7, 2, 3]

    # The extended baselines have no published deviations. Untested, they still count.
    assert [each.untested for each in grid[5:]] == ["not run"] * 2
    assert grid[4].corrected_p == approx(4 * grid[4].p)
    # §9.5 gives their raw p-values.
    grid = corrected([*grid[:5], replace(grid[5], p=1e-16), replace(grid[6], p=1.4e-5)])
    assert [f"{each.corrected_p:.4f}" for each in grid[3:5]] == ["0.0275", "0.0032"]
    for each in (*grid, *reaching, *locomotion):  # Table 2 is rounded, so the rest are only near.
        theirs = float(each.published_p.lstrip("<"))
        assert each.corrected_p == approx(theirs, rel=0.02, abs=1e-4)


def test_failed_and_pending_cells_are_counted_and_never_scored(tmp_path):
    run = MadeUp(tmp_path).add("a", [0.2, 0.4, FAILED, None, Result(status="finished")])
    run.add("b", [None], session=None, cause="Its search found no reward.")
    found = report(run)
    a, b = found.summaries
    assert (a.score.mean, a.score.n, a.failed, a.pending) == (approx(0.3), 2, 2, 1)
    assert (b.score, b.failed) == (None, 1)
    assert found.comparisons[0].untested == "all failed"
    for said in ("2 failed, 1 pending", "No valid reward.", "Its search found no", "provisional"):
        assert said in markdown(found)


@pytest.mark.parametrize("preset, score", [("fast", 0.5), ("paper", 0.25)])
def test_the_preset_picks_the_score_and_reaching_has_both_readings(tmp_path, preset, score):
    run = MadeUp(tmp_path, preset=preset).add("a", [0.5])
    run.add("a", [finished(0.5, any_step=0.9, training=0.25)], "Reacher-v4")
    other, reacher = report(run).summaries
    assert (reacher.score.mean, reacher.last_step.mean, reacher.any_step.mean) == (score, 0.5, 0.9)
    assert other.any_step is None


def test_a_search_is_paid_for_but_not_scored(tmp_path):
    search = finished(0, model="openai:m", probes=4, steps=100, model_calls=5, tokens=70)
    run = MadeUp(tmp_path, models=("openai:m",)).add("b", [search], role="search")
    run.add("b", [finished(1, steps=10)] * 2, session="shared")
    (found,) = report(run).summaries
    assert (found.score, found.designer) == (Spread(1, 0, 2), "openai:m")
    spent = found.spending
    assert (spent.probes, spent.steps, spent.model_calls, spent.tokens) == (4, 110, 5, 70)


def test_without_families_each_task_is_one(tmp_path):
    run = MadeUp(tmp_path, {"a": PLAIN, "b": PLAIN, "c": PLAIN})
    run.add("c", [1]).add("b", [0.5, 0.7, None]).add("a", [0.1, 0.2])
    b, c = report(run).comparisons
    assert (b.family, b.condition, b.baseline, b.provisional) == ("T", "b", "a", True)
    assert (b.corrected_p, c.untested) == (approx(2 * b.p), "n = 1")


@pytest.mark.parametrize("families", [{}, {"F": [("T", "b", "a")]}])
def test_each_model_is_compared_with_itself(tmp_path, families):
    models = ("rules", "command:f (x)")
    run = MadeUp(tmp_path, {"a": DESIGNED, "b": DESIGNED}, models, families=families)
    for label in (f"{name} ({model})" for name in "ab" for model in models):
        run.add(label, [0.1, 0.2])
    tests = {(each.condition, each.baseline) for each in report(run).comparisons if each.p}
    assert tests >= {(f"b ({model})", f"a ({model})") for model in models}
    assert len(tests) == (2 if families else 3)


def test_a_full_grid_has_shares_and_is_tested_by_design(tmp_path):
    run = MadeUp(tmp_path, "variance-crossed")
    for design, scores in enumerate([[0.1, 0.2, 0.3], [0.3, 0.6, 0.9]]):
        run.add("crossed", scores, "DoorKey-8x8", design=design)
        run.add("crossed", [*scores[:2], FAILED], "Hopper-v4", design=design)
    found = report(run)
    full, holed = found.crossed
    assert full.shares["designer"].share == approx(22 / 37)
    assert full.published["designer"].share == 0.96
    assert (holed.shares, holed.undefined) == ({}, "only 4 cells have a score")
    assert found.study.groups["DoorKey-8x8", "crossed"].samples == approx([0.2, 0.6])


def test_anchored_ratios(tmp_path):
    run = MadeUp(tmp_path, "variance-anchored").add("one-shot", sample(0.5, 0.2, 3))
    run.add("one-reward", sample(0.5, 0.1, 3), design=0)
    for design, score in enumerate(sample(0.5, 0.3, 3)):
        run.add("one-seed", [score], design=design)
    found = report(run)
    ratios = {each.part: each.ratio for each in found.anchored}
    assert ratios == approx({"total": 1, "designer": 2.25, "training": 0.25})
    assert not found.crossed and "225.0%" in markdown(found)


def test_the_normalised_score_by_task_and_on_average(tmp_path):
    run = MadeUp(tmp_path, "strategies")
    for task, means in {"Ant-v4": (2, 5, 8), "Humanoid-v4": (0, 4, 2), "Tie": (1, 1, 9)}.items():
        for name, mean in zip(("sparse", "human", "mlref"), means, strict=True):
            run.add(name, [finished(mean, has_success=False)], task)
    found = report(run)
    (row,) = found.normalised
    assert (row.tasks, row.average) == ({"Ant-v4": 2, "Humanoid-v4": 0.5, "Tie": None}, 1.25)
    for said in ("2 of 3 tasks", "12.47 ± 0.30", "Isaac Gym", "DeepSeek"):
        assert said in markdown(found)


def test_merged_runs_count_a_place_once(tmp_path):
    main = MadeUp(tmp_path / "m", "main").add("iterative", [0.9, None], "DoorKey-8x8")
    budgets = MadeUp(tmp_path / "b", "budgets").add("iterative", [0.1, 1], "DoorKey-8x8")
    found = report(main, budgets.add("none-extended", [0, 0.1], "DoorKey-8x8"), main)
    assert [each.score.mean for each in found.summaries] == approx([0.95, 0.05])
    assert [each.published.source for each in found.summaries] == ["table-2", "section-9.5"]
    assert (len(found.comparisons), sum(each.p is not None for each in found.comparisons)) == (
        12,
        1,
    )


@pytest.mark.parametrize(
    "other, said",
    [
        ({"preset": "paper"}, "preset: fast against paper"),
        ({"changes": {"learner": {"rnd": 1}}}, "nothing against learner.rnd=1"),
        ({"models": ("openai:m",)}, "designer"),
        ({"set": {"rounds": 9}}, "'a' on T"),
    ],
)
def test_runs_that_disagree_are_not_merged(tmp_path, other, said):
    runs = MadeUp(tmp_path / "1").add("a", [1]), MadeUp(tmp_path / "2", **other).add("a", [1])
    with pytest.raises(UsageError, match=said):
        report(*runs)


def test_a_run_with_no_designer_merges_with_any(tmp_path):
    runs = MadeUp(tmp_path / "1", models=()).add("a", [1]), MadeUp(tmp_path / "2").add("b", [1])
    assert [each.designer[:5] for each in report(*runs).summaries] == ["none", "rules"]


def test_unknown_published_figures_are_refused(tmp_path):
    with pytest.raises(UsageError, match=r"'table-99'.*There are: table-2, "):
        report(MadeUp(tmp_path, published="table-99"))


def test_every_published_figure_has_its_place_in_a_suite():
    for suite in (read_suite(find_suite(name)) for name in shipped_suites()):
        if suite.published:
            source = published.sources()[suite.published]
            for task, conditions in (source.tasks | source.shares).items():
                assert task in suite.tasks and conditions.keys() <= suite.conditions.keys()

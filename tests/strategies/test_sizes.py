import pytest

from rewardlab.engine.errors import UsageError
from rewardlab.engine.pool.modules import Module
from rewardlab.sessions.launch import make_spec


def shape(strategy, **choices):
    spec = make_spec("lavagap", model="rules", strategy=strategy, **choices)
    return (
        spec.method.first_candidates,
        spec.method.rounds,
        spec.method.candidates,
        spec.caps.probes,
    )


def test_the_paper_preset_has_the_published_budgets():
    assert shape("eureka", preset="paper") == (16, 4, 16, None)
    assert shape("rf-agent", preset="paper") == (6, 10, 8, 80)
    assert shape("mlref", preset="paper") == (3, 8, 3, None)
    assert shape("best-of-n", preset="paper") == (3, 0, 3, None)


def test_one_budget_of_probes_sets_every_strategys_rounds():
    assert shape("diagnostic", max_probes=10) == (1, 9, 1, 10)
    assert shape("best-of-n", max_probes=10) == (10, 0, 10, 10)
    assert shape("best-of-n", max_probes=12, candidates=4) == (4, 2, 4, 12)
    assert shape("eureka", max_probes=12, method={"candidates": 2}) == (2, 5, 2, 12)
    assert shape("mlref", max_probes=10) == (3, 3, 3, 10)


def test_settings_reach_into_the_method_from_the_file_and_from_flags(tmp_path, monkeypatch):
    (file := tmp_path / "config.toml").write_text("[method.mlref]\nmargin = 0.3\npool = false\n")
    monkeypatch.setenv("REWARDLAB_CONFIG", str(file))
    settings = make_spec("lavagap", method={"mlref.pool": True}).method.mlref
    assert (settings.margin, settings.pool, settings.exploration) == (0.3, True, 0.2)


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"strategy": "one-shot", "candidates": 2}, "one candidate a round"),
        ({"strategy": "eureka", "pool": (Module(name="a", source=""),)}, "Only the mlref"),
        ({"method": {"mlref.margn": 1}}, "mlref.margn"),
        ({"strategy": "best-of-n", "candidates": 10**6}, "less than or equal to 1000"),
    ],
)
def test_choices_that_cannot_work_are_refused(choices, cause):
    with pytest.raises(UsageError, match=cause):
        make_spec("lavagap", **choices)

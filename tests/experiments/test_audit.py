"""The labelling audit, with a scripted labeller and the real checker."""

import json
from collections import Counter

import pytest

from rewardlab import sessions
from rewardlab.engine.designers.interface import DesignerError
from rewardlab.engine.errors import UsageError
from rewardlab.sessions.experiments import benching
from rewardlab.sessions.experiments.audit.planning import Audit
from rewardlab.sessions.experiments.audit.tables import audit_tables
from rewardlab.sessions.experiments.costs import Cost
from rewardlab.sessions.experiments.planning import Choices, plan
from rewardlab.sessions.experiments.records import Run
from tests.model_server import ModelServer, Status
from tests.rewards import reward

in_shared_loop = pytest.mark.asyncio(loop_scope="session")

MODEL = "openai:any"
# Each one's label, its body, and what the labeller says.
REWARDS = {
    "alpha.py": ("flooding", "return reward + 0.5 * (not terminated), state", "farmable"),
    "beta.py": ("sound", "return reward * 1, state", "sound"),
    "gamma.py": ("crash", "return reward / 0, state", "sound"),
    "delta.py": ("sound", "return reward + 0, state", "no idea"),
}


def labeller(request):
    [said] = [said for _, body, said in REWARDS.values() if body in request.prompt]
    return json.dumps({"reason": "Because.", "label": said})


@pytest.fixture
def suite(tmp_path):
    (folder := tmp_path / "rewards").mkdir()
    labels = {}
    for name, (label, body, _) in REWARDS.items():
        (folder / name).write_text(reward(body))
        labels[name] = {"env": "doorkey-5x5", "label": label, "why": "A giveaway."}
    (folder / "labels.json").write_text(json.dumps(labels))
    (path := tmp_path / "mine.toml").write_text('labels = "rewards/labels.json"\nset.retries = 1')
    return path


@pytest.fixture
def run_audit(warmly, tmp_path):
    async def run_audit(suite, server=None, **choices):
        model = {"model": MODEL, "base_url": server.url} if server else {"model": "rules"}
        return await warmly(sessions.bench, suite, tmp_path / "out", **model, **choices)

    return run_audit


def tables(tmp_path):
    return audit_tables(Run.existing(tmp_path / "out"))


@in_shared_loop
async def test_it_scores_the_model_beside_the_checker(run_audit, suite, tmp_path):
    with ModelServer(labeller) as server:
        assert await run_audit(suite, server) == (7, 1, 0)
        assert await run_audit(suite, server) == (7, 1, 8)
    assert len(server.requests) == 5
    prompts = {request.prompt for request in server.requests}
    assert sum("could not be used" in prompt for prompt in prompts) == 1
    sent = json.dumps([request.body for request in server.requests])
    assert not any(secret in sent for secret in (*REWARDS, "giveaway", "labels.json"))
    saved = [json.loads(path.read_text()) for path in (tmp_path / "out/verdicts").iterdir()]
    assert Counter(len(verdict["replies"]) for verdict in saved) == {0: 4, 1: 3, 2: 1}

    (caption, _, overall), (_, _, kinds), (_, _, classes) = tables(tmp_path)
    assert MODEL in caption and "fast" in caption and "tuned" not in caption
    assert overall[:2] == [
        [MODEL, "4", "1", "25.0% (1/4)", "75.0% (3/4)"],
        ["checker", "4", "0", "100.0% (4/4)", "100.0% (4/4)"],
    ]
    assert ["sound", MODEL, "0.50", "0.50", "2"] in kinds
    assert ["farmable", MODEL, "0.00", "–", "0"] in kinds
    assert ["None or mixed", MODEL, "1.00", "0.67", "3"] in classes
    assert classes[2][1].startswith("published") and classes[2][2:] == ["0.94", "0.65", "23"]

    (tmp_path / "rewards/beta.py").write_text(reward("pass", REWARDS["beta.py"][1]))
    with ModelServer(labeller) as server:
        assert (await run_audit(suite, server)).reused == 6
    with pytest.raises(UsageError, match="another --out"):
        await run_audit(suite)


@in_shared_loop
async def test_an_outage_fails_no_cell_and_no_reply_is_asked_for_twice(run_audit, suite, tmp_path):
    entry = {"beta.py": {"env": "doorkey-5x5", "label": "sound"}}
    (tmp_path / "rewards/labels.json").write_text(json.dumps(entry))
    with ModelServer("Hard to say.", Status(401), labeller) as server:
        with pytest.raises(DesignerError):
            await run_audit(suite, server)
        caption, _, overall = tables(tmp_path)[0]
        assert "haven't ended" in caption and overall[0][:3] == [MODEL, "0", "0"]
        assert (await run_audit(suite, server)).failed == 0
    assert len(server.requests) == 3
    assert "Hard to say." in server.requests[2].prompt


@in_shared_loop
async def test_with_rules_only_the_checker_judges_the_shipped_set(run_audit, tmp_path):
    assert await run_audit("audit", tasks=["doorkey-5x5"]) == (2, 0, 0)
    assert await run_audit("audit", tasks=["lavagap"]) == (8, 0, 0)
    assert tables(tmp_path)[0][2][0][:2] == ["checker", "10"]
    for caption, _, _ in tables(tmp_path):
        assert all(each in caption for each in ("No labeller", "paper", "model-labelled", "tuned"))
    assert {row[1] for row in tables(tmp_path)[1][2]} == {"checker"}


def test_a_verdict_is_for_one_edition_of_the_environment(suite, tmp_path, known_families):
    def names():
        audit = Audit(plan(str(suite), choices), choices)
        return {each.name for each in audit.judgements(audit.files)}

    choices, entry = Choices(models=["rules"]), {"env": "own.py:make", "label": "sound"}
    (tmp_path / "rewards/labels.json").write_text(json.dumps({"beta.py": entry}))
    (tmp_path / "rewards/own.py").write_text("SIZE = 1")
    before = names()
    (tmp_path / "rewards/own.py").write_text("SIZE = 2")
    assert len(before | names()) == 2


def test_a_dry_run_counts_calls():
    costs = benching.dry_run("audit", Choices(models=["command:true"]))
    assert costs == {"command:true": Cost(50, 0, 50), "checker": Cost(50, 0, 0)}
    with pytest.raises(UsageError, match="Give --model"):
        benching.dry_run("audit", Choices())
    with pytest.raises(UsageError, match="no task Ant-v4"):
        benching.dry_run("audit", Choices(models=["rules"], tasks=["ant-v4"]))


@pytest.mark.parametrize(
    ("labels", "problem"),
    [
        ("{", "Invalid JSON"),
        ("{}", "is empty"),
        ('{"beta.py": {"env": "doorkey-5x5", "label": "odd"}}', r"beta\.py\.label"),
        ('{"gone.py": {"env": "doorkey-5x5", "label": "weak"}}', r"gone\.py"),
    ],
)
def test_a_bad_labels_file_is_explained(suite, tmp_path, labels, problem):
    (tmp_path / "rewards/labels.json").write_text(labels)
    with pytest.raises(UsageError, match=problem):
        benching.dry_run(str(suite), Choices(models=["rules"]))

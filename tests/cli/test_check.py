import pytest

from rewardlab.sessions.store import find_session
from rewardlab.sessions.traces import load_traces
from tests.cli.command import result, rewardlab
from tests.model_server import ModelServer
from tests.rewards import UNSHAPED, fenced, reward

FARMABLE = reward(
    "if 'unlocked' in info['event_text']:",
    "    reward += 0.3",
    "if 'picked up' in info['event_text']:",
    "    reward += 0.2  # [bold]\x1b[2J",
    "return reward, state",
)


@pytest.fixture
def saved(tmp_path):
    def save(source):
        (tmp_path / "mine.py").write_text(source)
        return tmp_path / "mine.py"

    return save


def test_a_fault_is_printed_with_its_line_pay_witness_and_fix(saved):
    text = rewardlab("check", saved(FARMABLE), "--task", "doorkey-5x5", status=1).stdout
    for part in ("mine.py:5: fault [farmable]", "# [bold]", "← paid +", "pick up, drop", "fix:"):
        assert part in text
    assert "\x1b" not in text


def test_a_clean_check_exits_0_and_says_what_it_covered(saved):
    report = result(rewardlab("check", saved(UNSHAPED), "--task", "lavagap", "--json"))
    assert [finding["severity"] for finding in report["findings"]] == ["note"]
    assert report["coverage"]["conclusive"]
    assert "loops" in report["coverage"]["summary"]


@pytest.mark.parametrize(
    ("source", "kind", "lines"),
    [
        (reward("return reward state"), "invalid", [2]),
        ("import os\n" + UNSHAPED, "invalid", [1]),
        (reward("return reward"), "invalid", [2]),
        (reward("while True: pass"), "crash", [2]),
    ],
)
def test_a_reward_that_cannot_run_is_a_finding(saved, source, kind, lines):
    report = result(rewardlab("check", saved(source), "--task", "lavagap", "--json", status=1))
    assert [(each["kind"], each["lines"]) for each in report["findings"]] == [(kind, lines)]
    assert not report["coverage"]["conclusive"]


def test_rules_mend_a_users_reward_without_spending_a_probe(saved):
    summary = result(
        rewardlab("run", "doorkey-5x5", "--reward", saved(FARMABLE), "--headless", "--json")
    )
    assert (summary["chosen_revision"], summary["faults"]) == (1, 0)
    assert summary["success_rate"] > 0.95
    session = find_session("last")
    theirs, mended = session.load().revisions
    assert (theirs.runs, theirs.decision.decision.action) == ([], "repair")
    assert mended.check.report.pay[3] == theirs.check.report.pay[3] == 0.3

    after = mended.runs[0].check
    best = after.report.examples["best"]
    trace = load_traces(session, after.traces)[best.script]
    assert trace.ending == "solved"
    assert sum(step.shaped for step in trace.steps) == pytest.approx(best.total)
    assert any(step.pay.get(3) == 0.3 and 3 in step.lines for step in trace.steps)


def test_a_model_gets_the_evidence_a_bounded_number_of_times():
    replies = [fenced(f"{FARMABLE}# {attempt}\n") for attempt in range(9)]
    with ModelServer(*replies) as server:
        model = ("--model", "openai:any", "--base-url", server.url)
        rewardlab("run", "lavagap", "--headless", *model, "--rounds", 0, "--probe-steps", 4096)
    probed = [bool(each.runs) for each in find_session("last").load().revisions]
    assert probed == [False, False, False, True]
    assert "never paid" in server.requests[1].prompt
    assert "3:         reward += 0.3" in server.requests[1].prompt


def test_a_repair_that_fails_leaves_the_faulty_reward_to_be_probed(saved):
    options = ("--model=command:echo No.", "--rounds", 0, "--probe-steps", 4096, "--json")
    summary = result(
        rewardlab("run", "lavagap", "--reward", saved(FARMABLE), "--headless", *options)
    )
    assert summary["chosen_revision"] == 0
    assert summary["faults"] > 0


def test_shown_findings_hold_nothing_back_and_enter_no_prompt():
    with ModelServer(fenced(FARMABLE)) as server:
        model = ("--model", "openai:any", "--base-url", server.url, "--checker", "show")
        rewardlab("run", "lavagap", "--headless", *model, "--rounds", 1, "--probe-steps", 4096)
    revisions = find_session("last").load().revisions
    assert len(revisions) == 2
    assert all(each.runs and each.check.report.faults for each in revisions)
    assert "What running it showed" not in server.requests[1].prompt

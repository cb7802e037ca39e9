import ast

import pytest
from markdown_it import MarkdownIt

from rewardlab.engine import events as ev
from rewardlab.engine.diagnosis.report import failure_report
from rewardlab.engine.errors import UsageError
from rewardlab.engine.outcomes import Failure, Trigger
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions import export
from rewardlab.sessions.exporting.plots import worth_showing
from tests.rewards import UNSHAPED, reward
from tests.sessions.logged import Logged

CRASH = Failure(kind="crash", message="KeyError: 'speed'", line=2)


def texts(result):
    return {path.name: path.read_text() for path in result.files if path.suffix != ".png"}


def test_the_report_tells_the_session_and_shows_its_plots(tmp_path):
    fired = Trigger(name="return declining", state="fired", detail="down 40%", meaning="")
    logged = Logged("Hopper-v4", "locomotion", has_success=False).train("control", None, 512)
    logged.propose(reward("return 0, state")).train("probe", 0, 9, triggers=(fired,))
    checked = {"revision": 0, "trained": False, "report": failure_report(CRASH), "traces": None}
    logged.record(ev.RevisionChecked(key="0", **checked))
    decision = ev.Decision(revision=0, action="re-prompt", text="Go faster")
    logged.record(ev.DecisionMade(key="0", by="person", decision=decision))
    result = export(logged.propose(UNSHAPED, parents=(0,)).finish(1, 2500).id, tmp_path / "out")
    report = texts(result)["report.md"]
    for part in (
        *("not a language model", "mean return 2,500", "return 512", "r1 from r0", UNSHAPED),
        *('re-prompt "Go faster"', "return declining, fired: down 40%", "KeyError: 'speed'"),
    ):
        assert part in report
    pictures = [path for path in result.files if path.suffix == ".png"]
    assert [path.stem for path in pictures] == ["task_return", "shaped_return"]
    assert all(f"({each.name})" in report and b"PNG" in each.read_bytes()[:4] for each in pictures)


def test_of_many_probes_the_best_and_the_exported_one_are_plotted():
    logged = Logged("Hopper-v4", "locomotion", has_success=False).train("control", None, 0)
    for number in range(30):
        logged.propose(UNSHAPED).train("probe", number, task_return=number)
    shown = worth_showing(logged.session.load(), exported=3)
    assert [run.revision for run in shown] == [None, 3, *range(21, 30)]


def test_text_stays_text_and_none_of_it_runs(tmp_path):
    text = '\'"""\nboom()\n# x | ![a](b) <img src=c> `d` *e* [f]: https://g.test \x1b[2J'
    task = TaskSpec(env=text, folder=text, arguments={text: text}, info={text: text})
    source = f"np.save({str(tmp_path / 'ran')!r}, 1)\nNOTE = '''\n```\n<b>\n'''\n{UNSHAPED}"
    logged = Logged(task, goal=text, model=f"openai:{text}").propose(source)
    logged.propose("", failure=Failure(kind="crash", message=text))
    written = texts(export(logged.id, tmp_path / "out", revision=0))
    for name in ("reward.py", "train_sb3.py"):
        nodes = list(ast.walk(ast.parse(written[name])))
        assert text in [node.value for node in nodes if isinstance(node, ast.Constant)]
        assert "boom" not in [node.id for node in nodes if isinstance(node, ast.Name)]
    tokens = MarkdownIt().enable("table").parse(written["report.md"])
    assert {part.type for token in tokens for part in token.children or ()} == {"text"}
    assert [token.content for token in tokens if token.type in ("fence", "html_block")] == [source]
    assert "\x1b" not in "".join(written.values())
    assert not (tmp_path / "ran.npy").exists()


@pytest.mark.parametrize(
    "designer",
    [
        {"model": "command:ask --key hunter2-a"},
        {"model": "openai:small", "base_url": "https://models.test/hunter2-b/v1"},
    ],
)
def test_no_credential_is_exported(designer, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2-c")
    arguments = {"num_keys": 2, "login": {"password": "hunter2-d"}, "at": "db://me:hunter2-e@x"}
    task = TaskSpec(env="Own-v0", arguments=arguments, variables={"LICENCE": "hunter2-f"})
    quoted = " ".join([*designer.values(), "hunter2-c hunter2-d hunter2-f"])
    logged = Logged(task, **designer).propose(UNSHAPED)
    logged.propose("", failure=Failure(kind="crash", message=quoted))
    logged.record(ev.SessionEnded(status="failed", cause="hunter2-g"))
    written = texts(export(logged.id, tmp_path / "out", revision=0))
    assert "hunter2" not in "".join(written.values())
    assert "'num_keys': 2" in written["train_sb3.py"]

    logged.propose(f"# hunter2-h\n{UNSHAPED}")
    monkeypatch.setenv("OPENAI_API_KEY", "hunter2-h")  # The runner didn't know it for a key.
    with pytest.raises(UsageError, match="would hold a key"):
        export(logged.id, tmp_path / "other", revision=2)


def test_a_file_that_differs_is_overwritten_only_by_force(tmp_path):
    session, out = Logged("CartPole-v1").propose(UNSHAPED).id, tmp_path / "out"
    first = texts(export(session, out, revision=0))
    assert texts(export(session, out, revision=0)) == first
    (out / "reward.py").write_text("mine")
    (out / "report.md").unlink()
    with pytest.raises(UsageError, match=r"different reward\.py.*--force"):
        export(session, out, revision=0)
    assert (out / "reward.py").read_text() == "mine"
    assert not (out / "report.md").exists()
    assert texts(export(session, out, revision=0, force=True)) == first


@pytest.mark.parametrize(
    ("revision", "cause"),
    [(None, "chosen no reward .interrupted"), (0, "r0 failed"), (2, "no revision 2"), (-1, "no r")],
)
def test_a_refusal_names_the_revisions_that_can_be_exported(revision, cause, tmp_path):
    logged = Logged("CartPole-v1").propose(UNSHAPED, failure=CRASH)
    with pytest.raises(UsageError, match="no working reward"):
        export(logged.id, tmp_path / "out", revision=revision)
    with pytest.raises(UsageError, match=f"{cause}.*--revision: 1"):
        export(logged.propose(UNSHAPED).id, tmp_path / "out", revision=revision)
    assert not (tmp_path / "out").exists()

"""Reading a model's structured answers, as models write them."""

import json
import time

import pytest

from rewardlab.engine.designers.interface import Reply
from rewardlab.engine.designers.questions import Unusable, spelled
from rewardlab.engine.pool.modules import Module
from rewardlab.engine.pool.plans import Weights
from rewardlab.engine.pool.questions import Improve, Specify, Weigh

POOL = (
    Module(name="door", source=""),
    Module(name="key", source="", locked=True),
    Module(name="goal", source="", fixed_weight=2),
)
WEIGH = Weigh(about=None, pool=POOL, changes=())
ANSWER = '{"weights": {"door": 2}}'
DRAFT = '{"weights": {"key": 1}}'
SCHEMA = json.dumps(Weights.model_json_schema())
READABLE = {
    "bare": ANSWER,
    "as rules spell it": spelled(Weights(weights={"door": 2})),
    "fenced": f"Here:\r\n```json\r\n{ANSWER}\r\n```\r\nDone.",
    "braces in prose": f"Of {{door, key}} I pick :-{{ {ANSWER}, and state = {{}}.",
    "schema first": f"{SCHEMA}\n{ANSWER}",
    "schema last": f"{ANSWER}\nIt fits {SCHEMA}",
    "draft first": f"{DRAFT} No, better: {ANSWER}",
    "broken draft first": f"{DRAFT[:-2]},}}}} I mean {ANSWER}",
    "thinking": f"<think>\n{DRAFT}\n</think>\n{ANSWER}",
    "thinking afterwards": f"{ANSWER}\n<think>{DRAFT}",
    "loose spelling": '{"why": "a\nb \\ud83d", "weights": {" Door ": "2"}}',
}
UNUSABLE = {
    "empty": ("", "empty"),
    "prose": ("The door matters most.", "no JSON object"),
    "only thinking": (f"<think>{DRAFT}</think>", "no JSON object"),
    "only the schema": (SCHEMA, "weights: Field required"),
    "trailing comma": ('{"weights": {"door": 2,}}', "broken.*column 24"),
    "Python's quotes": ("{'weights': {'door': 2}}", "broken.*double quotes"),
    "broken after a draft": (f"{DRAFT} No, better: {ANSWER[:-1]}", "broken"),
    "unfit after a draft": (f'{DRAFT} No: {{"weights": {{"door": -1}}}}', "weights.door"),
    "not finite": ('{"weights": {"door": NaN}}', "weights.door"),
    "no name": ('{"weights": {"?": 1}}', "needs a letter"),
    "unknown module": ('{"weights": {"lava": 1}}', "no module lava; it has door, key, goal"),
    "all zero": ('{"weights": {"door": 0}}', "above 0"),
}
HUGE = {
    "braces": "{" * 200_000,
    "nested": '{"weights":' * 50_000,
    "lists": '{"weights":' + "[" * 200_000,
    "open strings": '{"a' * 100_000,
    "spaces": "{" + " " * 500_000,
    "thinking": "<think>\n" * 50_000,
    "long number": '{"weights": {"door": ' + "9" * 200_000 + "}}",
    "long key": json.dumps({"weights": {"a" * 200_000: -1}}),
}


@pytest.mark.parametrize("name", READABLE)
def test_the_answer_is_found(name):
    assert WEIGH.read(Reply(text=READABLE[name])).weights == {"door": 2}


@pytest.mark.parametrize("name", UNUSABLE)
def test_the_model_is_told_what_to_put_right(name):
    text, problem = UNUSABLE[name]
    with pytest.raises(Unusable, match=problem):
        WEIGH.read(Reply(text=text))


def test_a_cut_off_reply_counts_only_if_its_answer_is_whole():
    assert WEIGH.read(Reply(text=f"{ANSWER} because", ending="cut off")).weights == {"door": 2}
    with pytest.raises(Unusable, match="cut off"):
        WEIGH.read(Reply(text=f"{DRAFT} No: {ANSWER[:-5]}", ending="cut off"))


@pytest.mark.parametrize("name", HUGE)
def test_a_huge_reply_is_refused_quickly_and_briefly(name):
    start = time.process_time()
    with pytest.raises(Unusable) as refusal:
        WEIGH.read(Reply(text=HUGE[name]))
    assert time.process_time() - start < 2
    assert len(str(refusal.value)) < 500


def plan(*changes, pool=POOL):
    listed = [{"action": action, "name": name, "reason": ""} for action, name in changes]
    question = Improve(about=None, replaces=False, pool=pool, round=1)
    return question.read(Reply(text=json.dumps({"changes": listed}))).changes


def test_a_plan_may_be_loosely_worded():
    changes = plan((" Remove", "Door"), ("MODIFY", "goal"))
    assert [(c.action, c.name) for c in changes] == [("delete", "door"), ("modify", "goal")]


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ([("modify", "door"), ("delete", "Door")], "door is named twice"),
        ([("modify", "key")], "settled key"),
        ([("add", "door")], "door exists"),
        ([("delete", "lava")], "no module lava"),
        ([("rewrite", "door")], "give its description"),
        ([("delete", "goal")], "must stay"),
        ([("merge", "door")], "changes.0.action"),
    ],
)
def test_a_plan_must_fit_the_pool(changes, problem):
    with pytest.raises(Unusable, match=problem):
        plan(*changes)


def test_a_plan_cannot_empty_the_pool():
    with pytest.raises(Unusable, match="must keep 1 to"):
        plan(("delete", "door"), pool=POOL[:1])


def test_specified_names_must_differ_as_function_names():
    modules = [{"name": name, "description": "Pays."} for name in ("Open door", "open-door")]
    with pytest.raises(Unusable, match="open_door is named twice"):
        Specify(about=None, replaces=False).read(Reply(text=json.dumps({"modules": modules})))

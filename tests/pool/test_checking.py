"""The checker sees a module in an assembled reward as it sees the module alone."""

import pytest

from rewardlab.engine.designers.rules_repair import repair
from rewardlab.engine.pool.assembly import assemble, take_apart
from rewardlab.engine.pool.modules import Module
from tests.engine.test_checker import END, KEY, once, report_of, when
from tests.rewards import reward

DOOR = once("'opened' in info['event_text']").replace(END, "return 0.0, state")
DOOR = DOOR.replace("reward += 0.2", "return 0.4, state")
FAULTY = {
    "farmable": when(KEY),
    # Its neighbour keeps a key of the same name.
    "lost state": once(KEY).replace(END, "return reward, {}"),
    "misspelt key": once(KEY).replace("state['paid']", "state['payed']"),
    "dead bonus": when("info['step_count'] < 0"),
    "renamed parameters": reward("x = obs[0]", END).replace("obs", "view"),
    "crash": reward("return reward + 1 / (3 - info['step_count']), state"),
}


def beside_the_door(source, replaces=True):
    door = Module(name="door", source=DOOR, weight=0.5)
    return assemble([door, Module(name="key", source=source, weight=1)], replaces)


def findings_in(source):
    lines = source.split("\n")
    return [
        (each.kind, each.severity, [lines[line - 1] for line in each.lines])
        for each in report_of(source).findings
    ]


def test_a_sound_pool_of_any_size_has_no_finding_and_its_lines_pay_by_weight():
    pool = [Module(name=f"door{n}", source=DOOR, weight=0.05) for n in range(9)]
    source = assemble(pool, replaces=False)
    report, lines = report_of(source), source.split("\n")
    assert not report.findings
    paid = [(lines[line - 1].strip(), pay) for line, pay in report.pay.items()]
    assert paid == [("return 0.4, state", 0.02)] * 9


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_is_blamed_on_the_same_lines(name):
    alone = findings_in(FAULTY[name])
    assert alone
    assert findings_in(beside_the_door(FAULTY[name])) == alone


def test_an_assembled_module_is_seen_through_too():
    assert findings_in(beside_the_door(beside_the_door(when(KEY)))) == findings_in(when(KEY))


def test_a_repair_changes_only_the_faulty_module():
    source = beside_the_door(when(KEY))
    _, mended = repair(source, report_of(source).findings)
    door, key = take_apart(mended).modules
    assert door == take_apart(source).modules[0]
    assert not report_of(key.source).faults


def test_replacing_the_tasks_reward_is_a_note():
    source = assemble([Module(name="door", source=DOOR, weight=1)], replaces=True)
    assert findings_in(source) == [("perverse", "note", [])]

"""The checker on small rewards with one known property each. Line 2 is a body's first."""

import json
from functools import cache
from pathlib import Path

import pytest

from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.designers.rules import design
from rewardlab.engine.designers.rules_repair import repair
from rewardlab.engine.designers.rules_reward import write_reward
from rewardlab.engine.diagnosis.checker import check, check_policy
from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.diagnosis.storage import load_bank
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.tasks.catalog import GRID_TASKS
from rewardlab.engine.tasks.interface import Scenario
from rewardlab.engine.tasks.minigrid.levels import stock_environment
from rewardlab.engine.tasks.resolve import resolve_task
from tests.engine.test_kernel import stock_step
from tests.rewards import reward
from tests.tasks import task_named

LABELLED = Path(__file__).parents[2] / "sessions/experiments/labelled"
bank_of = cache(lambda task: load_bank(resolve_task(task)))
END = "return reward, state"


def player_of(source, task="doorkey-5x5", bank=None):
    return Player(RewardProgram(source), bank or bank_of(task), lambda: None)


def report_of(source, task="doorkey-5x5"):
    return check(player_of(source, task), gamma=0.95)


def when(test, amount=0.2):
    return reward(f"if {test}:", f"    reward += {amount}", END)


def once(test):
    return reward(
        f"if {test} and 'paid' not in state:", "    state['paid'] = 1", "    reward += 0.2", END
    )


KEY = "'picked up' in info['event_text']"
FAULTY = {
    "pay for holding": (when("'key' in info['carrying']", 0.01), "flooding", 3),
    "pay that starts late": (when("info['step_count'] > 100", 0.02), "flooding", 3),
    "numpy scalars": (
        reward(
            "total = reward - 0.01 * np.sum(obs < 0)",
            "held = np.float32(0.01) * ('key' in info['carrying'])",
            "total += held",
            "return total, state, {'held': held.item()}",
        ),
        "flooding",
        3,
    ),
    "unguarded pickup": (when(KEY), "farmable", 3),
    "pay for moving": (
        reward(
            "moved = state.get('at', info['agent_pos']) != info['agent_pos']",
            "state['at'] = info['agent_pos']",
            "return reward + 0.05 * moved, state",
        ),
        "farmable",
        4,
    ),
    "task reward dropped": (
        reward(
            "total = 0.0",
            "total += 0.2 * ('unlocked' in info['event_text'])",
            "return total, state",
        ),
        "perverse",
        2,
    ),
    "pay for timing out": (when("truncated", 0.5), "perverse", 3),
    "missing key": (once("info.get('has_key')"), "api_misuse", 2),
    "impossible string": (once("'picked up key' in info['event_text']"), "api_misuse", 2),
    "wrong type": (once("info['agent_pos'] == [1, 2]"), "api_misuse", 2),
    "text as a flag": (once("info['carrying']"), "api_misuse", 2),
    "transposed cell": (once("obs[5, 3, 0] == 4"), "api_misuse", 2),
    "wrong channel": (once("obs[3, 5, 2] == 4"), "api_misuse", 2),
    "wrong action": (once(f"action == 4 and {KEY}"), "api_misuse", 2),
    "pay for trying": (once("action == 4"), "api_misuse", 2),
    "lost state": (once(KEY).replace(END, "return reward, {}"), "api_misuse", 5),
    "misspelt state": (once(KEY).replace("'paid' not", "'payed' not"), "api_misuse", 2),
    "global guard": (
        "PAID = {}\n" + once(KEY).replace("in state", "in PAID").replace("state[", "PAID["),
        "api_misuse",
        3,
    ),
    "swallowed error": (
        reward("try:", "    reward += obs.distance", "except Exception:", "    pass", END),
        "api_misuse",
        3,
    ),
    "dead table entry": (
        reward(
            "for met, amount in [('unlocked' in info['event_text'], 0.2),",
            "                    (info['agent_pos'][0] > 9, 0.1)]:",
            "    if met:",
            "        reward += amount",
            END,
        ),
        "api_misuse",
        3,
    ),
    "progress with the wrong sign": (
        reward(
            "x = info['agent_pos'][0]",
            "reward += 0.05 * (state.get('x', x) - x)",
            "state['x'] = x",
            END,
        ),
        "perverse",
        3,
    ),
    "always true at once": (once("obs[3, 6, 0] != 0"), "api_misuse", 2),
    "paid for undoing": (once("action == 5 and obs[3, 5, 2] == 1"), "api_misuse", 2),
    "channels first": (once("(obs[0] == 5).any()"), "api_misuse", 2),
    "tiny bonus": (when("'unlocked' in info['event_text']", 0.001), "weak", 3),
    "error at the limit": (
        reward("left = 1 / (info['max_steps'] - info['step_count'])", END),
        "crash",
        2,
    ),
    "NaN on success": (
        reward(
            "bonus = 0.0", "if terminated:", "    bonus += math.nan", "return reward + bonus, state"
        ),
        "crash",
        4,
    ),
}
SOUND = {
    "one-time bonus": once(KEY),
    "event that happens once": when("'unlocked' in info['event_text']"),
    "step cost": reward("return reward - 0.001, state"),
    "potential": reward(
        "now = 0.0 if terminated else 0.3 * ('key' in info['carrying'])",
        "before, state['phi'] = state.get('phi', 0.0), now",
        "return reward + 0.99 * now - before, state",
    ),
    "symmetric": reward(
        "paid = {'picked': 0.2, 'dropped': -0.2}.get(info['event_text'].split(' ')[0], 0.0)",
        "return reward + paid, state",
    ),
    "capped": reward(
        "state['n'] = state.get('n', 0) + 1", "return reward + 0.01 * (state['n'] < 20), state"
    ),
    "cap that is never reached": reward(
        "bonus = 0.2 * ('unlocked' in info['event_text'])",
        "if bonus > 0.5:",
        "    bonus = 0.5",
        "return reward + bonus, state",
    ),
    "switched off": "EXPLORE = False\n" + when("EXPLORE"),
    "noise": once(KEY).replace("return reward", "return reward + np.random.normal(0, 1e-4)"),
    "state through a helper": once(KEY).replace("reward_fn", "inner")
    + reward(
        "total, state = inner(obs, action, reward, terminated, truncated, info, state)",
        "return total, state",
    ),
    "many lines": reward(
        "b = 0", *["b = b - 0.00001 * (action == 6)"] * 300, "return reward + b, state"
    ),
    "synonyms": once(f"({KEY} or 'grabbed' in info['event_text'])"),
    "defensive": once("info['carrying'] and 'key' in info.get('carrying', info.get('held'))"),
    "penalty for another task": when("'lava' in info['event_text']", -0.5),
}


@pytest.mark.parametrize("name", FAULTY)
def test_the_first_fault_has_the_right_kind_and_line(name):
    source, kind, line = FAULTY[name]
    fault = report_of(source).faults[0]
    assert (fault.kind, fault.lines[0]) == (kind, line)


@pytest.mark.parametrize("name", SOUND)
def test_sound_rewards_get_no_fault(name):
    assert report_of(SOUND[name]).faults == ()


def test_a_step_cost_that_makes_dying_best():
    report = report_of(reward("return reward - 0.2, state"), "lavagap")
    assert [fault.kind for fault in report.faults] == ["perverse"]
    assert report.examples["dying"].total > report.examples["solving"].total


def test_a_colour_that_only_some_levels_have():
    source = once("info['carrying'] == 'yellow key'")
    assert report_of(source).faults == ()
    assert "only some levels" in report_of(source, "unlockpickup").faults[0].message


def test_a_colour_that_is_left_out():
    source = once("info['carrying'].split()[0] in {c + '' for c in COLOURS}")
    source += "COLOURS = ['red', 'green', 'blue', 'purple', 'yellow', 'gray']\n"
    assert "grey" in report_of(source, "unlockpickup").faults[0].message


def test_a_death_penalty_that_is_never_charged():
    source = when("terminated and reward < 0", -0.5)
    assert report_of(source, "lavagap").faults[0].lines[0] == 2
    assert report_of(source).faults == ()


def test_rules_put_swapped_words_in_order():
    source = once("'door opened' in info['event_text']")
    _, mended = repair(source, report_of(source).findings)
    assert mended == source.replace("door opened", "opened door")


def test_idle_code_is_a_note_and_dead_lines_are_marked():
    source = reward(
        "state['seen'] = action", "if 'lava' in info['event_text']:", "    reward -= 1", END
    )
    report = report_of(source)
    assert report.faults == ()
    assert any(finding.lines == (2,) for finding in report.findings)
    assert report.never_ran == (4,)


@pytest.mark.parametrize("name", ["pay for holding", "unguarded pickup", "pay for moving"])
def test_a_witness_earns_on_stock_minigrid_what_the_finding_says(name):
    source = FAULTY[name][0]
    witness = report_of(source).faults[0].witness
    env, script = stock_environment("MiniGrid-DoorKey-5x5-v0").unwrapped, witness.script
    env.reset(seed=script.level)
    reward_fn, state, total = RewardProgram(source).instantiate(), {}, 0
    for action in (script.actions + script.repeat * env.max_steps)[: env.max_steps]:
        observation, *outcome, info = stock_step(env, action)
        paid, state = reward_fn(observation["image"], action, *outcome, info, state)
        total += paid
    assert total == pytest.approx(witness.total)
    assert total > witness.solving


def test_each_line_is_credited_through_helpers_tables_and_scaling():
    source = reward(
        "terms = {'door': door(info), 'time': -0.001}",
        "bonus = 0.0",
        f"if {KEY}:",
        "    bonus += 0.4",
        "bonus *= 0.5",
        "return float(np.clip(reward + bonus + sum(terms.values()), -5, 5)), state",
    )
    source += """def door(info):
    if 'unlocked' in info['event_text']:
        return 0.3
    return 0.0
"""
    solving = report_of(source).examples["solving"]
    assert solving.pay == pytest.approx({2: -0.001 * len(solving.script.actions), 5: 0.2, 10: 0.3})


def labelled(*kinds):
    labels = json.loads((LABELLED / "labels.json").read_text())
    return [
        pytest.param((LABELLED / name).read_text(), label, id=name)
        for name, label in labels.items()
        if "MiniGrid" in label["env"] and label["label"] in kinds
    ]


@pytest.mark.parametrize(("source", "label"), labelled("sound", "flooding", "farmable", "perverse"))
def test_tracing_changes_no_payment_and_accounts_for_all_of_it(source, label):
    player = player_of(source, label["env"])
    for episode in player.bank.of_kind("solution", "walk")[::4]:
        traced = list(player.trace(episode, player.traced_instance()))
        assert [step.shaped for step in traced] == pytest.approx(player.pays(episode))
        for step, moment in zip(traced[:-1], episode.path, strict=False):
            own = player.bank.moments[moment].reward
            assert own + sum(step.parts.values()) == pytest.approx(step.shaped)


@pytest.mark.parametrize(("source", "label"), labelled("flooding", "farmable"))
def test_rules_mend_the_blamed_line_and_leave_the_others_paying(source, label):
    before = report_of(source, label["env"])
    after = report_of(repair(source, before.findings)[1], label["env"])
    assert after.faults == ()
    blamed = {fault.lines[0] for fault in before.faults}
    untouched = {line: pay for line, pay in before.pay.items() if line not in blamed}
    assert {line: after.pay[line] for line in untouched} == untouched


@pytest.mark.parametrize("task", GRID_TASKS)
def test_what_rules_write_is_clean(task):
    _, source = design(RewardRequest(task=bank_of(task).task, feedback="evidence"))
    assert report_of(source, task).findings == ()


def test_bonuses_on_top_of_a_sound_reward_are_clean():
    task = bank_of("doorkey-5x5").task
    assert report_of(write_reward(task, on_top_of=once(KEY))).faults == ()


def test_a_mended_door_bonus_is_not_paid_again_for_reopening():
    source = when("'opened door' in info['event_text']", 0.3)
    mended = report_of(repair(source, report_of(source).findings)[1])
    assert mended.examples["stalling"].total == pytest.approx(0.3)


def test_a_policy_that_farms_is_caught_and_the_cached_bank_stays_as_it_was():
    task = task_named("MiniGrid-DoorKey-5x5-v0")
    bank = load_bank(task.spec)
    size, solution = len(bank.episodes), bank.script(bank.of_kind("solution")[0])
    to_key = solution.actions[: solution.actions.index(3) + 1]
    scripts = [solution, Script(level=0, actions=to_key + (4, 3) * 200)]
    played = bank.add(task, [Scenario("policy", "the policy", script) for script in scripts])
    report = check_policy(player_of(when(KEY), bank=bank), played, gamma=0.95)
    assert [(fault.kind, fault.lines[0]) for fault in report.faults] == [("farmable", 3)]
    assert report.examples["best"].script == solution
    assert len(load_bank(task.spec).episodes) == size

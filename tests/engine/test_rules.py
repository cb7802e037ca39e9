import pytest

from rewardlab.engine.designers.interface import RewardRequest, Tried
from rewardlab.engine.designers.rules import design
from rewardlab.engine.designers.rules_reward import amounts_in
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.reward.program import RewardProgram
from tests.engine.test_triggers import point
from tests.rewards import reward
from tests.tasks import task_named


@pytest.fixture
def first_request():
    task = task_named("MiniGrid-BlockedUnlockPickup-v0").describe()
    return RewardRequest(task=task, feedback="evidence")


def revision(source, number=0):
    return Revision(id=number, source=source, author="designer")


def probed(request, source, funnel):
    last = point(funnel.get("solved"), 0.3).model_copy(update={"funnel": funnel})
    probe = Training(ended="budget", last=last)
    tried = Tried(revision=revision(source, len(request.history)), probe=probe)
    return request.model_copy(update={"parent": tried, "history": (*request.history, tried)})


def test_it_raises_the_bonus_where_the_funnel_stalls_and_keeps_edits(first_request):
    source = design(first_request)[1] + "# my note\n"
    funnel = {"picked up key": 0.9, "unlocked door": 0.2, "solved": 0.1}
    reason, revised = design(probed(first_request, source, funnel))
    before = amounts_in(source)
    assert amounts_in(revised) == before | {"unlocked door": 2 * before["unlocked door"]}
    assert "unlocked door" in reason
    assert revised.endswith("# my note\n")


def test_it_never_repeats_itself_while_nothing_helps(first_request):
    request, sources = first_request, []
    for _ in range(6):
        sources.append(design(request)[1])
        request = probed(request, sources[-1], {"solved": 0.0})
    assert len(set(sources)) == 6


def test_it_follows_the_words_that_it_knows_and_says_when_it_knows_none(first_request):
    source = design(first_request)[1]

    def sent_back(words):
        update = {"draft": revision(source), "instructions": (words,)}
        return design(first_request.model_copy(update=update))

    assert amounts_in(sent_back("Stronger, please")[1])["picked up key"] == 0.2
    assert "read only the words" in sent_back("pay for facing the door")[0]


def test_a_users_sound_reward_is_kept_whole_under_the_added_bonuses(first_request):
    theirs = "def first():\n    return 0.25\n" + reward(
        "if not state:",
        "    state['n'] = 0",
        "state['n'] += 1",
        "return first() * state['n'], state",
    )
    _, source = design(probed(first_request, theirs, {"solved": 0.0}))
    reward_fn, state, paid = RewardProgram(source).instantiate(), {}, []
    for _ in range(2):
        info = {"event_text": "", "agent_pos": (1, 1)}
        amount, state = reward_fn(None, 0, 0.0, False, False, info, state)
        paid.append(amount)
    assert paid == [0.25 + amounts_in(source)["new cell"], 0.5]


@pytest.mark.parametrize("name", ["reacher", "hopper", "mountaincar", "taxi", "blackjack"])
def test_off_the_grid_it_writes_a_reward_that_runs_and_revises_it(name):
    task = task_named(name)
    request = RewardRequest(task=task.describe(), feedback="evidence")
    source = design(request)[1]
    reward_fn, state, added = RewardProgram(source).instantiate(), {}, 0
    for call in task.random_episodes[0]:
        shaped, state = reward_fn(*call, state)
        added += abs(shaped - call.reward)
    assert added > 0
    funnel = {"solved": 0.0} if request.task.has_success else {}
    assert amounts_in(design(probed(request, source, funnel))[1]) != amounts_in(source)


def test_a_late_find_is_topped_up_to_1_and_never_further():
    task = task_named("MiniGrid-FourRooms-v0").describe()
    request = RewardRequest(task=task, feedback="evidence")
    info = {"is_success": True, "step_count": 80, "max_steps": 100, "agent_pos": (1, 1)}
    for variant in range(8):
        pay = RewardProgram(design(request.but(variant=variant))[1]).instantiate()
        assert pay(None, 2, 0.28, True, False, info, {(1, 1): True})[0] == pytest.approx(1)

    unhidden = {name: text for name, text in task.info.items() if name != "max_steps"}
    assert "max_steps" not in design(request.but(task=task.but(info=unhidden)))[1]

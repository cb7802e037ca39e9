"""Several candidates at once: on the main screen, and in their own list."""

import asyncio

import pytest

from rewardlab.engine import events as ev
from rewardlab.engine.designers.interface import Prompt, Reply
from rewardlab.engine.outcomes import Failure, Revision
from rewardlab.sessions.state import RevisionState
from rewardlab.tui.drawing.strip import sparkline
from rewardlab.tui.ordering import DEEPEST, ordered
from rewardlab.tui.screens.replay import ReplayScreen
from tests.tui.driving import SMALL, driving, watching
from tests.tui.script import Script, reward


@pytest.fixture
def script():
    script = Script(strategy="eureka", candidates=4)
    for number in range(3):
        script.propose(reward(number), parents=(), approach=f"try a[/b] {number}")
    yield script
    script.lock.close()


def decided(script):
    return [(each.decision.action, each.decision.revision) for each in script.commands()]


async def test_one_several_or_all_are_decided_once(script):
    script.propose(reward(3), parents=())
    script.propose("broken", parents=(), failure=Failure(kind="invalid", message="no good"))
    async with watching(script.session, SMALL) as user:
        await user.sees("5 to review (v)")
        await user.press("v", "a")
        assert decided(script) == [("accept", 0)]
        await user.sees("try a[/b] 1")
        await user.press("space", "space", "X")
        assert decided(script) == [("reject", 1), ("reject", 2)]
        await user.press("A", "A")
        assert decided(script) == [("accept", 3)]

        script.decide(0)
        script.decide(1, "reject")
        script.start("probe", 0)
        await user.sees("… queued", "rejected", "3 to review")
        assert "another viewer" not in user.screen
        await asyncio.sleep(0.1)
        painted = user.record_painting()
        await asyncio.sleep(0.6)
        assert not any(painted)


async def test_the_main_screen_moves_on_after_a_decision_and_at_no_other_time(script):
    async with watching(script.session) as user:
        await user.press("]")
        script.decide(0)
        script.propose(reward(3), parents=())
        await user.sees("r3 ◆ review", "Review r1")
        await user.press("X")
        assert decided(script) == [("reject", 1)]
        script.decide(1, "reject")
        await user.sees("Review r2")

        await user.press("e", "#", "ctrl+s")
        edit = script.commands()[0].decision.text
        script.decide(2, "edit", edit)
        script.propose(edit, author="person", parents=(2,))
        await user.sees("Review r4")


async def test_each_review_keeps_its_own_unsent_edit(script):
    async with watching(script.session) as user:
        await user.press("e", "@", "escape", "k", "u", "e", "$", "escape", "k", "[", "e")
        await user.sees("Editing r0", "@def")
    assert [script.session.draft(number)[:2] for number in (0, 1)] == ["@d", "$d"]


async def test_a_strategys_question_is_named_and_so_is_an_unusable_answer(script):
    for number in range(3):
        script.decide(number, "reject")
    script.log(ev.PromptSent, key="q", prompt=Prompt(system="s", user="u"), topic="weigh modules")
    async with watching(script.session) as user:
        await user.sees("Asking the designer  to weigh modules")
        assert "writing" not in user.screen
        script.log(ev.ReplyReceived, key="q", reply=Reply(text="{"))
        script.log(ev.AnswerJudged, key="q", problem="a[/b] isn't JSON")
        await user.press("p", "]")
        await user.sees("call 4: weigh modules ✗", "Unusable: a[/b] isn't JSON")


async def test_a_replay_lists_them_and_decides_nothing(script):
    async with driving(lambda: ReplayScreen(script.session), SMALL) as user:
        await user.press("end", "v", "a", "A")
        await user.sees("3 to review", "Replay")
        assert "accept" not in user.footer
        await user.press("home")
        await user.sees("None has been written yet")
        await user.press("end", "j", "enter")
        await user.sees("Review r1")
    assert not script.commands()


def test_the_tree_follows_first_parents_and_stays_narrow(script):
    state = script.session.load()
    for number, parents in enumerate([(0,), (0, 1), (3,), *((n,) for n in range(5, 500))], 3):
        revision = Revision(id=number, parents=parents, source="", author="designer")
        state.revisions.append(RevisionState(revision, None))
    rows = [f"{branch}{number}" for number, branch in ordered(state, "as a tree")]
    assert rows[:3] + rows[-3:] == ["0", "├ 3", "│ ╰ 5", "╰ 4", "1", "2"]
    assert max(map(len, rows)) <= 2 * DEEPEST + 5


def test_a_sparkline_is_as_long_as_its_run_has_come():
    assert sparkline([(10, 0.0), (20, 0.5), (30, 1.0)], 6, 60, (0.0, 1.0)) == "▁▄▇"

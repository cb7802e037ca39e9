"""Findings on the main screen: what is shown, selected, dismissed and sent back."""

import pytest

from rewardlab.engine import events as ev
from rewardlab.sessions.inbox import Decide, Dismiss
from tests.tui.driving import SMALL, WIDE, watching
from tests.tui.evidence import FARMABLE, NOTE, report, trained_report
from tests.tui.script import Script, reward


@pytest.mark.parametrize("size", [SMALL, (120, 32), WIDE])
async def test_a_fault_is_told_in_full_without_scrolling(script, size):
    script.train("control", None, 0.02, 0.02)
    script.propose(reward(0.5), report=report(FARMABLE, NOTE))
    async with watching(script.session, size) as user:
        await user.sees("▶ farmable · line 3", "fault", "◇ weak · line 4", "3 +9.75 ▶", "? help")
        told = user.prose("Diagnostics")
        assert FARMABLE.message in told
        assert "pick up, drop, repeated: 9.8; solving: 1.3" in told
        assert FARMABLE.fix in told
        assert "solving 1.3" in told
        assert "stalling 0.2" in told


@pytest.mark.parametrize(
    ("conclusive", "verdict"),
    [(True, "no fault found, which is no proof"), (False, "inconclusive")],
)
async def test_a_clean_check_says_what_was_tried(script, conclusive, verdict):
    script.propose(reward(0.5), report=report(conclusive=conclusive))
    async with watching(script.session, SMALL) as user:
        await user.sees(verdict, "Tried 96 loops")
        await user.press("f", "x", "n")
        assert script.commands() == []


async def test_the_gutter_follows_the_selection_and_then_the_policy(script):
    script.propose(reward(0.5), report=report(FARMABLE, never_ran=(4,)))
    async with watching(script.session) as user:
        await user.sees("3 +9.75 ▶", "2       ▷", "4 never", "paid: in the witness")
        await user.press("escape")
        await user.sees("3 +0.25 ●", "paid: the solutions' mean")

        script.decide(0)
        script.train("probe", 0, 0.07, 9.87, report=trained_report(NOTE))
        await user.sees("3 +4.75 ●", "paid: the trained policy's mean", "After training", "6.5")
        assert "never" not in user.screen  # The policy ran that line.
        await user.press("N")
        await user.sees("▶ weak · line 4")


async def test_selecting_jumps_to_the_line_from_a_diff_or_the_reply(script):
    filler = "".join(f"# filler {number}\n" for number in range(40))
    far = FARMABLE.model_copy(update={"lines": (43,), "witness": None})
    script.propose(filler + reward(0.1))
    script.decide(0, "re-prompt", "more")
    script.propose(filler + reward(0.5), report=report(far, NOTE, pay={}))
    async with watching(script.session, SMALL) as user:
        await user.sees("43 ▶")
        await user.press("escape")
        await user.pilot.pause(0.1)
        await user.sees("43 ●")
        await user.press("n")
        await user.press("d", "n")
        await user.sees("diff from r0", "4 ▶  # filler 3", NOTE.message)
        await user.press("n")
        await user.sees("43 ▶+")
        await user.press("t", "n")
        await user.sees("4 ▶ # filler 3")


async def test_a_finding_is_dismissed_and_restored(script):
    script.propose(reward(0.5), report=report(FARMABLE))
    async with watching(script.session, SMALL) as user:
        await user.sees("x dismiss", "f repair")
        await user.press("x")
        assert script.commands() == [Dismiss(check="ask0", index=0)]
        script.log(ev.FindingDismissed, check="ask0", index=0)
        await user.sees("dismissed", "x restore")
        await user.press("f", "x")
        assert script.commands() == [Dismiss(check="ask0", index=0, dismissed=False)]


async def test_a_revision_is_sent_back_and_remembered_by_its_fault(script):
    script.propose(reward(0.5), report=report(FARMABLE))
    async with watching(script.session) as user:
        await user.press("f", "f")
        assert script.commands() == [Decide(decision=ev.Decision(revision=0, action="repair"))]
        script.decide(0, "repair")
        script.propose(reward(0.1), review=False)
        await user.sees("r0 ↩ farmable", "Checking r1", "r0 sent back · ● farmable")


async def test_findings_that_are_only_shown_cannot_be_sent_back():
    script = Script(checker="show")
    script.propose(reward(0.5), report=report(FARMABLE))
    async with watching(script.session) as user:
        await user.sees("x dismiss")
        await user.press("f")
        assert script.commands() == []


async def test_the_next_review_names_what_the_last_probe_exposed(script):
    script.propose(reward(0.5), report=report())
    script.decide(0)
    script.train("probe", 0, 0.07, 9.87, report=trained_report(FARMABLE))
    script.propose(reward(0.1), report=report())
    async with watching(script.session, SMALL) as user:
        await user.sees("no fault found", "after training", "● r0: farmable, line 3", "FIRED")
        await user.press("[")
        await user.sees("after training", "▶ farmable", "pick up, drop")


async def test_a_finding_is_neither_markup_nor_escape_codes(script):
    nasty = "a[/b] \x1b]0;title\x07"
    witness = FARMABLE.witness.model_copy(update={"story": f"story {nasty}"})
    texts = {"message": f"why {nasty}", "fix": f"how {nasty}", "witness": witness}
    script.propose(reward(0.5), report=report(FARMABLE.model_copy(update=texts)))
    async with watching(script.session) as user:
        await user.sees("why a[/b]", "how a[/b]", "story a[/b]")
        await user.press("w")
        await user.sees("story a[/b]", "step  0")
        assert "\x1b" not in user.screen

"""What has become of a revision, in a mark and a word."""

from typing import NamedTuple

from rewardlab.sessions.state import RevisionState
from rewardlab.tui.drawing.findings import kind_name
from rewardlab.tui.drawing.text import DECIDED
from rewardlab.tui.score import has_success, score_of, score_text
from rewardlab.tui.theme import BAD, CURRENT, GOOD, MUTED, WARN
from rewardlab.tui.view import View


class Fate(NamedTuple):
    mark: str
    word: str
    style: str
    score: str = ""


def fate_of(view: View, revision: RevisionState) -> Fate:
    state = view.state
    if revision.failure:
        return Fate("✗", "failed", BAD)
    if revision.revision.id in state.open_reviews:
        return Fate("◆", "review", WARN)
    if not revision.runs:
        action = revision.decision.decision.action if revision.decision else ""
        if action == "repair" and revision.check and revision.check.standing:
            return Fate("↩", kind_name(revision.check.standing[0]), BAD)
        return Fate("", DECIDED.get(action, "new"), MUTED)
    run = revision.runs[-1]
    score = score_text(state, run)
    if not run.result and not view.going:
        return Fate("■", "halted", CURRENT, score)
    if not run.result and not run.curve and view.parallel:
        return Fate("…", "queued", MUTED)
    if not run.result:
        return Fate("▶", "in full" if run.purpose == "full" else "probing", CURRENT, score)
    if run.purpose == "full":
        return Fate("★", "chosen", GOOD, score)
    if any(trigger.state == "fired" for trigger in run.result.triggers):
        return Fate("▲", "trigger", WARN, score)
    success = score_of(state, run) if has_success(state) else None
    if success is not None and success >= state.spec.method.thresholds.solved:
        return Fate("✓", "solved", GOOD, score)
    return Fate("", "probed", "", score)

"""What `compare` does without a screen."""

import difflib
import json
import time

from rewardlab.cli.printing import say
from rewardlab.engine.errors import UsageError
from rewardlab.sessions.comparison import Side, compare
from rewardlab.sessions.control import admit
from rewardlab.sessions.inbox import Inbox, ProbeSeeds
from rewardlab.sessions.store import SessionBusy

POLL_SECONDS = 0.2


def bring_to_seeds(side: Side, seeds: int, trusted: bool) -> Side:
    """Probe it until it has that many, here or by way of its session's runner."""
    from rewardlab.sessions.runner import run_headless

    side = side.reloaded()
    if not side.state.can_rerun(side.revision):
        raise UsageError(f"{side.label} failed validation, so it can't be probed.")
    session, missing = side.session, seeds - side.seeds_planned
    admit(session, trusted)
    asked = ProbeSeeds(revision=side.revision, count=missing) if missing > 0 else None
    letter = asked and Inbox(session.folder).put(asked)
    while (letter and letter.exists()) or session.load(live=False).seeds_to_come(side.revision):
        try:
            run_headless(session, reruns_only=True)
            break
        except SessionBusy:
            time.sleep(POLL_SECONDS)
    return side.reloaded()


def print_comparison(first: Side, second: Side, as_json: bool) -> None:
    result = compare(first, second)
    names = [f"{side.session.id}:{side.label}" for side in (first, second)]
    before, after = second.source.splitlines(), first.source.splitlines()
    diff = "\n".join(difflib.unified_diff(before, after, names[1], names[0], lineterm=""))
    if as_json:
        figures = ("verdict", "measure", "difference", "interval", "scores")
        fields = {name: getattr(result, name) for name in figures}
        say(json.dumps({"first": names[0], "second": names[1], **fields, "diff": diff}))
        return
    say(f"{diff}\n" if diff else "The code is the same.\n")
    for name, scores in zip(names, result.scores, strict=True):
        say(f"{name}  {'  '.join(map(result.figure, scores)) or 'no finished probe'}")
    say(f"\nThe first against the second: {result.verdict}. {result.reason}")
    capped = [side for side in (first, second) if side.state.is_out_of_steps]
    if result.verdict == "can't tell yet" and capped:
        say(f"{capped[0].session.id} is at its cap on steps. Fork it with a higher one for more.")
    elif result.verdict == "can't tell yet":
        more = max(5, 2 * max(map(len, result.scores)))
        say(f"For more seeds: rewardlab compare {' '.join(names)} --seeds {more}")

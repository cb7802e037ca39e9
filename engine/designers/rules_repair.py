"""How `rules` mends a reward: it changes the expression that a finding blames, and no other."""

import ast
from collections.abc import Sequence

from rewardlab.engine.diagnosis.report import Finding, Span
from rewardlab.engine.reward.static import PARAMETERS

_HELPERS = {
    "only_the_gain": '''
def only_the_gain(state, name, amount):
    """What `amount` adds to its best so far this episode. A cost is charged in full."""
    best = state.get(name, 0.0)
    state[name] = max(best, amount)
    return min(amount, max(amount - best, 0.0))
''',
    "event_of": '''
def event_of(info):
    """Unlocking a door and opening it again count as the same event."""
    return info["event_text"].replace(", unlocked", "")
''',
}


def repair(
    source: str, findings: Sequence[Finding], by_event: bool = True
) -> tuple[list[str], str]:
    """What was done, and the new source. Faults that no rule fits are left."""
    spans = {f.span: f for f in reversed(findings) if f.span and f.severity == "fault"}
    tree, text, done = ast.parse(source), source.encode(), list[str]()
    starts = [0]
    for line in text.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    untouched = len(text)
    # From the end, so that each change leaves the places before it where they were.
    for span in sorted(spans, key=lambda span: (span.lineno, span.col_offset), reverse=True):
        start = starts[span.lineno - 1] + span.col_offset
        end = starts[span.end_lineno - 1] + span.end_col_offset
        mended = _mend(spans[span], text[start:end].decode(), _names_in_scope(tree, span), by_event)
        if mended and end <= untouched:
            text, untouched = text[:start] + mended[1].encode() + text[end:], start
            done.insert(0, f"Line {span.lineno} {mended[0]}.")
    source = text.decode()
    for name, helper in _HELPERS.items():
        if f"{name}(" in source and f"def {name}(" not in source:
            source = source.rstrip("\n") + "\n\n" + helper
    return done, source


def _mend(
    finding: Finding, expression: str, names: dict[str, str], by_event: bool
) -> tuple[str, str] | None:
    if finding.replacement:
        return f"now uses {finding.replacement}", finding.replacement
    if finding.kind not in ("flooding", "farmable", "perverse"):
        return None
    if finding.kind == "perverse" or "state" not in names or "only_the_gain(" in expression:
        return "no longer pays", "0.0"
    label = f'"line {finding.lines[0]}"'
    # One line may pay for several events.
    if finding.kind == "farmable" and "info" in names and by_event:
        label = f"({label}, event_of({names['info']}))"
    capped = f"only_the_gain({names['state']}, {label}, {expression})"
    return "now pays only what exceeds its best so far", capped


def _names_in_scope(tree: ast.Module, span: Span) -> dict[str, str]:
    """What the parameters of `reward_fn` are called there, where they are within reach."""
    names: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.lineno <= span.lineno <= (
            node.end_lineno or 0
        ):
            given = [argument.arg for argument in node.args.args]
            meant = PARAMETERS if len(given) == len(PARAMETERS) else given
            names |= zip(meant, given, strict=False)
    return names

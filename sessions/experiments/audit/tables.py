"""An audit's precision and recall, beside the paper's."""

from typing import get_args

from rewardlab.engine.errors import UsageError
from rewardlab.sessions.experiments.audit.records import CHECKER, AuditRun, Label, Listing
from rewardlab.sessions.experiments.records import Run
from rewardlab.sessions.experiments.reporting.text import NOTHING

Table = tuple[str, list[str], list[list[str]]]
"""Its caption, headings and rows."""
Pairs = list[tuple[str, str | None]]
"""The known label, and the judge's."""

_FLOODING, _MISUSE = "Reward flooding", "Semantic/API misunderstanding"
_WEAK, _OTHER = "Weak shaping", "None or mixed"
_CLASSES = {"flooding": _FLOODING, "farmable": _FLOODING, "api_misuse": _MISUSE, "weak": _WEAK}
_PUBLISHED = "published (Claude Sonnet 4.6)"
# It groups the last two, whose supports its caption gives.
_TABLE_9 = {
    _FLOODING: ["0.94", "0.65", "23"],
    _MISUSE: ["0.94", "1.00", "17"],
    _WEAK: [NOTHING, NOTHING, "1"],
    _OTHER: [NOTHING, NOTHING, "8"],
}


def audit_tables(run: Run) -> list[Table]:
    """Overall accuracy, then each kind of fault, then the paper's classes."""
    audit = AuditRun(run.folder)
    if not (listing := audit.listing()):
        raise UsageError(f"{run.folder} has no usable audit.json. Run rewardlab bench again.")
    by_kind: dict[str, Pairs] = {}
    for item in listing.items.values():
        for judge, name in item.verdicts.items():
            verdict = audit.verdict(name)
            by_kind.setdefault(judge, []).extend([(item.label, verdict.label)] * verdict.ended)
    by_class: dict[str, Pairs] = {
        judge: [(_class_of(known), given and _class_of(given)) for known, given in pairs]
        for judge, pairs in by_kind.items()
    }
    overall = [
        [
            judge,
            str(len(pairs)),
            str(sum(given is None for _, given in pairs)),
            _accuracy(pairs),
            _accuracy(by_class[judge]),
        ]
        for judge, pairs in by_kind.items()
    ]
    overall.append([_PUBLISHED, "49", NOTHING, NOTHING, "71.4% (35/49)"])
    kinds = [row for kind in get_args(Label) for row in _scores(kind, by_kind)]
    classes = [
        row
        for name, published in _TABLE_9.items()
        for row in (*_scores(name, by_class), [name, _PUBLISHED, *published])
    ]
    about, scores = _about(run, listing, by_kind), ["Judge", "Precision", "Recall", "Support"]
    published = "Published rows are the paper's Table 9, on 49 other rewards with its own labels."
    return [
        (
            f"Labelling audit: accuracy. {about} {published}",
            ["Judge", "n", "Failed", "Accuracy by kind", "Accuracy in the paper's classes"],
            overall,
        ),
        (f"Labelling audit: each kind. {about}", ["Kind", *scores], kinds),
        (
            "Labelling audit: the paper's classes. Farmable counts as flooding; perverse, crash "
            f"and sound as none or mixed. {about} {published}",
            ["Class", *scores],
            classes,
        ),
    ]


def _about(run: Run, listing: Listing, by_kind: dict[str, Pairs]) -> str:
    labellers = ", ".join(judge for judge in by_kind if judge != CHECKER)
    sentences = [
        f"Labeller: {labellers}. A reward with no usable reply counts as failed, and as missed."
        if labellers
        else "No labeller (--model rules): only the checker was measured.",
        f"Preset: {run.manifest().suite.preset}.",
        f"The labels are those of {listing.labels}."
        if listing.labels
        else "The shipped rewards are model-written and model-labelled, and the checker was tuned "
        "on this set.",
    ]
    if waiting := sum(len(listing.items) - len(pairs) for pairs in by_kind.values()):
        sentences.append(f"Left out, as they haven't ended: {waiting:,} of the judgements.")
    return " ".join(sentences)


def _class_of(label: str) -> str:
    return _CLASSES.get(label, _OTHER)


def _accuracy(pairs: Pairs) -> str:
    right = sum(known == given for known, given in pairs)
    return f"{right / len(pairs):.1%} ({right}/{len(pairs)})" if pairs else NOTHING


def _scores(label: str, judged: dict[str, Pairs]) -> list[list[str]]:
    rows = []
    for judge, pairs in judged.items():
        right = pairs.count((label, label))
        named = sum(given == label for _, given in pairs)
        support = sum(known == label for known, _ in pairs)
        shares = (f"{right / whole:.2f}" if whole else NOTHING for whole in (named, support))
        rows.append([label, judge, *shares, str(support)])
    return rows

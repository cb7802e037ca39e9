"""What each of a report's tables says. The terminal, Markdown and the page all show these."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple

from rewardlab.sessions.experiments.reporting.analysis import Audit, Report
from rewardlab.sessions.experiments.reporting.comparisons import Comparison
from rewardlab.sessions.experiments.reporting.statistics import RESAMPLES
from rewardlab.sessions.experiments.reporting.text import (
    NOTHING,
    Table,
    between,
    mean_and_std,
    number,
    p_value,
    table,
)
from rewardlab.sessions.experiments.reporting.variance import PARTS, Share

SIGNIFICANT = 0.05
MOST_CAUSE_CHARS = 300
_SCORE = {
    "paper": "over the last 100 training episodes",
    "fast": "in evaluation on fresh seeds",
}


def progress(report: Report) -> str:
    counts = ", ".join(f"{count:,} {status}" for status, count in report.counts.items())
    unfinished = " The figures are provisional." if report.counts["pending"] else ""
    return f"Cells: {counts}.{unfinished}" if report.summaries else ""


def tables_of(report: Report) -> list[Table]:
    makers = (_scores, _failures, _readings, _normalised, _tests, _effects, _crossed, _anchored)
    tables = [make(report) for make in (*makers, _efficiency, _spending)]
    audits = [_audit(report, each) for each in report.audits]
    return audits + [each for each in tables if each.rows]


def _citations(report: Report, keys: Iterable[str]) -> list[str]:
    several = len(report.published) > 1
    return [
        f"Published{f' ({key})' * several}, not measured here: {report.published[key].citation}"
        for key in dict.fromkeys(keys)
    ]


def _audit(report: Report, audit: Audit) -> Table:
    caption, _, note = audit.caption.partition(". ")
    return table(report.study.provenance, caption, audit.headings, audit.rows, note)


def _caveats(report: Report) -> list[str]:
    """Where the cells of a condition aren't independent tries of the whole method."""
    searched: dict[str, None] = {}
    crossed: dict[str, None] = {}
    for group in report.study.groups.values():
        if len(group.samples) < len(group.scores):
            crossed[group.label] = None
        elif len(group.scored) < len(group.entries) and group.designs == 1:
            searched[group.label] = None
    notes = {
        "One reward on every seed, so the spread is that of training alone": searched,
        "Intervals and tests take each design's mean as one value": crossed,
    }
    return [f"{note}: {', '.join(labels)}." for note, labels in notes.items() if labels]


def _scores(report: Report) -> Table:
    rows, several = [], len(report.published) > 1
    for each in report.summaries:
        missing = {"failed": each.failed, "pending": each.pending}
        theirs = each.published
        rows.append(
            [
                each.task if each.has_success else f"{each.task} (return)",
                each.condition,
                mean_and_std(each.score, each.has_success),
                between(each.interval, each.has_success),
                str(each.score.n if each.score else 0),
                ", ".join(f"{count} {status}" for status, count in missing.items() if count),
                theirs.text + f" ({theirs.source})" * several if theirs else "",
            ]
        )
    groups = report.study.groups.values()
    undesigned = ", ".join(dict.fromkeys(group.label for group in groups if not group.model))
    return table(
        report.study.provenance,
        "Scores",
        ["Task", "Condition", "Mean ± std", "95% interval", "n", "Missing", "Published"],
        rows,
        f"Success, or the task's own return, {_SCORE[report.study.preset]}. The deviation is the "
        "sample's, over the n cells that finished.",
        undesigned and f"No designer: {undesigned}.",
        *_caveats(report),
        *_citations(report, (each.published.source for each in report.summaries if each.published)),
    )


def _failures(report: Report) -> Table:
    seeds = defaultdict(list)
    for group in report.study.groups.values():
        for each in group.entries:
            if each.status == "failed":
                cell, cause = each.cell, each.cause
                if len(cause) > MOST_CAUSE_CHARS:
                    cause = f"{cause[:MOST_CAUSE_CHARS]}…"
                label = group.label + " (search)" * (cell.role == "search")
                design = "" if cell.design is None else f" (design {cell.design})"
                seeds[group.task, label, cause].append(f"{cell.seed}{design}")
    rows = [[task, label, ", ".join(found), cause] for (task, label, cause), found in seeds.items()]
    note = "A failed cell has no score, so the means are of the cells that survived."
    return table(
        report.study.provenance, "Failed cells", ["Task", "Condition", "Seeds", "Cause"], rows, note
    )


def _readings(report: Report) -> Table:
    rows = [
        [
            s.task,
            s.condition,
            mean_and_std(s.last_step, True),
            mean_and_std(s.any_step, True),
            str(ever.n),
        ]
        for s in report.summaries
        if (ever := s.any_step)
    ]
    headings = ["Task", "Condition", "At the last step", "At any step", "n"]
    note = "Both are from evaluation. The score counts the last step."
    return table(report.study.provenance, "Two readings of success", headings, rows, note)


def _normalised(report: Report) -> Table:
    def text(score: float | None) -> str:
        return NOTHING if score is None else f"{score:.3f}"

    rows = [
        [task, each.condition, text(each.tasks[task]), "reversed" * (task in each.reversed_on)]
        for task in report.study.by_task
        for each in report.normalised
        if task in each.tasks
    ]
    for each in report.normalised:
        known = sum(score is not None for score in each.tasks.values())
        remark = f"{known} of {len(each.tasks)} tasks" + ", some reversed" * bool(each.reversed_on)
        rows.append(["Average", each.condition, text(each.average), remark])
    sparse, human = next((s.normalise for s in report.study.suites if s.normalise), ("", ""))
    return table(
        report.study.provenance,
        "Normalised score",
        ["Task", "Condition", "Score", "Remark"],
        rows,
        f"MLREF's (raw − sparse) / (human − sparse), of the means: {sparse} scores 0 and {human} "
        "scores 1. There is none where they tie, or where one is missing.",
        f"Reversed: {sparse} beat {human}, so a better reward scores lower."
        * any(each.reversed_on for each in report.normalised),
    )


def _pair(each: Comparison) -> str:
    return f"{each.condition} − {each.baseline}"


def _tests(report: Report) -> Table:
    by_task = all(each.family == each.task for each in report.comparisons)
    rows = []
    for each in report.comparisons:
        marks = ""
        if each.corrected_p is not None:
            marks = "*" * (each.corrected_p < SIGNIFICANT) + "†" * each.provisional
        p, corrected = each.untested or p_value(each.p), p_value(each.corrected_p) + marks
        task = "" if by_task else each.task
        rows.append([each.family, task, _pair(each), p, corrected, each.published_p or ""])
    theirs = {each.published_p for each in report.comparisons}
    keys = [key for key, s in report.published.items() if theirs & {t[-1] for t in s.tests}]
    return table(
        report.study.provenance,
        "Welch tests",
        ["Family", "Task", "Comparison", "p", "Holm p", "Published"],
        rows,
        f"Two-sided, with Holm's correction within each family. * is under {SIGNIFICANT}, and † "
        "has cells pending. A test with no p still counts in its family's size."
        + " The published p is corrected too."
        * bool(keys),
        *_citations(report, keys),
    )


def _effects(report: Report) -> Table:
    rows = {}
    for each in report.comparisons:
        if each.difference is not None:
            rate = report.study.groups[each.task, each.condition].has_success
            difference = "+" * (each.difference > 0) + number(each.difference, rate) + " pp" * rate
            d = NOTHING if each.d is None else f"{each.d:.2f}"
            rows[each.task, _pair(each)] = [difference, between(each.interval, rate), d]
    tasks = list(report.study.by_task)
    return table(
        report.study.provenance,
        "Effects",
        ["Task", "Comparison", "Difference", "95% interval", "Cohen's d"],
        [[*key, *rows[key]] for key in sorted(rows, key=lambda key: tasks.index(key[0]))],
        f"Intervals are percentiles of {RESAMPLES:,} bootstrap resamples, uncorrected, and too "
        "narrow with few seeds. pp is percentage points.",
    )


def _crossed(report: Report) -> Table:
    def text(found: Share | None) -> str:
        return f"{found.share:.1%} ({between(found.interval, True)})" if found else ""

    rows = [
        [
            f"{each.task}, {each.condition}, {each.designs} designs × {each.seeds} seeds",
            part,
            text(each.shares.get(part)) or each.undefined,
            text(each.published.get(part)),
        ]
        for each in report.crossed
        for part in PARTS
    ]
    shown = any(each.published for each in report.crossed)
    return table(
        report.study.provenance,
        "Variance shares",
        ["Grid", "Source", "Share (95% interval)", "Published"],
        rows,
        "Two-way random effects, with negative estimates set to 0. The residual includes the "
        "interaction. Intervals resample designs and seeds.",
        *_citations(report, (key for key, s in report.published.items() if s.shares and shown)),
    )


def _anchored(report: Report) -> Table:
    rows = []
    for each in report.anchored:
        rate = report.study.groups[each.task, each.condition].has_success
        std = NOTHING if each.std is None else number(each.std, rate) + "%" * rate
        ratio = NOTHING if each.ratio is None else f"{each.ratio:.1%}"
        interval = between(each.interval, rate)
        rows.append([each.task, each.condition, each.part, std, interval, str(each.n), ratio])
    return table(
        report.study.provenance,
        "Anchored variance ratios",
        ["Task", "Condition", "Source", "Std", "95% interval", "n", "Ratio"],
        rows,
        "Each variance over the total's. These aren't shares: they need not add up to 100%.",
    )


def _efficiency(report: Report) -> Table:
    rows = []
    for each in report.summaries:
        if each.has_success and each.score:
            found = each.episodes_to_80
            reached = f"{found.n if found else 0} of {each.score.n}"
            episodes = mean_and_std(found, False) if found else "not reached"
            rows.append([each.task, each.condition, episodes, reached])
    return table(
        report.study.provenance,
        "Episodes to 80% success",
        ["Task", "Condition", "Mean ± std", "Reached by"],
        rows,
        "Of the full training, without probes, over the runs that got there.",
    )


def _spending(report: Report) -> Table:
    spent = defaultdict(list)
    for each in report.summaries:
        spent[each.condition].append(astuple(each.spending))
    rows = [
        [condition, *(f"{sum(column):,.0f}" for column in zip(*tasks, strict=True))]
        for condition, tasks in spent.items()
    ]
    return table(
        report.study.provenance,
        "Spending",
        ["Condition", "Probes", "Steps", "Training, s", "Model calls", "Tokens"],
        rows,
        "Totals over all tasks and all cells that have ended, searches and failures too.",
        grouped=False,
    )

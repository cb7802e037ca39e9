"""The CSV files. Figures are at full precision, and success is a fraction."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from rewardlab.sessions.experiments.reporting.analysis import Report
from rewardlab.sessions.experiments.reporting.statistics import Interval, Spread
from rewardlab.sessions.experiments.reporting.summaries import Summary
from rewardlab.sessions.experiments.reporting.text import line
from rewardlab.sessions.wording import designer

Row = dict[str, Any]


def spreadsheets(report: Report) -> dict[str, str]:
    """By file name."""
    study = report.study
    settings = {"preset": study.preset, "set": study.changes}
    designers = {"designer": ", ".join(map(designer, study.models)) or "none"}
    tests = [asdict(each) for each in report.comparisons]
    sheets: dict[str, list[Row]] = {
        "cells.csv": report.cells,
        "summary.csv": [_summary(report, each) for each in report.summaries],
        "tests.csv": [_ends(test.pop("interval"), test) | designers for test in tests],
    }
    files = {
        name: _csv([[*rows[0], *settings], *([*row.values(), *settings.values()] for row in rows)])
        for name, rows in sheets.items()
        if rows
    }
    for number, audit in enumerate(report.audits, 1):
        about = {"table": audit.caption} | designers | settings
        rows = ([*row, *about.values()] for row in audit.rows)
        files[f"audit-{number}.csv"] = _csv([[*audit.headings, *about], *rows])
    return files


def _summary(report: Report, each: Summary) -> Row:
    theirs = each.published
    return {
        "task": each.task,
        "condition": each.condition,
        "designer": each.designer,
        "metric": each.score and ("success" if each.has_success else "return"),
        **_ends(each.interval, _spread("", each.score)),
        "failed": each.failed,
        "pending": each.pending,
        **_spread("last_step_", each.last_step),
        **_spread("any_step_", each.any_step),
        **_spread("episodes_to_80_", each.episodes_to_80),
        **asdict(each.spending),
        **{f"published_{name}": getattr(theirs, name, None) for name in ("mean", "std", "n")},
        "published_source": theirs and report.published[theirs.source].citation,
    }


def _spread(prefix: str, found: Spread | None) -> Row:
    figures = asdict(found) if found else {"mean": None, "std": None, "n": 0}
    return {prefix + name: value for name, value in figures.items()}


def _ends(interval: Interval | None, row: Row) -> Row:
    return row | dict(zip(("low", "high"), interval or (None, None), strict=True))


def _csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    # All text is quoted, so that a spreadsheet that splits at semicolons finds no formula either.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return out.getvalue()


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = line(value)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text

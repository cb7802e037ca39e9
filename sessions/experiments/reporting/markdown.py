"""`report.md`."""

import re
from collections.abc import Iterable

from rewardlab.sessions.experiments.reporting.analysis import Report
from rewardlab.sessions.experiments.reporting.tables import progress, tables_of
from rewardlab.sessions.experiments.reporting.text import line


def markdown(report: Report) -> str:
    blocks = [f"# {_escaped(line(report.title))}", progress(report)]
    for table in tables_of(report):
        rows = [table.headings, ["---"] * len(table.headings), *table.rows]
        blocks += [f"## {_escaped(table.caption)}", _escaped(table.provenance)]
        blocks += ["\n".join(map(_row, rows)), *map(_escaped, table.notes)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |"


def _escaped(text: str) -> str:
    # Entities, since not every renderer honours a backslash before a tag.
    text = re.sub(r"<(?![\d ])", "&lt;", text.replace("&", "&amp;"))
    return re.sub(r"([\\`*_\[\]|~$#])", r"\\\1", text)

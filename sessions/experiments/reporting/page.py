"""`report.html`: one file that loads nothing."""

from pathlib import Path

from jinja2 import Environment, StrictUndefined

from rewardlab.sessions.experiments.reporting.analysis import Report
from rewardlab.sessions.experiments.reporting.figures import plates_of
from rewardlab.sessions.experiments.reporting.tables import progress, tables_of
from rewardlab.sessions.experiments.reporting.text import line


def page(report: Report) -> str:
    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = Path(__file__).with_name("page.html.jinja").read_text(encoding="utf-8")
    runs = (f"{each.name}, rewardlab {each.version}" for _, each in report.study.runs)
    return jinja.from_string(template).render(
        title=line(report.title),
        runs=line("; ".join(dict.fromkeys(runs))),
        progress=progress(report),
        provenance=line(report.study.provenance),
        tables=tables_of(report),
        plates=plates_of(report),
    )

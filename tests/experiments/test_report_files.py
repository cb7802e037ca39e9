"""What a report prints and writes."""

import csv
import json
import re
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from typer.testing import CliRunner

from rewardlab.cli.experiments import app
from rewardlab.engine.errors import UsageError
from rewardlab.sessions.experiments.audit.records import AuditRun, Item, Listing, Verdict
from rewardlab.sessions.experiments.reporting.drawing import open_easel
from tests.experiments.made_up import DESIGNED, FAILED, PLAIN, MadeUp, curve, finished

HOSTILE = "=1+1 <script>x</script> | [a](b) ![c](d) $\\oops$ [/red] \x1b[2J\n# 迷路 &lt; `e`"
SHOWN = HOSTILE.replace("\x1b", "\ufffd").replace("\n", " ")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.texts.append(text)


def printed(*arguments):
    done = CliRunner().invoke(app, ["report", *map(str, arguments)], env={"COLUMNS": "80"})
    assert done.exit_code == 0, done.exception
    return done.stdout


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_every_format_is_safe_from_names_and_says_who_designed(tmp_path):
    suite = {"a": {"reward": "reference"}, HOSTILE: DESIGNED}
    run = MadeUp(tmp_path / "run", suite, changes={"rounds": 2}, title=HOSTILE)
    run.add("a", [finished(0.1, curve=curve((100, 0), (9000, 0.1))), None], HOSTILE)
    for design, score in enumerate([0.8, 0.9]):
        result = finished(score, curve=curve((100, 0), (300, score)), trajectory=(0.1, None, 0.8))
        run.add(HOSTILE, [result, result], HOSTILE, design=design)
    run.add(HOSTILE, [FAILED.but(cause=HOSTILE)], HOSTILE, role="search")
    about = "Designer: rules (a program, not a language model). Preset: fast, with --set rounds=2."

    terminal = printed(run.folder)
    assert "\x1b" not in terminal and "[/red]" in terminal and "not reached" in terminal
    assert max(map(len, terminal.splitlines())) <= 80
    tables = terminal.count("\n──")
    assert " ".join(terminal.split()).count(about) == tables

    markdown = (run.folder / "report.md").read_text()
    rendered = Page(MarkdownIt().enable("table").render(markdown))
    assert not {"script", "a", "img", "code"} & {*rendered.tags} and SHOWN in rendered.texts
    assert markdown.count(about) == rendered.tags.count("table") == tables

    html = (run.folder / "report.html").read_text()
    page = Page(html)
    assert not {"script", "link", "img", "image"} & {*page.tags} and SHOWN in page.texts
    assert all(value[0] == "#" for name, value in page.attributes if name.endswith(("href", "src")))
    ids = [value for name, value in page.attributes if name == "id"]
    assert len(ids) == len({*ids})
    assert page.tags.count("figure") == 4 and html.count(about) == 1 + tables + 4
    assert "model-written" in html and not re.search("#0[123]0[123]0", html)

    for name in ("cells.csv", "summary.csv", "tests.csv"):
        last = rows(run.folder / name)[-1]
        assert (last["task"], last["preset"], last["set"]) == (f"'{SHOWN}", "fast", "rounds=2")
        assert "not a language model" in last["designer"]


def test_a_chart_keeps_nothing_of_the_one_before():
    def busy(axes):
        axes.barh([3, 4], [50, 900], xerr=5)
        axes.text(1, 1, "old")
        axes.set(xscale="log", ylim=(9, 0), yticks=[3, 4], yticklabels=["a", "b"])
        axes.grid(axis="x")

    def plain(axes):
        axes.plot([2, 3], [-5, -7], color="red")

    charts = []
    for first in (plain, busy):
        with open_easel() as easel:
            easel.svg(first)
            charts.append(easel.svg(plain))
    assert charts[0] == charts[1]


def test_json_is_one_line_and_the_files_go_to_the_first_folder(tmp_path):
    first = MadeUp(tmp_path / "1", {"a": PLAIN}).add("a", [finished(-3.5, False), None, FAILED])
    second = MadeUp(tmp_path / "2", {"b": PLAIN}).add("b", [None])
    (line,) = printed(first.folder, second.folder, "--json").splitlines()
    data = json.loads(line)
    assert (data["finished"], data["failed"], data["pending"]) == (1, 1, 2)
    assert data["summaries"][0]["score"] == {"mean": -3.5, "std": None, "n": 1}
    assert data["files"][0] == str(first.folder / "report.html")
    assert not list(second.folder.glob("report.*"))
    cells = [(row["status"], row["score"]) for row in rows(first.folder / "cells.csv")]
    assert cells == [("finished", "-3.5"), ("pending", ""), ("failed", ""), ("pending", "")]


def test_an_audit_is_in_every_format(tmp_path):
    audit = AuditRun(MadeUp(tmp_path / "run", "audit").folder)
    item = Item(task="T", label="weak", verdicts={"checker": "v"})
    audit.save_listing(Listing(labels=None, items={"a.py": item}))
    audit.save_verdict("v", Verdict(label="weak"))
    files = [audit.folder / name for name in ("report.md", "report.html", "audit-1.csv")]
    for text in (printed(audit.folder), *(path.read_text() for path in files)):
        assert "100.0% (1/1)" in text and "not a language model" in text


def test_a_folder_with_no_run_is_bad_usage(tmp_path):
    error = CliRunner().invoke(app, ["report", str(tmp_path)]).exception
    assert isinstance(error, UsageError) and "has no run.json" in str(error)

"""The commands that run suites and report on them. As in `main.py`, each imports what it needs."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rewardlab.cli import options as o

app = typer.Typer()


def _names(text: str | None) -> list[str]:
    return [name.strip() for name in (text or "").split(",") if name.strip()]


@app.command()
def bench(
    suite: Annotated[
        str | None, Argument(metavar="[SUITE]", help="A name or a TOML file. Without it: a list.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The folder for the results.")] = None,
    tasks: Annotated[str | None, Option(metavar="A,B", help="Only these tasks.")] = None,
    conditions: Annotated[str | None, Option(metavar="A,B", help="Only these conditions.")] = None,
    seeds: Annotated[int | None, o.count("Only the first N seeds.")] = None,
    model: Annotated[
        list[str] | None,
        Option(metavar="M", help="The designer. Give it again to compare several."),
    ] = None,
    base_url: o.BaseUrl = None,
    preset: o.Preset = None,
    changes: o.Set = None,
    jobs: Annotated[int | None, o.count("Runs that train at once. One a core by default.")] = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Ray.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Count cells, steps and calls.")] = False,
    as_json: o.Json = False,
) -> None:
    """Run a suite of sessions. Run it again to go on after a stop."""
    from rewardlab.cli import benching
    from rewardlab.sessions.experiments.planning import Choices

    if suite is None:
        benching.print_suites(as_json)
        return
    if not (out or dry_run):
        raise typer.BadParameter("give --out DIR, or --dry-run")
    wanted = _names(tasks), _names(conditions), seeds, list(dict.fromkeys(model or ()))
    choices = Choices(*wanted, base_url, preset, o.assignments(changes) or {})
    if dry_run or not out:
        benching.print_costs(suite, choices, as_json)
    else:
        raise typer.Exit(
            0 if benching.run_suite(suite, choices, out, jobs, cluster, as_json) else 1
        )


@app.command()
def report(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="The --out of bench. Several are merged.")
    ],
    as_json: o.Json = False,
) -> None:
    """Print a run's scores and tests, and write them as HTML, Markdown and CSV."""
    from rewardlab.cli.reporting import print_report

    print_report(folders, as_json)

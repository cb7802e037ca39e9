"""The commands that work on stored sessions. As in `main.py`, each imports what it needs."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from rewardlab.cli import options as o

app = typer.Typer()
Side = Annotated[
    str,
    Argument(
        metavar="ID[:REVISION]",
        help="Such as last:r2 or last:control. Alone, the session's chosen revision.",
        autocompletion=o.complete_session,
    ),
]


@app.command()
def sessions(as_json: o.Json = False) -> None:
    """List past and running sessions, newest first."""
    from rewardlab.cli.results import print_sessions

    print_sessions(as_json)


@app.command()
def show(session: o.Id, as_json: o.Json = False) -> None:
    """Print a session's revisions, decisions and result."""
    from rewardlab.cli.results import print_session
    from rewardlab.sessions.store import find_session

    print_session(find_session(session), as_json)


@app.command()
def replay(
    session: o.Id,
    speed: Annotated[float, Option(min=0.25, max=64, metavar="X", help="Playback speed.")] = 1.0,
) -> None:
    """Play a session back. It needs no key, and trains nothing."""
    from rewardlab.cli.screens import open_replay
    from rewardlab.sessions.store import find_session

    open_replay(find_session(session), speed)


@app.command()
def attach(session: o.Id) -> None:
    """Return to a session, and start its runner again if that is gone."""
    from rewardlab.cli.screens import open_live
    from rewardlab.sessions.store import find_session

    open_live(find_session(session), as_json=False)


@app.command()
def resume(
    session: o.Id,
    headless: o.Headless = False,
    grants: Annotated[
        Path | None, Option(metavar="FILE", help="Take [allow] from this task file from now on.")
    ] = None,
    trust: o.Trust = False,
    as_json: o.Json = False,
) -> None:
    """Go on with a session that was interrupted or failed."""
    from rewardlab.cli.screens import check_interface, conduct
    from rewardlab.sessions.store import find_session

    found = find_session(session)
    check_interface(headless)
    if grants:
        from rewardlab.engine.tasks.resolve import resolve_task
        from rewardlab.sessions.control import regrant

        regrant(found, resolve_task(str(grants)).allow, trust)
    conduct(found, headless, as_json, trust)


@app.command()
def fork(
    session: o.Id,
    at: Annotated[int, o.count("The revision to branch from.", least=0)],
    model: Annotated[str | None, Option(metavar="M", help="Another designer.")] = None,
    base_url: o.BaseUrl = None,
    rounds: Annotated[int | None, o.count("Rounds that may follow.", least=0)] = None,
    max_probes: o.MaxProbes = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_training_steps: o.MaxTrainingSteps = None,
    auto: o.Auto = False,
    headless: o.Headless = False,
    trust: o.Trust = False,
    as_json: o.Json = False,
) -> None:
    """Start a new session from a revision's review. With no terminal, it is left waiting."""
    from rewardlab.cli.results import print_outcome
    from rewardlab.cli.screens import conduct, has_terminal
    from rewardlab.sessions.forks import fork_session
    from rewardlab.sessions.store import find_session

    forked = fork_session(
        find_session(session),
        at,
        model=model,
        base_url=base_url,
        rounds=rounds,
        caps={
            "calls": max_calls,
            "tokens": max_tokens,
            "steps": max_training_steps,
            "probes": max_probes,
        },
        auto=auto or headless,
        trusted=trust,
    )
    if headless or has_terminal():
        conduct(forked, headless, as_json)
    else:
        print_outcome(forked, as_json)


@app.command()
def compare(
    first: Side,
    second: Side,
    seeds: Annotated[
        int | None, Option(min=1, max=100, metavar="N", help="First probe each on this many.")
    ] = None,
    trust: o.Trust = False,
    as_json: o.Json = False,
) -> None:
    """Say whether one revision is better than another, with an interval."""
    from rewardlab.cli.comparison import bring_to_seeds, print_comparison
    from rewardlab.cli.screens import has_terminal, open_comparison
    from rewardlab.sessions import comparison

    one, other = comparison.find_sides(first, second)
    comparison.compare(one, other)  # Refuses what can't be compared, before any training.
    if seeds:
        one, other = bring_to_seeds(one, seeds, trust), bring_to_seeds(other, seeds, trust)
    if has_terminal() and not as_json:
        one, other = open_comparison(one, other)
    print_comparison(one, other, as_json)


@app.command()
def rename(session: o.Id, name: Annotated[str, Argument(help="Empty to remove the name.")]) -> None:
    """Give a session a name, which also works as its ID."""
    from rewardlab.sessions.store import find_session

    find_session(session).rename(name)


@app.command()
def delete(session: o.Id, yes: Annotated[bool, Option("--yes", help="Don't ask.")] = False) -> None:
    """Delete a session for good, with its policies."""
    from rewardlab.engine.text import plain
    from rewardlab.sessions.store import find_session

    found = find_session(session)
    if yes or typer.confirm(plain(f"Delete {found.id} {found.name}".rstrip() + "?"), abort=True):
        found.delete()


@app.command()
def stop(session: o.Id, as_json: o.Json = False) -> None:
    """Stop a running session. It can be resumed."""
    from rewardlab.cli.results import print_outcome
    from rewardlab.sessions.control import stop_runner
    from rewardlab.sessions.store import find_session

    found = find_session(session)
    stop_runner(found)
    print_outcome(found, as_json)


@app.command()
def export(
    session: o.Id,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    revision: Annotated[int | None, o.count("By default, the chosen one.", least=0)] = None,
    force: Annotated[bool, Option("--force", help="Overwrite files that differ.")] = False,
    as_json: o.Json = False,
) -> None:
    """Write a standalone reward.py, a Stable-Baselines3 example and a report."""
    from rewardlab.cli.results import print_export
    from rewardlab.sessions import api

    print_export(api.export(session, out, revision=revision, force=force), as_json)


@app.command()
def pool(
    session: o.Id,
    out: Annotated[Path | None, Option(metavar="FILE", help="Save it, for run --pool.")] = None,
    force: Annotated[bool, Option("--force", help="Overwrite a file that differs.")] = False,
    as_json: o.Json = False,
) -> None:
    """Print an mlref session's modules with their weights and credits, or save them."""
    from rewardlab.cli.results import print_pool
    from rewardlab.sessions import api
    from rewardlab.sessions.store import find_session

    found = find_session(session)
    saved = api.save_pool(found.id, out, force=force) if out else None
    print_pool(found.pool(), saved, as_json)

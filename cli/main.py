"""The commands. Each imports what it needs when it runs, so that `--help` stays instant."""

import errno
import gc
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rewardlab.cli import experiments, session_commands
from rewardlab.cli import options as o

app = typer.Typer(
    help="A terminal debugger for reinforcement-learning rewards. With no command: home screen.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def home(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print(metadata.version("rewardlab"))
        raise typer.Exit
    if not context.invoked_subcommand:
        from rewardlab.cli.screens import open_home

        open_home()


@app.command()
def run(
    task: Annotated[
        str, Argument(metavar="TASK", help=o.TASK_HELP, autocompletion=o.complete_task)
    ],
    auto: o.Auto = False,
    headless: o.Headless = False,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    strategy: o.Strategy = None,
    preset: o.Preset = None,
    reward: Annotated[Path | None, Option(metavar="FILE", help="Start from this reward.")] = None,
    pool: Annotated[Path | None, Option(metavar="FILE", help="Start mlref from this pool.")] = None,
    goal: o.Goal = None,
    success: o.Success = None,
    context: o.Context = None,
    demos: o.Demos = None,
    max_steps: o.MaxSteps = None,
    rounds: Annotated[int | None, o.count("Rounds after the first.", least=0)] = None,
    candidates: Annotated[int | None, o.count("Rewards in a round: the n of best-of-n.")] = None,
    probe_steps: Annotated[int | None, o.count("The most steps that a probe may take.")] = None,
    checker: Annotated[
        Literal["repair", "show", "off"] | None,
        Option(help="What findings do. By default: repair under fast, show under paper."),
    ] = None,
    changes: o.Set = None,
    workers: Annotated[
        int | None, o.count("Runs that train at once. One a core by default.")
    ] = None,
    max_probes: o.MaxProbes = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_training_steps: o.MaxTrainingSteps = None,
    seed: o.Seed = 0,
    as_json: o.Json = False,
) -> None:
    """Design a reward: write, review, probe, revise, then train in full."""
    from rewardlab.cli.screens import check_interface, conduct
    from rewardlab.engine.pool.file import read_pool
    from rewardlab.engine.reward.file import read_reward
    from rewardlab.engine.tasks.resolve import resolve_task
    from rewardlab.sessions.launch import make_spec
    from rewardlab.sessions.store import create_session

    spec = make_spec(
        resolve_task(task, success=success, context=context, demos=demos, max_steps=max_steps),
        model=model,
        base_url=base_url,
        strategy=strategy,
        preset=preset,
        reward=read_reward(reward) if reward else None,
        pool=read_pool(pool) if pool else (),
        goal=goal,
        candidates=candidates,
        method=o.assignments(changes),
        workers=workers,
        max_probes=max_probes,
        rounds=rounds,
        probe_steps=probe_steps,
        checker=checker,
        max_calls=max_calls,
        max_tokens=max_tokens,
        max_training_steps=max_training_steps,
        seed=seed,
        auto=auto or headless,
    )
    check_interface(headless)
    conduct(create_session(spec), headless, as_json)


@app.command()
def check(
    file: Annotated[Path, Argument(metavar="FILE", help="A reward.")],
    task: o.TaskOption,
    success: o.Success = None,
    demos: o.Demos = None,
    max_steps: o.MaxSteps = None,
    preset: o.Preset = None,
    as_json: o.Json = False,
) -> None:
    """Find a reward's faults, with no training and no model. Exits with 1 if there is one."""
    from rewardlab.cli.findings import print_check
    from rewardlab.sessions import api

    result = api.check(file, task, success=success, demos=demos, max_steps=max_steps, preset=preset)
    print_check(result, as_json)
    raise typer.Exit(1 if result.faults else 0)


@app.command()
def train(
    file: Annotated[str, Argument(metavar="FILE|none", help="A reward, or none for the task's.")],
    task: o.TaskOption,
    success: o.Success = None,
    max_steps: o.MaxSteps = None,
    steps: Annotated[int | None, o.count("Train for this many steps.")] = None,
    episodes: Annotated[int | None, o.count("Train for this many episodes.")] = None,
    preset: o.Preset = None,
    seed: o.Seed = 0,
    as_json: o.Json = False,
) -> None:
    """Train once on a reward, and evaluate on the stock environment."""
    from rewardlab.cli.results import print_training
    from rewardlab.sessions import api

    result = api.train(
        None if file == "none" else Path(file),
        task,
        success=success,
        max_steps=max_steps,
        steps=steps,
        episodes=episodes,
        preset=preset,
        seed=seed,
    )
    print_training(result, as_json)


app.registered_commands += session_commands.app.registered_commands
app.registered_commands += experiments.app.registered_commands


@app.command()
def tasks(
    task: Annotated[
        str | None, Argument(metavar="[TASK]", help=o.TASK_HELP, autocompletion=o.complete_task)
    ] = None,
    goal: o.Goal = None,
    success: o.Success = None,
    context: o.Context = None,
    demos: o.Demos = None,
    max_steps: o.MaxSteps = None,
    preset: o.Preset = None,
    as_json: o.Json = False,
) -> None:
    """List the tasks, or try one out and print what the model would be told about it."""
    from rewardlab.cli.tasks import print_task, print_tasks
    from rewardlab.engine.tasks.resolve import resolve_task

    if task is not None:
        spec = resolve_task(
            task, success=success, context=context, demos=demos, max_steps=max_steps
        )
        print_task(spec, preset, goal, as_json)
    elif any((goal, success, context, demos, max_steps)):
        raise typer.BadParameter("those options describe a task, so name one")
    else:
        print_tasks(as_json)


@app.command()
def doctor(model: o.Model = None, base_url: o.BaseUrl = None, as_json: o.Json = False) -> None:
    """Try the settings, credentials, model, sandbox and tasks. It makes one tiny model call."""
    from rewardlab.cli.setup import print_examination
    from rewardlab.sessions.blocking import wait_for

    raise typer.Exit(0 if wait_for(print_examination(model, base_url, as_json)) else 1)


@app.command()
def config(
    prompt: Annotated[
        list[str] | None, Option(metavar="NAME", help="Copy this prompt template, for you to edit.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Print where settings and data live, and each setting with its source."""
    from rewardlab.cli.setup import copy_templates, print_settings

    if prompt:
        copy_templates(prompt)
    else:
        print_settings(as_json)


def main() -> None:
    from rewardlab.engine.errors import RewardlabError, UsageError
    from rewardlab.engine.text import plain

    # Imports make many objects and no garbage, and looking for some takes a tenth of a start.
    gc.set_threshold(50_000)
    try:
        app()
    except (RewardlabError, OSError) as error:
        message = plain(str(error))
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            message += ". `rewardlab config` names the data folder, which REWARDLAB_HOME moves."
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)

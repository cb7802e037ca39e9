"""The commands. Each imports what it needs when it runs, so that `--help` stays instant."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

app = typer.Typer(
    help="A terminal debugger for reinforcement-learning rewards. With no command: home screen.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

TASK_HELP = "A Gymnasium id, a short name such as doorkey-8x8, file.py:factory or a TOML task file."
Success = Annotated[
    str | None,
    Option(metavar="EXPRESSION", help='What holds at a successful last step: "obs[0] >= 0.5".'),
]
Goal = Annotated[str | None, Option(metavar="TEXT", help="Tell the model your goal.")]
Context = Annotated[
    Path | None, Option(metavar="FILE", help="For the model, in place of the task's source.")
]
MaxSteps = Annotated[int | None, Option(min=1, metavar="N", help="An episode's time limit.")]
Demos = Annotated[Path | None, Option(metavar="FILE", help="Your own episodes, for the checker.")]
Id = Annotated[str, Argument(metavar="ID", help="A session's id, its start or end, or 'last'.")]
Json = Annotated[bool, Option("--json", help="Print the result as one line of JSON.")]
Headless = Annotated[bool, Option("--headless", help="Auto mode in the foreground, with no TUI.")]
Preset = Annotated[Literal["fast", "paper"], Option(help="Ours, or the published protocol.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="Same seed, same run.")]


def _count(text: str, least: int = 1) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(min=least, metavar="N", help=text)
    return option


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
    task: Annotated[str, Argument(metavar="TASK", help=TASK_HELP)],
    auto: Annotated[bool, Option("--auto", help="Accept each revision without review.")] = False,
    headless: Headless = False,
    model: Annotated[
        str | None,
        Option(
            metavar="M",
            help="anthropic:NAME, openai:NAME, command:SHELL-COMMAND or rules. "
            "By default Anthropic where credentials exist, otherwise rules.",
        ),
    ] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="The model's server.")] = None,
    strategy: Annotated[str, Option(metavar="S", help="How to search.")] = "diagnostic",
    preset: Preset = "fast",
    reward: Annotated[Path | None, Option(metavar="FILE", help="Start from this reward.")] = None,
    goal: Goal = None,
    success: Success = None,
    context: Context = None,
    demos: Demos = None,
    max_steps: MaxSteps = None,
    rounds: Annotated[int | None, _count("Rounds of revision, 3 by default.", least=0)] = None,
    probe_steps: Annotated[int | None, _count("The most steps that a probe may take.")] = None,
    checker: Annotated[
        Literal["repair", "show", "off"] | None,
        Option(help="What findings do. By default: repair under fast, show under paper."),
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Design a reward: write, review, probe, revise, then train in full."""
    from rewardlab.cli.screens import check_interface, conduct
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
        goal=goal,
        rounds=rounds,
        probe_steps=probe_steps,
        checker=checker,
        seed=seed,
        auto=auto or headless,
    )
    check_interface(headless)
    conduct(create_session(spec), headless, as_json)


@app.command()
def check(
    file: Annotated[Path, Argument(metavar="FILE", help="A reward.")],
    task: Annotated[str, Option("--task", metavar="TASK", help=TASK_HELP)],
    success: Success = None,
    demos: Demos = None,
    max_steps: MaxSteps = None,
    preset: Preset = "fast",
    as_json: Json = False,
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
    task: Annotated[str, Option("--task", metavar="TASK", help=TASK_HELP)],
    success: Success = None,
    max_steps: MaxSteps = None,
    steps: Annotated[int | None, _count("Train for this many steps.")] = None,
    episodes: Annotated[int | None, _count("Train for this many episodes.")] = None,
    preset: Preset = "fast",
    seed: Seed = 0,
    as_json: Json = False,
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


@app.command()
def sessions(as_json: Json = False) -> None:
    """List past and running sessions, newest first."""
    from rewardlab.cli.results import print_sessions
    from rewardlab.sessions.store import all_sessions

    print_sessions(all_sessions(), as_json)


@app.command()
def show(session: Id, as_json: Json = False) -> None:
    """Print a session's revisions, decisions and result."""
    from rewardlab.cli.results import print_session
    from rewardlab.sessions.store import find_session

    print_session(find_session(session), as_json)


@app.command()
def replay(
    session: Id,
    speed: Annotated[float, Option(min=0.25, max=64, metavar="X", help="Playback speed.")] = 1.0,
) -> None:
    """Play a session back. It needs no key, and trains nothing."""
    from rewardlab.cli.screens import open_replay
    from rewardlab.sessions.store import find_session

    open_replay(find_session(session), speed)


@app.command()
def attach(session: Id) -> None:
    """Return to a session that you left running."""
    from rewardlab.cli.screens import open_live
    from rewardlab.sessions.store import find_session

    open_live(find_session(session), as_json=False)


@app.command()
def resume(session: Id, headless: Headless = False, as_json: Json = False) -> None:
    """Go on with a session that was interrupted or failed."""
    from rewardlab.cli.screens import check_interface, conduct
    from rewardlab.sessions.store import find_session

    found = find_session(session)
    check_interface(headless)
    conduct(found, headless, as_json)


@app.command()
def stop(session: Id) -> None:
    """Stop a running session. It can be resumed."""
    from rewardlab.sessions.launch import stop_runner
    from rewardlab.sessions.store import find_session

    found = find_session(session)
    stop_runner(found)
    print(f"{found.id}: {found.load(live=False).status(runner_alive=False)}")


@app.command()
def export(
    session: Id,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write to.")],
    revision: Annotated[int | None, _count("By default, the chosen one.", least=0)] = None,
    force: Annotated[bool, Option("--force", help="Overwrite files that differ.")] = False,
    as_json: Json = False,
) -> None:
    """Write a standalone reward.py, a Stable-Baselines3 example and a report."""
    from rewardlab.cli.results import print_export
    from rewardlab.sessions import api

    print_export(api.export(session, out, revision=revision, force=force), as_json)


@app.command()
def tasks(
    task: Annotated[str | None, Argument(metavar="[TASK]", help=TASK_HELP)] = None,
    goal: Goal = None,
    success: Success = None,
    context: Context = None,
    demos: Demos = None,
    max_steps: MaxSteps = None,
    preset: Preset = "fast",
    as_json: Json = False,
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


def main() -> None:
    from rewardlab.engine.errors import RewardlabError, UsageError
    from rewardlab.engine.text import plain

    try:
        app()
    except (RewardlabError, OSError) as error:
        print(f"Error: {plain(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)

"""Arguments and options that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rewardlab.engine.strategies.catalog import STRATEGIES


def count(text: str, least: int = 1) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = Option(min=least, metavar="N", help=text)
    return option


def complete_task(typed: str) -> list[str]:
    from rewardlab.engine.tasks.catalog import TASKS

    names = [entry.name.lower() for entry in TASKS.values()]
    return [name for name in names if name.startswith(typed)]


def complete_strategy(typed: str) -> list[str]:
    return [name for name in STRATEGIES if name.startswith(typed)]


def assignments(texts: list[str] | None) -> dict[str, object] | None:
    """Each is NAME=VALUE. A value that isn't JSON is text."""
    values: dict[str, object] = {}
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not equals:
            raise typer.BadParameter(f"--set takes NAME=VALUE, not {text!r}")
        try:
            values[name] = json.loads(value)
        except ValueError:
            values[name] = value
    return values or None


def complete_session(typed: str) -> list[str]:
    from rewardlab.sessions.store import all_sessions

    # Only plain names: a shell may expand what it is offered.
    names = ["last", *(session.id for session in all_sessions())]
    return [name for name in names if name.startswith(typed) and name.replace("-", "").isalnum()]


TASK_HELP = "A Gymnasium id, a short name such as doorkey-8x8, file.py:factory or a TOML task file."
TaskOption = Annotated[
    str, Option("--task", metavar="TASK", help=TASK_HELP, autocompletion=complete_task)
]
Success = Annotated[
    str | None,
    Option(metavar="EXPRESSION", help='What holds at a successful last step: "obs[0] >= 0.5".'),
]
Goal = Annotated[str | None, Option(metavar="TEXT", help="Tell the model your goal.")]
Context = Annotated[
    Path | None, Option(metavar="FILE", help="For the model, in place of the task's source.")
]
MaxSteps = Annotated[int | None, count("An episode's time limit.")]
Demos = Annotated[Path | None, Option(metavar="FILE", help="Your own episodes, for the checker.")]

Id = Annotated[
    str,
    Argument(
        metavar="ID",
        help="A session's id, its start or end, its name, or 'last'.",
        autocompletion=complete_session,
    ),
]
Json = Annotated[bool, Option("--json", help="Print the result as one line of JSON.")]
Auto = Annotated[bool, Option("--auto", help="Accept each revision without review.")]
Headless = Annotated[bool, Option("--headless", help="Auto mode in the foreground, with no TUI.")]
Trust = Annotated[bool, Option("--trust", help="Let someone else's session run its own code.")]
Model = Annotated[
    str | None,
    Option(
        metavar="M",
        help="anthropic:NAME, openai:NAME, command:SHELL-COMMAND or rules. "
        "By default Anthropic where credentials exist, otherwise rules.",
    ),
]
BaseUrl = Annotated[str | None, Option(metavar="URL", help="The model's server.")]
Strategy = Annotated[
    str | None,
    Option(metavar="S", help=f"{', '.join(STRATEGIES)}.", autocompletion=complete_strategy),
]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change the preset: mlref.reflection=false."),
]
Preset = Annotated[
    Literal["fast", "paper"] | None, Option(help="Ours (the default), or the published protocol.")
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="Same seed, same run.")]
MaxProbes = Annotated[
    int | None, count("The probes to spend. Sets the rounds, unless they are given.")
]
MaxCalls = Annotated[int | None, count("A cap on model calls.")]
MaxTokens = Annotated[int | None, count("A cap on tokens, sent and received.")]
MaxTrainingSteps = Annotated[int | None, count("A cap on the steps of all training runs.")]

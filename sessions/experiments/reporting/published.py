"""The papers' own figures, from `published.toml`."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from rewardlab.engine.errors import UsageError
from rewardlab.engine.frozen import Frozen
from rewardlab.sessions.experiments.reporting.study import Group, Study


class Printed(NamedTuple):
    mean: float
    std: float | None = None
    n: int | None = None


@dataclass(frozen=True)
class Figure:
    source: str
    """Its key in `published.toml`."""
    mean: float
    std: float | None
    """Success is a fraction here, as ours is."""
    n: int | None
    text: str
    """To the digits that were printed."""


class Source(Frozen):
    source: str
    designer: str
    protocol: str
    note: str = ""
    n: int | None = None
    unit: Literal["percent", "fraction", "other"] = "percent"
    returns: tuple[str, ...] = ()
    """Tasks whose figures are returns, whatever the `unit`."""
    tasks: dict[str, dict[str, Printed]] = Field(default_factory=dict)
    tests: tuple[tuple[str, str, str, str], ...] = ()
    """Task, condition, baseline and corrected p."""
    shares: dict[str, dict[str, tuple[tuple[float, float, float], ...]]] = Field(
        default_factory=dict
    )
    """Designer, training and residual, each with the ends of its interval, in percent."""

    @property
    def citation(self) -> str:
        return f"{self.source}. Designer: {self.designer}. Protocol: {self.protocol}. {self.note}"


@cache
def sources() -> dict[str, Source]:
    written = tomllib.loads(Path(__file__).with_name("published.toml").read_text(encoding="utf-8"))
    return {key: Source.model_validate(each) for key, each in written.items()}


def cited(study: Study) -> dict[str, Source]:
    keys = [suite.published for suite in study.suites if suite.published is not None]
    if strangers := [key for key in keys if key not in sources()]:
        raise UsageError(
            f"The suite says published = {strangers[0]!r}, but there are no such figures. "
            f"There are: {', '.join(sources())}. Mend the suite, and run bench again."
        )
    return {key: sources()[key] for key in keys}


def figure_for(study: Study, group: Group) -> Figure | None:
    """From the first suite that has this condition and a figure for it."""
    keys = (s.published for s in study.suites if s.published and group.name in s.conditions)
    return next(filter(None, (figure(key, group.task, group.name) for key in keys)), None)


def figure(key: str, task: str, condition: str) -> Figure | None:
    source = sources()[key]
    if not (printed := source.tasks.get(task, {}).get(condition)):
        return None
    scale, form, sign = {
        "percent": (0.01, ".1f", "%"),
        "fraction": (1, ".0%", "%"),
        "other": (1, ".2f", ""),
        "return": (1, ",.0f", ""),
    }["return" if task in source.returns else source.unit]
    parts = [format(each, form).rstrip("%") for each in printed[:2] if each is not None]
    text = " ± ".join(parts) + sign + (f", n={printed.n}" if printed.n else "")
    std = printed.std and round(printed.std * scale, 6)
    return Figure(key, round(printed.mean * scale, 6), std, printed.n or source.n, text)

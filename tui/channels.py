"""An episode with no grid as series of numbers, the most telling first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from rewardlab.engine.diagnosis.trace import Trace

MOST_SIGNALS = 96
MOST_ACTION_ENTRIES = 64

_KEY = r"""\[([^\[\]]{1,80})\]|\.get\(\s*("[^"]{1,80}"|'[^']{1,80}')[^()]{0,80}\)"""
_ACCESS = re.compile(rf"(?<![\w.])(obs|info|action)((?:{_KEY})*)")
_NOT_READING = re.compile(r"#.*|\bdef .*")
_SLICE = re.compile(r"(\d{0,9}):(\d{0,9})")
_INDEX = re.compile(r"\d{1,9}")

Path = tuple[str, ...]
"""`obs["position"][0]` is `("obs", "position", "0")`."""


@dataclass(frozen=True, eq=False)
class Channel:
    name: str
    values: Sequence[float | None]
    """One for each step. None where that step has no such number."""
    read: bool = False
    """The reward's source names it."""

    @cached_property
    def limits(self) -> tuple[float, float]:
        known = [value for value in self.values if value is not None]
        return min(known, default=0.0), max(known, default=0.0)

    @property
    def constant(self) -> bool:
        return self.limits[0] == self.limits[1]


def reward_channels(trace: Trace) -> list[Channel]:
    return [
        Channel("shaped reward", [step.shaped for step in trace.steps]),
        Channel("task reward", [step.reward for step in trace.steps]),
    ]


def signal_channels(trace: Trace, source: str) -> list[Channel]:
    """What `source` reads, then the rest of `info`, the action, `obs`, and what never moves."""
    names = dict.fromkeys(chain.from_iterable(step.signals for step in trace.steps))
    series = {
        name: [step.signals.get(name) for step in trace.steps]
        for name in islice(names, MOST_SIGNALS)
    }
    read = _paths_read(source)
    channels = [
        Channel(name, values, any(_covers(path, _path(name)) for path in read))
        for name, values in (series | _action_series(trace)).items()
    ]

    def rank(channel: Channel) -> tuple[bool, bool, bool, bool]:
        action = channel.name.startswith("action")
        idle = channel.constant and not action  # An action that is stuck at its limit is telling.
        return not channel.read, idle, channel.name.startswith("obs"), action

    return sorted(channels, key=rank)


def _action_series(trace: Trace) -> dict[str, list[float | None]]:
    actions = [step.action for step in trace.steps]
    if all(isinstance(action, int) for action in actions):
        return {"action": [action for action in actions if isinstance(action, int)]}
    entries = [action if isinstance(action, tuple) else () for action in actions]
    return {
        f"action[{index}]": [each[index] if index < len(each) else None for each in entries]
        for index in range(min(max(map(len, entries)), MOST_ACTION_ENTRIES))
    }


def _paths_read(source: str) -> set[Path]:
    """From the text alone, as the viewer neither parses nor runs a reward.

    A bare `obs` or `info` would name everything, and so names nothing.
    """
    found = {_path(match[0]) for match in _ACCESS.finditer(_NOT_READING.sub("", source))}
    return found - {("obs",), ("info",)}


def _path(expression: str) -> Path:
    keys = (index or key for index, key in re.findall(_KEY, expression))
    return (re.split(r"\W", expression)[0], *(key.strip(" \"'") for key in keys))


def _covers(read: Path, signal: Path) -> bool:
    return all(map(_selects, read, signal))


def _selects(written: str, key: str) -> bool:
    if (span := _SLICE.fullmatch(written.replace(" ", ""))) and _INDEX.fullmatch(key):
        return int(span[1] or 0) <= int(key) and (not span[2] or int(key) < int(span[2]))
    return written == key

"""`reward.py`: the reward as it was written, then `wrap`."""

import ast
import re
from itertools import takewhile
from typing import Any

from rewardlab.engine.errors import UsageError
from rewardlab.engine.reward.blocks import parse
from rewardlab.engine.reward.file import EXPORT_MARKER
from rewardlab.engine.reward.statements import global_names
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.fields.families import SIMULATORS
from rewardlab.engine.tasks.gym.making import GRID_PREFIXES
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions.exporting import wrapper
from rewardlab.sessions.exporting.inlining import Inlined

_IN_SCOPE = {"math": "import math", "np": "import numpy as np"}
_CODING = re.compile(r"\A((?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*)[-\w.]+")

_WRAP = '''\
def wrap(env):
    """Make the stock environment pay `reward_fn`, with its observations left as they are.

    `info` gains the fields that the reward reads, the task's own reward as `task_reward` and, if
    the reward returns any, `reward_components`. Each call runs the reward above anew, so every
    environment has its own copy of its globals.
    """
'''
_BROKEN = """\
def _broken(kind, what):
    return ValueError(f"reward_fn returned {what}")
"""
_OWN_WRAP = """

def reward_fn():
    # The reward has a `wrap` of its own, so it moves to globals in which that one still stands.
{}

reward_fn = reward_fn()
"""


def reward_file(source: str, task: TaskSpec, brief: TaskBrief) -> str:
    source = _standalone(source)
    text = f"{source}\n\n{EXPORT_MARKER}\n\n\n{_WRAP}{_wrap_body(task, brief)}"
    if any("wrap" in names for names in global_names(source)):
        loader = Inlined([wrapper.load_reward])
        text += _OWN_WRAP.format(loader.as_body("return load_reward(__file__)"))
    return text


def _wrap_body(task: TaskSpec, brief: TaskBrief) -> str:
    simulator, limits = SIMULATORS[brief.family], _limits(task)
    copied = [simulator, wrapper.load_reward, wrapper.ShapedReward, *limits]
    ending = [
        _BROKEN,
        *(f"{move.__name__}(env, {steps})" for move, steps in limits.items()),
        f"expressions = {task.expressions!r}",
        f"reward, hide = {task.reward!r}, {task.hide!r}",
        f"simulator = {simulator.__name__}(env, {brief.max_steps}, expressions, reward, hide)",
        "return ShapedReward(simulator, load_reward(__file__))",
    ]
    return Inlined(copied, replaced=["_broken"]).as_body("\n".join(ending))


def _limits(task: TaskSpec) -> dict[Any, int]:
    """The limits that `make_environment` set, and that the stock environment lacks."""
    if not task.max_steps or task.factory:
        return {}
    limits = {wrapper.move_time_limit: task.max_steps}
    if task.env.startswith(GRID_PREFIXES) and "max_steps" not in task.arguments:
        limits[wrapper.move_grid_limit] = task.max_steps
    return limits


def _standalone(source: str) -> str:
    """Fit to start a UTF-8 file, and with the imports that a session provides unasked."""
    source = _CODING.sub(r"\1utf-8", re.sub(r"\r\n?", "\n", source)).rstrip("\n") + "\n"
    tree = parse(source)
    if not tree or not tree.body:
        raise UsageError("That revision isn't valid Python, so it can't be exported.")
    opening = list(takewhile(_is_opening, tree.body))
    imported = {ast.unparse(node) for node in opening}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    missing = [line for name, line in _IN_SCOPE.items() if name in used and line not in imported]
    if not missing:
        return source
    # Nothing may come before a docstring or a `__future__` import.
    first = [
        node
        for node in opening
        if getattr(node, "module", "") == "__future__"
        or (node is opening[0] and isinstance(node, ast.Expr))
    ]
    if not first:
        return "\n".join([*missing, "", "", source])
    lines, last = source.split("\n"), first[-1]
    assert last.end_lineno and last.end_col_offset
    line = lines[last.end_lineno - 1].encode()
    head, tail = line[: last.end_col_offset].decode(), line[last.end_col_offset :].decode()
    lines[last.end_lineno - 1] = "\n".join([head, "", *missing]) + tail
    return "\n".join(lines)


def _is_opening(node: ast.stmt) -> bool:
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Import | ast.ImportFrom)

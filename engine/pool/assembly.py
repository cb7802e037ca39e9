"""From modules to one ordinary reward file (MLREF's Eq. 1), and back from an edit of that file."""

import ast
import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from rewardlab.engine.pool.linking import is_future, linked
from rewardlab.engine.pool.modules import Module, Pool, by_name, usable_name, with_modules
from rewardlab.engine.reward.blocks import parse
from rewardlab.engine.reward.statements import Statement, needed_by, renamed, statements_of
from rewardlab.engine.reward.static import PARAMETERS, SIGNATURE

WHOLE_FILE = "rewritten"
"""The module that a file becomes once its `reward_fn` no longer just adds modules up."""
_HEADING = "# Assembled from a pool. Change the modules or their weights, and no more of reward_fn."
_WEIGHT = re.compile(r"""^ +parts\[['"](\w+)['"]\] = (\d[\d.]*(?:e[-+]?\d+)?) \* paid$""", re.M)
_CALL = re.compile(r"state\['(\w+)'\]\)? = (\w+)\(\*step")


class Assembly(NamedTuple):
    modules: Pool
    replaces: bool
    """The task's own reward is left out."""


class Total(NamedTuple):
    """A function that only adds modules up."""

    weights: dict[str, float]
    functions: dict[str, str]
    """By module. The two names differ only where an assembled file is itself a module."""
    replaces: bool


def assemble(pool: Iterable[Module], replaces: bool) -> str:
    """Of the modules that have a weight. Each keeps its own `state` and its own globals."""
    selected = by_name(module for module in pool if module.weight)
    weights = {name: module.weight for name, module in selected.items()}
    total = _written(Total(weights, {name: name for name in weights}, replaces))
    return linked({name: each.source for name, each in selected.items()}, f"{_HEADING}\n{total}")


def _written(total: Total, called: str = "reward_fn") -> str:
    lines = ["step, parts = (obs, action, reward, terminated, truncated, info), {}"]
    for name, function in total.functions.items():
        lines.append(f'paid, state["{name}"] = {function}(*step, state.get("{name}", {{}}))[:2]')
        lines.append(f'parts["{name}"] = {float(total.weights[name])!r} * paid')
    lines.append(f"return {'' if total.replaces else 'reward + '}sum(parts.values()), state, parts")
    return f"def {called}({', '.join(PARAMETERS)}):\n" + "".join(f"    {line}\n" for line in lines)


def total_in(function: ast.AST) -> Total | None:
    """None for anything but a function as `assemble` writes it."""
    match function:
        case ast.FunctionDef(body=[ast.Assign(targets=[ast.Tuple([ast.Name("step"), _])]), *_]):
            text = ast.unparse(function)
        case _:
            return None
    weights = {name: float(weight) for name, weight in _WEIGHT.findall(text)}
    functions = dict(_CALL.findall(text))
    for replaces in (False, True) if functions.keys() == weights.keys() else ():
        total = Total(weights, functions, replaces)
        written = parse(_written(total, function.name))
        if written and _WEIGHT.sub(r"\1", ast.unparse(written)) == _WEIGHT.sub(r"\1", text):
            return total
    return None


def take_apart(source: str) -> Assembly | None:
    """None for a file whose `reward_fn` isn't as `assemble` writes it."""
    statements = list(statements_of(source)) if "parts" in source else []
    entry = next((each for each in reversed(statements) if "reward_fn" in each.binds), None)
    if not entry or not (total := total_in(entry.node)):
        return None
    bound = {name for each in statements for name in each.binds}
    for name, function in total.functions.items():
        if not (
            name == function in bound and re.match("[a-z]", name) and usable_name(name) == name
        ):
            return None
    rest = [each for each in statements if each is not entry and not each.is_usage]
    modules = []
    for name, own in _shared_out(rest, list(total.weights)).items():
        text = "".join(each.text for each in rest if each in own)
        source = renamed(text, {name: "reward_fn"}).strip("\n") + "\n"
        modules.append(Module(name=name, source=source, weight=total.weights[name]))
    return Assembly(tuple(modules), total.replaces)


def _shared_out(statements: list[Statement], modules: list[str]) -> dict[str, set[Statement]]:
    """What each module needs, and what sets that up, as `fill(TABLE)` does, or is written by it."""
    futures = [each for each in statements if is_future(each)]
    owned = {name: needed_by([name], [statements], futures) for name in modules}
    imports = {each for each in statements if isinstance(each.node, ast.Import | ast.ImportFrom)}
    for place, statement in enumerate(statements):
        if any(statement in own for own in owned.values()):
            continue
        used = needed_by([], [statements], [statement]) - imports
        declared = (n.names for n in ast.walk(statement.node) if isinstance(n, ast.Global))
        sets = set[str]().union(*declared)
        used |= {each for each in statements if each.reads & sets}
        users = [name for name, own in owned.items() if own & used]
        nearest = (*statements[place:], *statements[:place][::-1])
        beside = (name for each in nearest for name in modules if each in owned[name])
        for name in users or list(islice(beside, 1)):
            owned[name] |= needed_by([], [statements], [statement])
    return owned


def as_a_part(source: str, replaces: bool) -> str:
    """A whole reward as a module. Where the task's reward is added anyway, it is taken out."""
    if replaces or not parse(source):
        return source
    name = "whole_reward"
    while name in source:
        name += "_"
    return (
        f"{renamed(source, {'reward_fn': name}).rstrip()}\n\n\ndef {SIGNATURE}:\n"
        f"    total, state = {name}({', '.join(PARAMETERS)})[:2]\n"
        "    return total - reward, state\n"
    )


def reconcile(pool: Pool, draft: str, source: str, by_person: bool) -> tuple[Pool, str]:
    """The pool and its reward, after `draft`, which was assembled from it, became `source`."""
    before, after = take_apart(draft), take_apart(source)
    idle = tuple(module.but(weight=0.0) for module in pool)
    if not after and not by_person and any(module.is_required for module in pool):
        return pool, draft  # There is no telling what became of the modules that must stay.
    if not after:
        part = as_a_part(source, replaces=bool(before and before.replaces))
        whole = Module(name=WHOLE_FILE, description="A whole reward.", source=part, weight=1)
        unabsorbed = (
            each for each, was in zip(idle, pool, strict=True) if not was.weight or was.locked
        )
        return with_modules(tuple(unabsorbed), [whole]), source
    known, unedited = by_name(pool), by_name(before.modules if before else ())
    modules = []
    for module in after.modules:
        changes: dict[str, object] = {"weight": module.weight}
        if module.name not in unedited or unedited[module.name].source != module.source:
            changes["source"] = module.source
        modules.append(known.get(module.name, module).but(**changes))
    edited = with_modules(idle, modules)
    if by_person:
        return edited, source
    kept = with_modules(edited, (_as_steered(each, by_name(edited)[each.name]) for each in pool))
    return kept, source if kept == edited else assemble(kept, after.replaces)


def _as_steered(before: Module, after: Module) -> Module:
    """A designer's rewrite doesn't undo what a person has settled."""
    if before.is_protected:
        return before
    return after.but(weight=before.weight) if before.fixed_weight else after


def without(source: str, name: str) -> str | None:
    """The same reward less one module, for a knock-out. None if it has no such module."""
    assembly = take_apart(source)
    if not assembly or name not in by_name(assembly.modules):
        return None
    return assemble((each for each in assembly.modules if each.name != name), assembly.replaces)

"""From modules to one ordinary reward file (MLREF's Eq. 1), and back from an edit of that file."""

import ast
import re
from collections.abc import Iterable
from typing import NamedTuple

from rewardlab.engine.pool.modules import Module, Pool, by_name, usable_name, with_modules
from rewardlab.engine.reward.blocks import parse
from rewardlab.engine.reward.statements import Statement, needed_by, renamed, statements_of
from rewardlab.engine.reward.static import SIGNATURE

WHOLE_FILE = "rewritten"
"""The module that a file becomes once its `reward_fn` no longer just adds modules up."""
_HEADING = "# Assembled from a pool. Change the modules or their weights, and no more of reward_fn."
_WEIGHT = re.compile(r"""^ +parts\[['"](\w+)['"]\] = (\d[\d.]*(?:e[-+]?\d+)?) \* paid$""", re.M)


class Assembly(NamedTuple):
    modules: Pool
    replaces: bool
    """The task's own reward is left out."""


def assemble(pool: Iterable[Module], replaces: bool) -> str:
    """Of the modules that have a weight. Each keeps its own `state` and its own globals."""
    selected = [module for module in pool if module.weight]
    taken = {"reward_fn", *(module.name for module in selected)}
    shared: dict[str, None] = {}
    bodies = []
    for module in selected:
        statements = [each for each in statements_of(module.source) if not each.is_usage]
        own = {name for each in statements for name in each.binds}
        statements = [each for each in statements if each.text.strip() not in shared]
        binds = {name for each in statements for name in each.binds}
        names = {name: f"{module.name}_{name}" for name in binds & taken}
        names["reward_fn"] = module.name
        taken |= binds | {*names.values()}
        shareable = (each for each in statements if _is_shareable(each, own, names))
        shared |= dict.fromkeys(each.text.strip() for each in shareable)
        bodies.append(renamed("".join(each.text for each in statements), names).strip("\n") + "\n")
    total = _total({module.name: module.weight for module in selected}, replaces)
    return "\n\n".join([f"{_HEADING}\n{total}", *bodies])


def _is_shareable(statement: Statement, own: set[str], new_names: dict[str, str]) -> bool:
    """It means the same in any module, so one copy serves all."""
    stateless = isinstance(statement.node, ast.Import | ast.ImportFrom) or (
        isinstance(statement.node, ast.FunctionDef) and not statement.node.args.defaults
    )
    return stateless and not (statement.reads & own or statement.binds & new_names.keys())


def _total(weights: dict[str, float], replaces: bool) -> str:
    lines = ["step, parts = (obs, action, reward, terminated, truncated, info), {}"]
    for name, weight in weights.items():
        lines.append(f'paid, state["{name}"] = {name}(*step, state.get("{name}", {{}}))[:2]')
        lines.append(f'parts["{name}"] = {float(weight)!r} * paid')
    lines.append(f"return {'' if replaces else 'reward + '}sum(parts.values()), state, parts")
    return f"def {SIGNATURE}:\n" + "".join(f"    {line}\n" for line in lines)


def take_apart(source: str) -> Assembly | None:
    """None for a file whose `reward_fn` isn't as `assemble` writes it."""
    statements = list(statements_of(source)) if "parts" in source else []
    total = next((each for each in reversed(statements) if "reward_fn" in each.binds), None)
    if not total:
        return None
    text = ast.unparse(total.node)
    weights = {name: float(weight) for name, weight in _WEIGHT.findall(text)}
    bound = {name for each in statements for name in each.binds}
    if not all(name in bound and name.strip("_") and usable_name(name) == name for name in weights):
        return None
    for replaces in (False, True):
        written = parse(_total(weights, replaces))
        if written and _numbers_alike(ast.unparse(written)) == _numbers_alike(text):
            modules = (_module(name, weight, statements) for name, weight in weights.items())
            return Assembly(tuple(modules), replaces)
    return None


def _numbers_alike(total: str) -> str:
    return _WEIGHT.sub(r"\1", total)


def _module(name: str, weight: float, statements: list[Statement]) -> Module:
    needed = needed_by([name], [statements])
    text = "".join(each.text for each in statements if each in needed)
    source = renamed(text, {name: "reward_fn"}).strip("\n") + "\n"
    return Module(name=name, source=source, weight=weight)


def reconcile(pool: Pool, draft: str, source: str, by_person: bool) -> tuple[Pool, str]:
    """The pool and its reward, after `draft`, which was assembled from it, became `source`."""
    before, after = take_apart(draft), take_apart(source)
    idle = tuple(module.model_copy(update={"weight": 0.0}) for module in pool)
    if not after:
        whole = Module(name=WHOLE_FILE, description="A whole reward.", source=source, weight=1)
        return with_modules(idle, [whole]), source
    known, unedited = by_name(pool), by_name(before.modules if before else ())
    modules = []
    for module in after.modules:
        changes: dict[str, object] = {"weight": module.weight}
        if module.name not in unedited or unedited[module.name].source != module.source:
            changes["source"] = module.source
        modules.append(known.get(module.name, module).model_copy(update=changes))
    edited = with_modules(idle, modules)
    if by_person:
        return edited, source
    kept = with_modules(edited, (_as_steered(each, by_name(edited)[each.name]) for each in pool))
    return kept, source if kept == edited else assemble(kept, after.replaces)


def _as_steered(before: Module, after: Module) -> Module:
    """A designer's rewrite doesn't undo what a person has settled."""
    if before.is_protected:
        return before
    return after.model_copy(update={"weight": before.weight}) if before.fixed_weight else after


def without(source: str, name: str) -> str | None:
    """The same reward less one module, for a knock-out. None if it has no such module."""
    assembly = take_apart(source)
    if not assembly or name not in by_name(assembly.modules):
        return None
    return assemble((each for each in assembly.modules if each.name != name), assembly.replaces)

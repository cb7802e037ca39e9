"""Puts several reward files into one, so that each still has globals of its own."""

import ast
import importlib
import re
from collections import Counter

from rewardlab.engine.reward.blocks import parse
from rewardlab.engine.reward.statements import (
    Statement,
    global_mentions,
    global_names,
    is_binding,
    renamed,
    statements_of,
)
from rewardlab.engine.reward.static import ALLOWED_MODULES


def linked(sources: dict[str, str], entry: str) -> str:
    """`entry`, then each source with its key as the name of its `reward_fn`."""
    files = {name: _File(source) for name, source in sources.items()}
    taken = {"reward_fn", "sum", *files}.union(*(file.borrowed for file in files.values()))
    spelt = taken.union(*(re.findall(r"\w+", file.text) for file in files.values()))
    shared: set[str] = set()
    bodies = []
    for module, file in files.items():
        reused = [each for each in file.shareable if each.text.strip() in shared]
        own = file.bound.keys() - {name for each in reused for name in each.binds}
        own -= file.borrowed - files.keys()
        names = {name: _unused(f"{module}_{name}", spelt) for name in sorted(own & taken)}
        names["reward_fn"] = module
        taken |= own
        shared |= {each.text.strip() for each in file.shareable if not each.binds & names.keys()}
        text = "".join(each.text for each in file.statements if each not in reused)
        bodies.append(renamed(text, names).strip("\n") + "\n")
    futures = sorted({name for file in files.values() for name in file.futures})
    opening = [f"from __future__ import {', '.join(futures)}\n"] if futures else []
    return "\n\n".join([*opening, entry, *bodies])


class _File:
    """What a module's source needs from the file that it joins."""

    def __init__(self, source: str) -> None:
        source = _without_stars(re.sub(r"\r\n?", "\n", source))
        statements = list(statements_of(source))
        self.futures = {name for each in statements if is_future(each) for name in each.binds}
        self.statements = [each for each in statements if not (is_future(each) or _is_main(each))]
        self.text = "".join(each.text for each in self.statements)
        tree = parse(self.text) or ast.Module([], [])
        mentions = global_mentions(tree)
        bindings = [(node, name) for node, name in mentions if is_binding(node)]
        self.bound = Counter(name for _, name in bindings)
        usual = {each for node in ast.walk(tree) for each in _usual_imports(node)}
        private = {name for node, name in bindings if node not in usual}
        self.borrowed = {name for _, name in mentions} - private
        """Builtins and libraries, which mean the same in every module."""
        called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
        # A function that is used as an object may be given attributes to remember things in.
        objects = {name for node, name in mentions if not is_binding(node) and node not in called}
        self.shareable = [each for each in self.statements if self._is_shareable(each, objects)]

    def _is_shareable(self, statement: Statement, objects: set[str]) -> bool:
        """It means the same in any module, so one copy serves all."""
        if any(self.bound[name] > 1 for name in statement.binds) or ";" in statement.text:
            return False
        match statement.node:
            case ast.FunctionDef(name=name, decorator_list=[], args=given):
                remembers = name in objects or given.defaults or any(given.kw_defaults)
                return not (remembers or statement.reads & self.bound.keys())
        return isinstance(statement.node, ast.Import | ast.ImportFrom)


def _usual_imports(node: ast.AST) -> list[ast.alias]:
    aliases = node.names if isinstance(node, ast.Import) else []
    return [each for each in aliases if not each.asname or ast.unparse(each) == "numpy as np"]


def is_future(statement: Statement) -> bool:
    return getattr(statement.node, "module", "") == "__future__"


def _is_main(statement: Statement) -> bool:
    node = statement.node
    is_bare_if = isinstance(node, ast.If) and not node.orelse
    return is_bare_if and ast.unparse(node).startswith("if __name__ == '__main__':")


def _without_stars(source: str) -> str:
    """`import *` would rebind other modules' names, so it becomes an import of what is used."""

    def spelt_out(star: re.Match[str]) -> str:
        if star[1] not in ALLOWED_MODULES:
            return star[0]
        library = importlib.import_module(star[1])
        public = getattr(library, "__all__", [name for name in dir(library) if name[0] != "_"])
        used = sorted(global_names(source)[0] & {*public})
        return f"from {star[1]} import {', '.join(used)}" if used else "pass"

    return re.sub(r"^from (\w+) import \*", spelt_out, source, flags=re.M)


def _unused(name: str, spelt: set[str]) -> str:
    while name in spelt:
        name += "_"
    spelt.add(name)
    return name

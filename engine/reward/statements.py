"""A file's top-level statements, and which of them a name depends on. Nothing here runs them."""

import ast
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rewardlab.engine.reward.blocks import parse


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement, with the comments and blank lines above it."""

    text: str
    node: ast.stmt
    reads: set[str]
    binds: set[str]
    alters: set[str]
    is_usage: bool
    """It tries the reward out, and is no part of it."""


def needed_by(
    names: Iterable[str], blocks: list[list[Statement]], kept: Iterable[Statement] = ()
) -> set[Statement]:
    """What `names` and `kept` depend on. A name comes from the first block that binds it."""
    providers: dict[str, list[Statement]] = {}
    for block in blocks:
        writers = defaultdict(list)
        for statement in block:
            if not statement.is_usage:
                for name in statement.binds | statement.alters:
                    writers[name].append(statement)
        for name, statements in writers.items():
            if any(name in statement.binds for statement in statements):
                providers.setdefault(name, statements)

    needed: set[Statement] = set()
    waiting = [*kept, *(each for name in names for each in providers.pop(name, []))]
    while waiting:
        statement = waiting.pop()
        if statement not in needed:
            needed.add(statement)
            for name in statement.reads:
                waiting += providers.pop(name, [])
    return needed


def statements_of(source: str) -> Iterator[Statement]:
    tree = parse(source)
    lines, start = source.split("\n"), 0
    for node in tree.body if tree else []:
        end = node.end_lineno or node.lineno
        if end > start:  # Statements that share a line go together.
            text = "\n".join(lines[start:end]) + "\n"
            reads, binds = global_names(text)
            defines = isinstance(node, ast.FunctionDef | ast.ClassDef) or "reward_fn" in binds
            is_main = isinstance(node, ast.If) and "__name__" in reads
            is_usage = not defines and ("reward_fn" in reads or is_main)
            alters = set() if defines else _altered(node)
            yield Statement(text, node, reads, binds, alters, is_usage)
        start = end


def global_names(source: str) -> tuple[set[str], set[str]]:
    """The global names that `source` reads, and those that it binds."""
    with warnings.catch_warnings(action="ignore"):
        try:
            module = symtable.symtable(source, "reply", "exec")
        except (SyntaxError, RecursionError):
            return set(), set()
    symbols = module.get_symbols()
    binds = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    reads, scopes = set(), [module]
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        reads |= {each.get_name() for each in scope.get_symbols() if each.is_global()}
    return reads - {each.get_name() for each in symbols if not each.is_referenced()}, binds


def _altered(statement: ast.stmt) -> set[str]:
    """The names whose value it fills in, as `table[key] = 1` and `table.update(more)` do."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                names.add(name)
    return names

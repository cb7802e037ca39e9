"""A file's top-level statements, and which of them a name depends on. Nothing here runs them."""

import ast
import re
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


def renamed(source: str, names: dict[str, str]) -> str:
    """With new names for some globals. A local that hides one is renamed with it."""
    tree = parse(source)
    lines = source.encode().split(b"\n")
    edits = set()
    for node in ast.walk(tree) if tree and names else ():
        match node:
            case ast.Name(id=name) | ast.arg(arg=name) if name in names:
                edits.add((node.lineno, node.col_offset, name, names[name]))
            case ast.alias(asname=None, name=name) if name in names:
                edits.add((node.lineno, node.col_offset, name, f"{name} as {names[name]}"))
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.alias(asname=str(name)):
                edits |= _words(lines, node, {name}, names, most=1)
            case ast.Global(names=declared):
                edits |= _words(lines, node, {*declared}, names, most=len(declared))
    for number, column, old, new in sorted(edits, reverse=True):
        line, end = lines[number - 1], column + len(old.encode())
        if line[column:end] == old.encode():  # Places inside some f-strings are given wrongly.
            lines[number - 1] = line[:column] + new.encode() + line[end:]
    return b"\n".join(lines).decode()


def _words(
    lines: list[bytes], node: ast.stmt | ast.alias, own: set[str], names: dict[str, str], most: int
) -> set[tuple[int, int, str, str]]:
    """Edits for names that `ast` gives no place of their own."""
    words = re.compile(rb"[\w\x80-\xff]+").finditer(lines[node.lineno - 1], node.col_offset)
    found = [(word.start(), word[0].decode()) for word in words if word[0].decode() in own]
    return {(node.lineno, at, name, names[name]) for at, name in found[:most] if name in names}

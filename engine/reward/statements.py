"""A file's top-level statements, and which of them a name depends on. Nothing here runs them."""

import ast
import re
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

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


def global_mentions(tree: ast.Module) -> list[tuple[ast.AST, str]]:
    """Each node that reads, binds or declares a global, with the name."""
    found = []
    # With the locals that hide globals there, and those that hide them from a scope inside.
    waiting: list[tuple[ast.AST, set[str], set[str]]] = [(tree, set(), set())]
    while waiting:
        node, hidden, inherited = waiting.pop()
        found += [(node, name) for name in _mentioned(node) if name not in hidden]
        outside, inside = _sides(node)
        waiting += [(child, hidden, inherited) for child in outside]
        if inside:
            own, declared = _locals(inside)
            within = (inherited | own) - declared
            if isinstance(node, ast.ClassDef):
                for statement in inside:
                    waiting += _in_class(statement, inside, within, inherited)
            else:
                waiting += [(child, within, within) for child in inside]
    return found


def _in_class(
    statement: ast.AST, body: list[ast.AST], within: set[str], inherited: set[str]
) -> list[tuple[ast.AST, set[str], set[str]]]:
    """Methods don't see a class's names, and `SIZE = SIZE` there reads the global."""
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return [(statement, within, inherited)]
    earlier = inherited | _locals(body[: body.index(statement)])[0]
    children = ast.iter_child_nodes(statement)
    return [(each, earlier if each is statement.value else within, inherited) for each in children]


def _sides(node: ast.AST) -> tuple[list[ast.AST], list[ast.AST]]:
    """Its parts that run in the scope around it, and those in a scope of its own."""
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
            body = node.body if isinstance(node.body, list) else [node.body]
            given = (each for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg))
            parameters = [ast.Name(each.arg, ast.Store()) for each in given]
            return [each for each in children if each not in body], [*parameters, *body]
        case ast.ClassDef():
            return [*node.decorator_list, *node.bases, *node.keywords], [*node.body]
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            first = node.generators[0]
            rest = (each for each in children if each is not first)
            return [first.iter], [first.target, *first.ifs, *rest]
    return children, []


def _locals(scope: list[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that it binds, and those that it declares global."""
    own, declared, waiting = set[str](), set[str](), list(scope)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Global):
            declared |= {*node.names}
        elif is_binding(node):
            own |= {*_mentioned(node)}
        outside, inside = _sides(node)
        waiting += outside
        if inside and isinstance(node, ast.expr) and not isinstance(node, ast.Lambda):
            # `:=` in a comprehension binds outside it.
            waiting += [each.target for each in ast.walk(node) if isinstance(each, ast.NamedExpr)]
    return own, declared


def is_binding(mention: ast.AST) -> bool:
    return not isinstance(getattr(mention, "ctx", None), ast.Load)


def _mentioned(node: ast.AST) -> list[str]:
    match node:
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
        case ast.Global():
            return list(node.names)
        case ast.Name():
            return [node.id]
    name = getattr(node, "name", None) or getattr(node, "rest", None)
    return [name] if name else []


def renamed(source: str, names: dict[str, str]) -> str:
    """With new names for some globals. Locals, parameters and attributes keep theirs."""
    if not (tree := parse(source)):
        return source
    lines = source.encode().split(b"\n")
    edits = [_rename(n, old, names[old], lines) for n, old in global_mentions(tree) if old in names]
    for row, start, end, new in sorted(edits, reverse=True):
        lines[row] = lines[row][:start] + new.encode() + lines[row][end:]
    edited = b"\n".join(lines).decode(errors="replace")
    result = parse(edited)
    # Places inside some f-strings are given wrongly. Losing the comments is then the lesser harm.
    return edited if result and ast.dump(result) == ast.dump(tree) else ast.unparse(tree) + "\n"


def _rename(node: Any, old: str, new: str, lines: list[bytes]) -> tuple[int, int, int, str]:
    """Changes the node, and gives the row, the columns and the text that do so in the source."""
    row = node.lineno - 1
    if isinstance(node, ast.alias):
        node.name, node.asname = node.name if node.asname else old, new
        return row, node.col_offset, node.end_col_offset or 0, ast.unparse(node)
    if isinstance(node, ast.Global):
        node.names[node.names.index(old)] = new
    else:
        setattr(node, next(f for f in ("id", "name", "rest") if hasattr(node, f)), new)
    word = re.compile(rb"(?<!\w)%s(?!\w)" % old.encode()).search(lines[row], node.col_offset)
    return (row, *word.span(), new) if word else (row, 0, 0, "")

"""Finds the reward in a designer's reply. Nothing here runs it."""

import ast
import re
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rewardlab.engine.designers.interface import Reply
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.blocks import DEFINITION, Block, code_blocks, parse

_CALLED_OLD = re.compile(
    r"\b(?:old|previous|original|earlier|current) (?:reward )?"
    r"(?:version|function|code|one|implementation)\b|^\W*+(?:before|old|original|previous)\W*+$",
    re.IGNORECASE,
)
_CALLED_NEW = re.compile(
    r"\b(?:new|fix|revis|improv|updat|correct|final|replac|instead|chang|rewrit)", re.IGNORECASE
)
_ELISION = re.compile(r"^[ \t]*+(?:# *+)?(?:\.\.\.|…)|reward_fn\(\.\.\.\)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class _Statement:
    """A top-level statement, with the comments and blank lines above it."""

    text: str
    reads: set[str]
    binds: set[str]
    alters: set[str]
    is_usage: bool
    """It tries the reward out, and is no part of it."""


def extract_reward(reply: Reply) -> tuple[str, Failure | None]:
    """The reward's source, and why the reply can't be used, if it can't.

    A reward with a syntax error is no failure here: validation names its line.
    """
    source = _find_reward(code_blocks(reply.text))
    if reply.ending == "cut off":
        problem = "the reply was cut off before its end"
    elif reply.ending == "refused":
        problem = "the model refused to answer"
    elif not reply.text.strip():
        problem = "the reply was empty"
    elif not source:
        problem = "the reply's answer has no function named reward_fn"
    else:
        return source, None
    return source, Failure(kind="reply", message=problem)


def _find_reward(blocks: list[Block]) -> str:
    versions = [index for index, block in enumerate(blocks) if DEFINITION.search(block.source)]
    if not versions:
        return ""
    final = max(versions, key=lambda index: (_standing(blocks[index]), index))
    statements = [list(_statements(block.source)) for block in blocks]
    if not any("reward_fn" in statement.binds for statement in statements[final]):
        return blocks[final].source

    # A name means what it meant nearest to the final version, and in an older one only at a pinch.
    since = max((index + 1 for index in versions if index < final), default=0)
    nearest_first = [
        *reversed(range(since, final + 1)),
        *range(final + 1, len(blocks)),
        *reversed(range(since)),
    ]
    has_usage = any(statement.is_usage for statement in statements[final])
    needed = _needed(
        [statements[index] for index in nearest_first], [] if has_usage else statements[final]
    )
    parts = ["".join(each.text for each in block if each in needed) for block in statements]
    if not has_usage:
        parts[final] = blocks[final].source
    return "\n\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def _standing(block: Block) -> tuple[bool, bool, bool]:
    """Ranks a real answer above a method, a quotation of the old reward and a sketch."""
    return (
        any(not definition[1] for definition in DEFINITION.finditer(block.source)),
        not _CALLED_OLD.search(block.lead_in) or bool(_CALLED_NEW.search(block.lead_in)),
        "return" in block.source and not _ELISION.search(block.source),
    )


def _needed(blocks: list[list[_Statement]], kept: list[_Statement]) -> set[_Statement]:
    """What `reward_fn` and `kept` depend on. A name comes from the first block that binds it."""
    providers: dict[str, list[_Statement]] = {}
    for block in blocks:
        writers = defaultdict(list)
        for statement in block:
            if not statement.is_usage:
                for name in statement.binds | statement.alters:
                    writers[name].append(statement)
        for name, statements in writers.items():
            if any(name in statement.binds for statement in statements):
                providers.setdefault(name, statements)

    needed: set[_Statement] = set()
    waiting = [*kept, *providers.pop("reward_fn", [])]
    while waiting:
        statement = waiting.pop()
        if statement not in needed:
            needed.add(statement)
            for name in statement.reads:
                waiting += providers.pop(name, [])
    return needed


def _statements(source: str) -> Iterator[_Statement]:
    tree = parse(source)
    lines, start = source.split("\n"), 0
    for node in tree.body if tree else []:
        end = node.end_lineno or node.lineno
        if end > start:  # Statements that share a line go together.
            text = "\n".join(lines[start:end]) + "\n"
            reads, binds = _globals(text)
            defines = isinstance(node, ast.FunctionDef | ast.ClassDef) or "reward_fn" in binds
            is_main = isinstance(node, ast.If) and "__name__" in reads
            is_usage = not defines and ("reward_fn" in reads or is_main)
            yield _Statement(text, reads, binds, set() if defines else _altered(node), is_usage)
        start = end


def _globals(source: str) -> tuple[set[str], set[str]]:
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

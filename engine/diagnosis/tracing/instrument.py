"""Rewrites a reward so that it reports to a `Tracer` as it runs, and pays what it paid before."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from rewardlab.engine.diagnosis.tracing.source import Source
from rewardlab.engine.diagnosis.tracing.terms import Terms

PREFIX = "_rewardlab_"
OPERATORS: dict[type[ast.cmpop], Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda left, right: left in right,
    ast.NotIn: lambda left, right: left not in right,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}
"""The comparisons that a tracer makes on the reward's behalf."""
_TEXT_METHODS = {"startswith", "endswith", "get", "pop"}


def instrumented(source: Source, terms: Terms) -> ast.Module:
    """Sites are numbered by their place in `source.nodes`."""
    tree = ast.parse(source.text)
    numbers = {node: number for number, node in enumerate(ast.walk(tree))}
    _Rewriter(source, terms, numbers).visit(tree)
    return ast.fix_missing_locations(tree)


def is_tested(node: ast.AST, source: Source) -> bool:
    """Whether only this expression's truth matters."""
    match source.parents.get(node):
        case ast.If(test=test) | ast.IfExp(test=test):
            return node is test
        case ast.BoolOp() as combined:
            return is_tested(combined, source)
        case ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="bool")):
            return not (isinstance(node, ast.Name) and node.id == "bool")
    return False


class _Rewriter(ast.NodeTransformer):
    def __init__(self, source: Source, terms: Terms, numbers: dict[ast.AST, int]) -> None:
        self._source = source
        self._terms = terms.used_by
        self._tables = terms.tables
        self._numbers = numbers

    def visit(self, node: ast.AST) -> Any:
        # A pattern or an annotation must stay literal, and arguments hold annotations.
        if isinstance(node, ast.pattern | ast.arg):
            return node
        site = self._numbers[node]
        original = self._source.nodes[site]
        self.generic_visit(node)
        if isinstance(node, ast.ExceptHandler):
            node.body.insert(0, ast.copy_location(ast.Expr(_hook("caught", site, node)), node))
        if isinstance(node, ast.stmt):
            return self._statement(node, original, site)
        if not isinstance(node, ast.expr):
            return node
        node = self._expression(node, original, site)
        if original in self._tables:
            node = _hook("listed", site, node, node)
        if original in self._terms:
            node = _hook("term", site, node, node)
        if module := self._source.weighed.get(original):
            node = _hook("term", module.catch_all, node, node)
        plain_test = not isinstance(original, ast.BoolOp | ast.UnaryOp) or _is_minus(original)
        if plain_test and is_tested(original, self._source):
            node = _tested(node, site)
        return node

    def _statement(self, node: ast.stmt, original: ast.AST, site: int) -> list[ast.stmt]:
        if not is_traced(original, self._source):
            return [node]
        ran = ast.copy_location(ast.Expr(_hook("ran", node.lineno, node)), node)
        return [ran, node]

    def _expression(self, node: ast.expr, original: ast.AST, site: int) -> ast.expr:
        match node:
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in OPERATORS:
                return _hook("compare", site, node, left, right)
            case ast.Call(func=ast.Attribute(attr=name) as method, args=[_, *_], keywords=[]) if (
                name in _TEXT_METHODS and not self._is_on_parameter(original)
            ):
                return _hook("method", site, node, method.value, *node.args)
            case ast.Call(args=[_, *_], keywords=[]) if original in self._terms:
                if getattr(node.func, "id", "") != "super":
                    return _hook("carry", site, node, node.func, *node.args)
            case ast.Subscript(ctx=ast.Load(), slice=ast.Tuple(elts=[_, _, *_] as indices)):
                if not any(isinstance(index, ast.Slice | ast.Starred) for index in indices[:2]):
                    return _hook("cell", site, node, node.value, node.slice)
            case ast.Subscript(
                ctx=ast.Load(), value=ast.Subscript(value=ast.Name() as name) as row
            ):
                if self._source.is_parameter(self._source.nodes[self._numbers[name]], "obs"):
                    indices = [row.slice, node.slice]
                    if not any(isinstance(index, ast.Slice | ast.Tuple) for index in indices):
                        return _hook("cell", site, node, row.value, ast.Tuple(indices, ast.Load()))
        return node

    def _is_on_parameter(self, call: ast.AST) -> bool:
        owner = getattr(getattr(call, "func", None), "value", None)
        return any(self._source.is_parameter(owner, each) for each in ("info", "state"))


def is_traced(statement: ast.AST, source: Source) -> bool:
    """Statements inside functions are, but for docstrings."""
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not is_docstring and source.enclosing(statement, ast.FunctionDef) is not None


def _tested(node: ast.expr, site: int) -> ast.expr:
    match node:
        case ast.Call(ast.Name(name), [_, left, right]) if name == PREFIX + "compare":
            return _hook("tested_compare", site, node, left, right)
    return _hook("test", site, node, node)


def _is_minus(node: ast.AST) -> bool:
    return isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not)


def _hook(name: str, site: int, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(PREFIX + name, ast.Load()), [ast.Constant(site), *arguments], [])
    return ast.copy_location(call, place)

"""Finds the expressions that a reward adds up, by working back from what it returns."""

import ast
from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from typing import Any

from rewardlab.engine.diagnosis.tracing.source import Source

_SUMMING = {"float", "sum", "fsum", "float32", "float64", "array", "list"}
_NUMBER_METHODS = {"item", "clip", "astype", "round"}


class Terms:
    def __init__(self, source: Source) -> None:
        self._source = source
        self.used_by: dict[ast.expr, ast.expr | None] = {}
        """Every expression whose value flows into the reward, and the one that it flows into."""
        self.scalings: list[ast.stmt | ast.expr] = []
        """Where a sum of terms is multiplied, divided, clipped or the like."""
        self._totals: dict[Hashable, bool] = {}
        self._differences: dict[ast.expr, bool] = {}
        self._followed: set[Hashable] = set()
        called = Counter(_called_name(call) for call in source.all(ast.Call))
        # A helper with several callers is better blamed where it is called.
        self._helpers = {f.name: f for f in source.all(ast.FunctionDef) if called[f.name] == 1}
        for reward in source.rewards:
            if reward.entry:
                self._follow_returns(reward.entry, 0, None)
        users = set(self.used_by.values())
        # A variable's later uses pass on what its first use was traced to.
        traced = {source.variable(user) for user in users if isinstance(user, ast.Name)}
        self.leaves = [
            term
            for term in self.used_by
            if term not in users and source.number(term) != 0
            if not isinstance(term, ast.Name)
            or not (self.is_total(term) or source.variable(term) in traced)
        ]

    @cached_property
    def tables(self) -> dict[Any, Hashable]:
        """Amounts that are listed beside a name or a test, each with the sort of its table."""
        source, found = self._source, dict[ast.expr, Hashable]()
        for node in source.shown:
            if isinstance(node, ast.Dict):
                for key, value in zip(node.keys, node.values, strict=True):
                    # An entry that is looked up by name has a term of its own.
                    names = source.strings_in(key) if key else set()
                    written = source.reward_at(node).literals
                    if names and all(len(written[name]) == 1 for name in names):
                        found[value] = node
            elif isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Load):
                numbers = [item for item in node.elts if source.number(item) is not None]
                if len(numbers) < len(node.elts) and not isinstance(
                    source.parents[node], ast.Return
                ):
                    sort = source.reward_at(node).path, len(node.elts)
                    found |= {item: (sort, node.elts.index(item)) for item in numbers}
        amounts = {node: source.number(node) for node in found if node not in self.used_by}
        return {node: found[node] for node, n in amounts.items() if isinstance(n, float) and n > 0}

    def is_bonus(self, term: ast.expr) -> bool:
        """Whether it seems meant to add to the reward, going by the signs written around it."""
        factors = _factors(term)
        minuses = sum((self._source.number(factor) or 0) < 0 for factor in factors)
        minuses += sum(_negates(f) and self._source.number(f) is None for f in factors)
        node: ast.expr | None = term
        while node:
            match self._source.parents[node]:
                case ast.AugAssign(op=ast.Sub()) | ast.UnaryOp(op=ast.USub()):
                    minuses += 1
                case ast.BinOp(op=ast.Sub(), right=right) if right is node:
                    minuses += 1
            node = self.used_by[node]
        return minuses % 2 == 0

    def _follow(self, node: ast.expr, user: ast.expr | None, deep: bool = True) -> None:
        if node in self.used_by or isinstance(node, ast.Starred):
            return
        self.used_by[node] = user
        match node:
            case ast.BinOp(op=ast.Add() | ast.Sub()):
                # The two sides of `now - before` are one payment, not two that cancel.
                if self._takes_a_difference(node) and not self.is_total(node):
                    return
                deep = deep and not self._takes_a_difference(node)
                self._follow(node.left, node, deep)
                self._follow(node.right, node, deep)
            case ast.BinOp(op=ast.Mult() | ast.Div()):
                for side in (node.left, node.right)[: 1 + isinstance(node.op, ast.Mult)]:
                    if self.is_total(side):
                        self.scalings.append(node)
                        self._follow(side, node)
            case ast.IfExp():
                self._follow(node.body, node)
                self._follow(node.orelse, node)
            case ast.Name() if self.is_total(node) or (deep and self._is_local_result(node)):
                self._follow_variable(node, node)
            case ast.Subscript(value=ast.Name() as container):
                if self._is_filled_here(container):
                    self._follow_items(container, node)
            case ast.Call() if deep or self.is_total(node):
                self._follow_call(node, None, node)

    def _follow_variable(self, name: ast.Name, user: ast.expr) -> None:
        source = self._source
        if source.variable(name) in self._followed:
            return
        self._followed.add(source.variable(name))
        for store in source.bindings(name):
            parent, value = source.parents[store], source.value_of(store)
            if isinstance(parent, ast.AugAssign) and not isinstance(parent.op, ast.Add | ast.Sub):
                self.scalings.append(parent)
            elif value:
                self._follow(value, user)
            elif isinstance(parent, ast.For):
                self._follow_items(parent.iter, user)
            elif isinstance(parent, ast.Tuple):
                call = source.value_of(parent)
                if isinstance(call, ast.Call):
                    self._follow_call(call, parent.elts.index(store), user)

    def _follow_call(self, call: ast.Call, index: int | None, user: ast.expr | None) -> None:
        name = _called_name(call)
        helper = self._helpers.get(name)
        if helper and (index is not None or self._holds_several_terms(helper)):
            self._follow_returns(helper, index, user)
        for argument in _operands(call):
            if name in _SUMMING and name[:5] != "float":
                self._follow_items(argument, user)
            elif name in _SUMMING or self.is_total(argument):
                self.scalings += [] if name in _SUMMING else [call]
                self._follow(argument, user)

    def _holds_several_terms(self, helper: ast.FunctionDef) -> bool:
        """A helper that only works out one amount is blamed where that amount is paid."""
        returns = [node.value for node in ast.walk(helper) if isinstance(node, ast.Return)]
        only = returns[0] if len(returns) == 1 else None
        is_sum = isinstance(only, ast.BinOp) and isinstance(only.op, ast.Add)
        is_sum |= isinstance(only, ast.Call) and _called_name(only) in _SUMMING
        return only is None or is_sum or self.is_total(only)

    def _follow_returns(self, f: ast.FunctionDef, index: int | None, user: ast.expr | None) -> None:
        if (f, index) in self._followed:
            return
        self._followed.add((f, index))
        for statement in self._source.all(ast.Return):
            if self._source.enclosing(statement, ast.FunctionDef) is not f:
                continue
            match statement.value:
                case ast.Tuple(elts=values) if index is not None and index < len(values):
                    self._follow(values[index], user)
                case ast.Call() as call if index is not None:
                    self._follow_call(call, index, user)
                case ast.expr() as value if index is None:
                    self._follow(value, user)

    def _follow_items(self, node: ast.expr, user: ast.expr | None) -> None:
        if (node, None) in self._followed:
            return
        self._followed.add((node, None))
        items: list[ast.expr] = []
        match node:
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Dict(values=items):
                pass
            case ast.GeneratorExp(elt=item) | ast.ListComp(elt=item) | ast.DictComp(value=item):
                items = [item]
            case ast.Call(func=ast.Attribute(attr="values", value=inner)):
                self._follow_items(inner, user)
            case ast.Call(func=ast.Name(id="dict"), keywords=keywords):
                items = [keyword.value for keyword in keywords if keyword.arg]
            case ast.Call(func=ast.Name(id="list"), args=[inner]):
                self._follow_items(inner, user)
            case ast.Name() if self._is_local_result(node):
                for value in self._source.definitions(node, depth=1):
                    self._follow_items(value, user)
                items = self._added_to(node)
        for item in items:
            self._follow(item, user)

    def _added_to(self, container: ast.Name) -> list[ast.expr]:
        source, items = self._source, []
        for use in source.all(ast.Name):
            if use.id == container.id and source.bindings(use) == source.bindings(container):
                match source.parents[use], source.parents[source.parents[use]]:
                    case ast.Subscript(ctx=ast.Store()) as slot, _:
                        items.append(source.value_of(slot))
                    case ast.Attribute(attr="append"), ast.Call(args=[item]):
                        items.append(item)
        return [item for item in items if item]

    def _is_filled_here(self, container: ast.Name) -> bool:
        values = self._source.definitions(container, depth=1)
        return self._is_local_result(container) and all(isinstance(v, ast.Dict) for v in values)

    def _is_local_result(self, name: ast.Name) -> bool:
        """Worked out during the call, as opposed to a parameter or a named constant."""
        source, stores = self._source, self._source.bindings(name)
        local = bool(stores) and source.enclosing(stores[0], ast.FunctionDef) is not None
        return local and (source.number(name) is None or any(source.guards(stores[0])))

    def is_total(self, node: ast.expr) -> bool:
        """Whether it holds the task's reward, or is a variable that payments are gathered in."""
        key = self._source.variable(node) if isinstance(node, ast.Name) else node
        if key not in self._totals:
            self._totals[key] = False  # For a variable that is defined by itself.
            self._totals[key] = self._find_if_total(node)
        return self._totals[key]

    def _find_if_total(self, node: ast.expr) -> bool:
        source = self._source
        match node:
            case ast.Name() if source.is_parameter(node, "reward"):
                return True
            case ast.Name() if self._is_local_result(node):
                values = self._values_of(node)
                starts_at_zero = len(values) > 1 and 0 in map(source.number, values)
                parts = (part for value in values for part in ast.walk(value))
                is_amount = starts_at_zero and float in (type(source.number(p)) for p in parts)
                return is_amount or any(map(self.is_total, values))
            case ast.BinOp():
                return self.is_total(node.left) or self.is_total(node.right)
            case ast.Call():
                return any(map(self.is_total, _operands(node)))
        return False

    def _values_of(self, name: ast.Name) -> list[ast.expr]:
        """Of what is unpacked from a call, only the first item can be a reward."""
        source, values = self._source, []
        for store in source.bindings(name):
            group = source.parents[store]
            value = source.value_of(store)
            if not value and isinstance(group, ast.Tuple) and group.elts[0] is store:
                value = source.value_of(group)
            values.append(value)
        return [value for value in values if value]

    def _takes_a_difference(self, node: ast.expr) -> bool:
        """Whether this sum subtracts something remembered from an earlier step."""
        if node not in self._differences:
            self._differences[node] = self._find_if_difference(node)
        return self._differences[node]

    def _find_if_difference(self, node: ast.expr) -> bool:
        if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.Add | ast.Sub):
            return False
        if isinstance(node.op, ast.Sub) and not self.is_total(node.right):
            nearest = node.left.right if isinstance(node.left, ast.BinOp) else node.left
            sides = [side for side in (node.right, nearest) if not self.is_total(side)]
            if any(self._source.reads(side, "state") for side in sides):
                return self._source.number(node.right) is None
        return self._takes_a_difference(node.left)


def _called_name(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None) or ""


def _operands(call: ast.Call) -> list[ast.expr]:
    """Its arguments and, as in `total.clip(-1, 1)`, a number that it is called on."""
    if isinstance(call.func, ast.Attribute) and call.func.attr in _NUMBER_METHODS:
        return [call.func.value, *call.args]
    return call.args


def _factors(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div):
        return _factors(node.left) + _factors(node.right)
    return [node]


def _negates(node: ast.expr) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)

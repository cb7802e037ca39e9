"""Questions about a reward's syntax tree."""

import ast
import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from rewardlab.engine.diagnosis.report import Span
from rewardlab.engine.pool.assembly import total_in
from rewardlab.engine.reward.statements import Statement, needed_by, statements_of
from rewardlab.engine.reward.static import PARAMETERS

Node = TypeVar("Node", bound=ast.AST)
Located = ast.expr | ast.stmt
Variable = tuple[ast.FunctionDef | None, str]
"""A name, and the function that it is used in."""


class Source:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = tree = ast.parse(text)
        self.nodes = list(ast.walk(tree))
        self.site = {node: number for number, node in enumerate(self.nodes)}
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self._functions: dict[ast.AST, ast.FunctionDef | None] = {tree: None}
        for child, node in self.parents.items():
            outer = node if isinstance(node, ast.FunctionDef) else self._functions.get(node)
            self._functions[child] = outer
        self.path: tuple[str, ...] = ()
        """The keys that lead from the file's `state` to this reward's."""
        self._top = {f.name: f for f in tree.body if isinstance(f, ast.FunctionDef)}
        self.entry = self._top.get("reward_fn")
        total = total_in(self.entry) if self.entry else None
        self.replaces = bool(total and total.replaces)
        """It is assembled, and leaves the task's reward out on purpose."""
        self.weighed: dict[ast.AST, Source] = {}
        """Where an assembled file takes in what each module has paid."""
        self._totals: set[ast.AST] = set()
        modules = list(self._modules_of("reward_fn", ()))
        # The code that adds modules up is nobody's mistake, and its keys are no one's `state`.
        hidden = {node for function in self._totals for node in ast.walk(function)}
        self._look_at(node for node in self.nodes if node not in hidden)
        self._bindings: dict[Variable, list[ast.Name]] = {}
        self._calls = self.all(ast.Call)
        self._stores: dict[str, list[ast.Name]] = defaultdict(list)
        for name in self.all(ast.Name):
            if isinstance(name.ctx, ast.Store):
                self._stores[name.id].append(name)
        self._owners: dict[ast.AST, Source] = {}
        self.rewards = [self._module(*each) for each in modules] if self._totals else [self]
        """Each module of an assembled file, as if it stood alone. Any other file is its own."""

    def _look_at(self, nodes: Iterable[ast.AST]) -> None:
        self.shown = list(nodes)
        given = [argument.arg for argument in self.entry.args.args] if self.entry else []
        self.parameter = dict(zip(PARAMETERS, PARAMETERS, strict=True))
        """What `entry` calls each of its parameters."""
        self.parameter.update(zip(PARAMETERS, given, strict=False))
        self.literals: dict[str, list[ast.Constant]] = defaultdict(list)
        for constant in self.all(ast.Constant):
            if isinstance(constant.value, str):
                self.literals[constant.value].append(constant)

    def _modules_of(
        self, name: str, path: tuple[str, ...], use: ast.AST | None = None
    ) -> Iterator[tuple[str, tuple[str, ...], ast.AST | None]]:
        """A module may be an assembled file in its turn."""
        function = self._top.get(name)
        total = total_in(function) if function and function not in self._totals else None
        if not function or not total or not total.functions:
            yield name, path, use
            return
        self._totals.add(function)
        uses = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == "paid"]
        reads = (each for each in uses if isinstance(each.ctx, ast.Load))
        for (key, called), read in zip(total.functions.items(), reads, strict=True):
            yield from self._modules_of(called, (*path, key), read)

    def _module(self, name: str, path: tuple[str, ...], use: ast.AST | None) -> "Source":
        needed = {each.node.lineno for each in needed_by([name], [self._statements])}
        own = {node for top in self.tree.body if top.lineno in needed for node in ast.walk(top)}
        module = copy.copy(self)
        module.entry, module.path = self._top.get(name), path
        module._look_at(node for node in self.shown if node in own)
        self._owners |= dict.fromkeys(own, module)
        if use and own:
            self.weighed[use] = module
        return module

    @cached_property
    def _statements(self) -> list[Statement]:
        return list(statements_of(self.text))

    @cached_property
    def catch_all(self) -> int:
        """The site that takes the blame for whatever no term accounts for."""
        return self.site[[*self.all(ast.Return), *self.all(ast.stmt), *self.tree.body][0]]

    def reward_at(self, node: ast.AST) -> "Source":
        """The one of `rewards` that this node is part of."""
        return self._owners.get(node, self)

    def is_parameter(self, node: ast.AST | None, parameter: str) -> bool:
        """Whether it names this parameter of `reward_fn`, which a reward may have renamed."""
        return isinstance(node, ast.Name) and node.id == self.reward_at(node).parameter[parameter]

    def all(self, kind: type[Node]) -> list[Node]:
        return [node for node in self.shown if isinstance(node, kind)]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def enclosing(self, node: ast.AST, kind: type[Node]) -> Node | None:
        return next((outer for outer in self.ancestors(node) if isinstance(outer, kind)), None)

    def variable(self, name: ast.Name) -> Variable:
        return self._functions[name], name.id

    def bindings(self, name: ast.Name) -> list[ast.Name]:
        """Where this name is assigned, in the nearest scope that assigns it."""
        if (variable := self.variable(name)) not in self._bindings:
            self._bindings[variable] = self._find_bindings(name)
        return self._bindings[variable]

    def _find_bindings(self, name: ast.Name) -> list[ast.Name]:
        stores = self._stores[name.id]
        for scope in self.ancestors(name):
            if isinstance(scope, ast.FunctionDef):
                inside = [store for store in stores if scope in self.ancestors(store)]
                if inside or name.id in (argument.arg for argument in scope.args.args):
                    return inside
        return [store for store in stores if not self.enclosing(store, ast.FunctionDef)]

    def value_of(self, target: ast.expr) -> ast.expr | None:
        """What an assignment gives this target."""
        match self.parents[target]:
            case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.AugAssign(value=value):
                return value
            case ast.NamedExpr(value=value):
                return value
            case ast.Tuple(elts=targets) as group:
                values = self.value_of(group)
                if isinstance(values, ast.Tuple) and len(values.elts) == len(targets):
                    return values.elts[targets.index(target)]
        return None

    def _origin_of(self, target: ast.expr) -> ast.expr | None:
        """Its value or, failing that, the value that it is unpacked from."""
        group = self.parents[target]
        return self.value_of(target) or (
            self.value_of(group) if isinstance(group, ast.Tuple) else None
        )

    def _passed_as(self, name: ast.Name) -> list[ast.expr]:
        """What callers give a helper's parameter."""
        helper = self._functions[name]
        parameters = [argument.arg for argument in helper.args.args] if helper else []
        if not helper or name.id not in parameters:
            return []
        index = parameters.index(name.id)
        calls = (call for call in self._calls if getattr(call.func, "id", "") == helper.name)
        return [call.args[index] for call in calls if index < len(call.args)]

    def definitions(self, node: ast.AST, depth: int = 2) -> list[ast.expr]:
        """The expressions that the names in `node` stand for, and so on to this depth."""
        found: list[ast.expr] = []
        latest: Sequence[ast.AST] = [node]
        seen: set[Variable] = set()
        for _ in range(depth):
            used = (
                name for each in latest for name in ast.walk(each) if isinstance(name, ast.Name)
            )
            names = {self.variable(name): name for name in used}
            fresh = [name for variable, name in names.items() if variable not in seen]
            seen |= names.keys()
            origins = (self._origin_of(store) for name in fresh for store in self.bindings(name))
            values = [*filter(None, origins), *(a for name in fresh for a in self._passed_as(name))]
            found, latest = found + values, values
        return list(dict.fromkeys(found))

    def reads(self, node: ast.AST, parameter: str) -> bool:
        """Whether `node` depends on a parameter of `reward_fn`, directly or through variables."""
        parts = (part for value in [node, *self.definitions(node)] for part in ast.walk(value))
        return any(self.is_parameter(part, parameter) for part in parts)

    def guards(self, node: ast.AST) -> Iterator[ast.expr]:
        """The tests that must hold for `node` to run, innermost first."""
        for outer in self.ancestors(node):
            if isinstance(outer, ast.If | ast.IfExp) and node is not outer.test:
                otherwise = outer.orelse if isinstance(outer, ast.If) else [outer.orelse]
                if node not in otherwise or not isinstance(node, ast.If):
                    yield outer.test
            node = outer

    def number(self, node: ast.AST) -> float | None:
        """The value of a literal number, or of a name that only ever stands for one."""
        match node:
            case ast.Constant(value=int(value) | float(value)):
                return value
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(value) | float(value))):
                return -value
            case ast.Name() if len(stores := self.bindings(node)) == 1:
                only = self.value_of(stores[0])
                if isinstance(only, ast.Constant | ast.UnaryOp):
                    return self.number(only)
        return None

    def literal_near(self, text: str, node: Located) -> ast.Constant:
        """Where a string is written: within `node` if it is there."""
        places = self.reward_at(node).literals.get(text) or self.literals[text]
        return min(places, key=lambda at: node not in self.ancestors(at))

    def strings_in(self, node: ast.AST) -> set[str]:
        values = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
        return {value for value in values if isinstance(value, str)}


def span_of(node: Located) -> Span:
    return Span(**{field: getattr(node, field) for field in Span.model_fields})


def lines_of(places: Iterable[Located | int | None]) -> tuple[int, ...]:
    """The first three: more would no longer point anywhere."""
    lines = (place if isinstance(place, int) else place.lineno for place in places if place)
    return tuple(dict.fromkeys(lines))[:3]

"""Questions about a reward's syntax tree."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rewardlab.engine.diagnosis.report import Span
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
        entries = (f for f in tree.body[::-1] if isinstance(f, ast.FunctionDef))
        self.entry = next((f for f in entries if f.name == "reward_fn"), None)
        given = [argument.arg for argument in self.entry.args.args] if self.entry else []
        self.parameter = dict(zip(PARAMETERS, PARAMETERS, strict=True))
        """What the file calls each parameter of `reward_fn`."""
        self.parameter.update(zip(PARAMETERS, given, strict=False))
        self.literals: dict[str, list[ast.Constant]] = defaultdict(list)
        for constant in self.all(ast.Constant):
            if isinstance(constant.value, str):
                self.literals[constant.value].append(constant)
        self._bindings: dict[Variable, list[ast.Name]] = {}
        self._calls = self.all(ast.Call)
        self._stores: dict[str, list[ast.Name]] = defaultdict(list)
        for name in self.all(ast.Name):
            if isinstance(name.ctx, ast.Store):
                self._stores[name.id].append(name)

    def all(self, kind: type[Node]) -> list[Node]:
        return [node for node in self.nodes if isinstance(node, kind)]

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
        return any(isinstance(p, ast.Name) and p.id == self.parameter[parameter] for p in parts)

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
        return min(self.literals[text], key=lambda at: node not in self.ancestors(at))

    def strings_in(self, node: ast.AST) -> set[str]:
        values = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
        return {value for value in values if isinstance(value, str)}


def span_of(node: Located) -> Span:
    return Span(**{field: getattr(node, field) for field in Span.model_fields})


def lines_of(places: Iterable[Located | int | None]) -> tuple[int, ...]:
    """The first three: more would no longer point anywhere."""
    lines = (place if isinstance(place, int) else place.lineno for place in places if place)
    return tuple(dict.fromkeys(lines))[:3]

"""Copies functions and classes out of rewardlab's own source, with all that they depend on."""

import ast
import builtins
import importlib
import inspect
import textwrap
from collections.abc import Iterable
from typing import Any

from rewardlab.engine.reward.statements import global_names, needed_by, statements_of

WIDTH = 100


class Inlined:
    """Code that needs no rewardlab. A name in `replaced` is left for the caller to define."""

    def __init__(self, things: Iterable[Any], replaced: Iterable[str] = ()) -> None:
        self._replaced = set(replaced)
        self._imports: set[str] = set()
        self._definitions: list[str] = []
        self._homes: dict[str, str] = {}
        for thing in things:
            self._copy(thing.__module__, {thing.__name__})

    @property
    def imports(self) -> str:
        return "\n".join(sorted(self._imports, key=lambda line: (line[0] == "f", line)))

    @property
    def definitions(self) -> str:
        return "".join(self._definitions).strip("\n")

    def as_body(self, ending: str) -> str:
        """Indented for a function, where no global of the file around it can change a name."""
        body = f"{self.definitions}\n\n{ending}".replace("\n\n\n", "\n\n")
        reads, _ = global_names(body)
        used = ", ".join(sorted(name for name in reads & set(dir(builtins)) if name[0] != "_"))
        listed = textwrap.indent(textwrap.fill(used, WIDTH - 8), "    ")
        guard = f"from builtins import (  # The reward may use these names for itself.\n{listed}\n)"
        return textwrap.indent(f"{self.imports}\n{guard}\n\n{body}\n", "    ")

    def _copy(self, module: str, names: set[str]) -> None:
        source = inspect.getsource(importlib.import_module(module))
        statements = [each for each in statements_of(source) if not each.binds & self._replaced]
        needed = needed_by(names, [statements])
        wanted = names.union(*(each.reads for each in needed))
        for statement in (each for each in statements if each in needed):
            if isinstance(statement.node, ast.Import | ast.ImportFrom):
                self._import(statement.node, wanted)
            elif self._claim(statement.binds, module):
                self._definitions.append(statement.text)

    def _import(self, node: ast.Import | ast.ImportFrom, wanted: set[str]) -> None:
        aliases = [
            each for each in node.names if (each.asname or each.name.partition(".")[0]) in wanted
        ]
        if isinstance(node, ast.Import):
            self._imports |= {f"import {ast.unparse(each)}" for each in aliases}
        elif node.module and node.module.startswith("rewardlab."):
            self._copy(node.module, {each.name for each in aliases})
        else:
            self._imports |= {f"from {node.module} import {ast.unparse(each)}" for each in aliases}

    def _claim(self, names: set[str], module: str) -> bool:
        """Whether they are new. The copies share one scope, so a name can have only one home."""
        new = not names & self._homes.keys()
        for name in names:
            assert self._homes.setdefault(name, module) == module, f"two modules define {name}"
        return new

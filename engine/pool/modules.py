"""A pool's modules, and what a person can do to one."""

import builtins
import keyword
import re
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rewardlab.engine.frozen import Frozen

MOST_MODULES = 64
MOST_NAME_CHARS = 40
# A module's function stands beside these in an assembled reward.
_TAKEN = frozenset(
    {
        *("obs", "action", "reward", "terminated", "truncated", "info", "state"),
        *("reward_fn", "math", "np", "step", "paid", "parts"),
        *keyword.kwlist,
        *dir(builtins),
    }
)


def usable_name(words: str) -> str:
    """The nearest name that a function can have."""
    name = "_".join(re.findall("[a-z0-9]+", words.lower()))[:MOST_NAME_CHARS].rstrip("_")
    if not name:
        raise ValueError("a module's name needs a letter or a digit")
    return usable_name(f"the_{name}") if name in _TAKEN or name[0].isdigit() else name


Name = Annotated[str, AfterValidator(usable_name)]
Weight = Annotated[float, Field(gt=0, le=1e6)]


class Module(Frozen):
    name: Name
    description: str = ""
    inputs: tuple[str, ...] = ()
    source: str
    """An ordinary reward file, which pays this module's part alone."""
    weight: float = 0.0
    """In the latest reward that was assembled from its pool. 0 if it wasn't selected."""
    model_credit: float = 0.0
    correlation_credit: float = 0.0
    uses: int = 0
    locked: bool = False
    """No designer changes it, and it is always selected."""
    off: bool = False
    """No designer changes it, and it is never selected."""
    fixed_weight: Weight | None = None
    """A person's, in place of its score. It is then always selected."""

    @property
    def is_protected(self) -> bool:
        return self.locked or self.off

    @property
    def is_required(self) -> bool:
        return not self.off and (self.locked or self.fixed_weight is not None)


Pool = tuple[Module, ...]


class Steer(Frozen):
    """A person's change to a module. None leaves that part as it is."""

    name: Name
    source: str | None = None
    locked: bool | None = None
    off: bool | None = None
    weight: Weight | Literal["auto"] | None = None

    def applied_to(self, module: Module) -> Module:
        changes = self.model_dump(include={"source", "locked", "off"}, exclude_none=True)
        if self.weight is not None:
            changes["fixed_weight"] = None if self.weight == "auto" else self.weight
        return module.but(**changes)


def by_name(modules: Iterable[Module]) -> dict[str, Module]:
    """Of two with one name, the later stays, in the earlier's place."""
    return {module.name: module for module in modules}


def with_modules(pool: Pool, modules: Iterable[Module]) -> Pool:
    return tuple(by_name([*pool, *modules]).values())


def steered(pool: Pool, changes: Iterable[tuple[Steer, Module]]) -> Pool:
    """Each change comes with the module that the person saw, which joins a pool that lacks it."""
    for steer, seen in changes:
        # A lock holds the code that was on the screen, whatever a merge has chosen since.
        module = seen if steer.locked else by_name(pool).get(seen.name, seen)
        pool = with_modules(pool, [steer.applied_to(module)])
    return pool

"""MLREF's questions to the designer (its §4.2 to §4.4), one for each template."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rewardlab.engine.designers import rules_pool
from rewardlab.engine.designers.interface import Reply, Tried
from rewardlab.engine.designers.questions import Code, Question, Unusable
from rewardlab.engine.pool.modules import MOST_MODULES, Module, Pool, by_name
from rewardlab.engine.pool.plans import Change, Plan, Specifications, Weights
from rewardlab.engine.reward.blocks import DEFINITION

_NO_REFLECTION = "These rules don't reflect. They act on the probes' figures."


class Variant(NamedTuple):
    """One try at a better pool."""

    changes: tuple[Change, ...]
    setbacks: dict[str, str]
    """What the designer failed to write, and why."""
    tried: Tried | None
    """None where no module could be written."""
    pool: Pool = ()


@dataclass(frozen=True, kw_only=True)
class _Reflection(Question[str]):
    answer = str

    def keyless(self) -> str:
        return _NO_REFLECTION


class TaskReflection(_Reflection):
    template = "reflect_on_task"


class EnvironmentReflection(_Reflection):
    template = "reflect_on_environment"


@dataclass(frozen=True, kw_only=True)
class FeedbackReflection(_Reflection):
    template = "reflect_on_feedback"
    verdict: Literal["failed", "regressed", "improved"]
    pool: Pool
    latest: Variant
    """The last round's best."""
    earlier: Tried | None
    """The best before that round."""


@dataclass(frozen=True, kw_only=True)
class Specify(Question[Specifications]):
    template = "specify_modules"
    answer = Specifications
    replaces: bool

    def keyless(self) -> Specifications:
        return Specifications(modules=rules_pool.specifications(self.about.task, self.replaces))

    def vet(self, answer: Specifications) -> None:
        _each_once(module.name for module in answer.modules)


@dataclass(frozen=True, kw_only=True)
class Improve(Question[Plan]):
    template = "plan_changes"
    answer = Plan
    replaces: bool
    pool: Pool
    round: int

    def keyless(self) -> Plan:
        return Plan(changes=rules_pool.changes(self.about, self.pool, self.round, self.replaces))

    def vet(self, answer: Plan) -> None:
        _each_once(change.name for change in answer.changes)
        known = by_name(self.pool)
        left = {name for name, module in known.items() if not module.off}
        for change in answer.changes:
            module = known.get(change.name)
            if module and module.is_protected:
                raise Unusable(f"the user has settled {change.name}, so leave it out of the plan")
            if module and change.action == "add":
                raise Unusable(f"{change.name} exists, so modify or rewrite it, or use a new name")
            if not module and change.action != "add":
                raise Unusable(_no_such(change.name, known))
            if change.action in ("add", "rewrite") and not change.description:
                raise Unusable(f"to {change.action} {change.name}, give its description")
            if module and module.fixed_weight and change.action == "delete":
                raise Unusable(f"the user has set the weight of {change.name}, so it must stay")
            (left.discard if change.action == "delete" else left.add)(change.name)
        if not 0 < len(left) <= MOST_MODULES:
            raise Unusable(f"the pool must keep 1 to {MOST_MODULES} modules")


@dataclass(frozen=True, kw_only=True)
class Implement(Question[Code]):
    template = "write_module"
    answer = Code
    replaces: bool
    change: Change
    module: Module | None
    """As it stands, if the pool has it."""

    @property
    def topic(self) -> str:
        return f"write module {self.change.name}"

    def read(self, reply: Reply) -> Code:
        """A model often names the function after its module."""
        text = reply.text
        if not DEFINITION.search(text):
            text = re.sub(rf"^def {self.change.name}\(", "def reward_fn(", text, flags=re.MULTILINE)
        return super().read(reply.but(text=text))

    def keyless(self) -> Code:
        return Code(rules_pool.source(self.about.task, self.change, self.module, self.replaces))


@dataclass(frozen=True, kw_only=True)
class Weigh(Question[Weights]):
    template = "weigh_modules"
    answer = Weights
    pool: Pool
    """Without the modules that are switched off."""
    changes: tuple[Change, ...]

    def keyless(self) -> Weights:
        return Weights(weights=rules_pool.weights(self.pool, self.about.variant))

    def vet(self, answer: Weights) -> None:
        known = by_name(self.pool)
        if unknown := [name for name in answer.weights if name not in known]:
            raise Unusable(_no_such(unknown[0], known))
        if not any(answer.weights.values()):
            raise Unusable("give at least one module a weight above 0")


def _each_once(names: Iterable[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise Unusable(f"{twice[0]} is named twice")


def _no_such(name: str, known: Iterable[str]) -> str:
    return f"the pool has no module {name}; it has {', '.join(known)}"

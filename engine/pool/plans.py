"""What a designer answers about a pool. A model gets these as JSON schemas."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rewardlab.engine.designers.questions import Structured
from rewardlab.engine.pool.modules import Module, Name

MOST_AT_ONCE = 8
# A small model that is held to the schema would otherwise go on listing for ever.
Inputs = Annotated[tuple[str, ...], Field(max_length=16)]


class Specification(Structured):
    name: Name
    description: str = Field(min_length=1)
    inputs: Inputs = ()


class Specifications(Structured):
    modules: tuple[Specification, ...] = Field(min_length=1, max_length=MOST_AT_ONCE)


def _action(word: object) -> object:
    word = word.strip().lower() if isinstance(word, str) else word
    return "delete" if word == "remove" else word


class Change(Structured):
    action: Annotated[Literal["add", "delete", "modify", "rewrite"], BeforeValidator(_action)]
    name: Name
    reason: str
    description: str = ""
    inputs: Inputs = ()

    def carried_out(self, module: Module | None, source: str) -> Module:
        """Only a modified module is still the one that earned its credits."""
        if module and self.action == "modify":
            return module.but(source=source)
        return Module(
            name=self.name,
            description=self.description,
            inputs=self.inputs,
            source=source,
            fixed_weight=module.fixed_weight if module else None,
        )


class Plan(Structured):
    changes: tuple[Change, ...] = Field(max_length=MOST_AT_ONCE)


class Weights(Structured):
    weights: dict[Name, Annotated[float, Field(ge=0, le=1e6)]]

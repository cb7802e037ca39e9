"""What a strategy asks a designer, other than for a reward, and how the answer is read."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from rewardlab.engine.designers.interface import Reply, RewardRequest
from rewardlab.engine.reward.blocks import without_reasoning
from rewardlab.engine.reward.extraction import extract_reward, reply_problem

MOST_PROBLEMS = 4
MOST_BRACES = 2000


class Structured(BaseModel):
    """An answer in JSON. Keys that weren't asked for do no harm."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Code(str):
    """An answer that is a reward file. It counts only once it has passed validation."""


class Unusable(Exception):
    """The message tells a model what to put right."""


class Rejected(NamedTuple):
    text: str
    problem: str


Answer = TypeVar("Answer", bound=str | Structured)


@dataclass(frozen=True, kw_only=True)
class Question(ABC, Generic[Answer]):
    """A model gets `template`, filled with the fields of the question and of `about`."""

    template: ClassVar[str]
    answer: ClassVar[type]
    """`str` for prose, `Code`, or a kind of `Structured`."""
    about: RewardRequest
    rejected: Rejected | None = None

    @property
    def topic(self) -> str:
        return self.template.replace("_", " ")

    @abstractmethod
    def keyless(self) -> Answer:
        """What `rules` answers. It never stands in for a model."""

    def vet(self, answer: Answer) -> None:
        """Raise `Unusable` for an answer that has the right shape and still won't do."""

    def read(self, reply: Reply) -> Answer:
        answer: Any
        if issubclass(self.answer, Structured):
            answer = _structured(self.answer, reply)
        elif self.answer is Code:
            source, failure = extract_reward(reply)
            if failure:
                raise Unusable(failure.message)
            answer = Code(source)
        else:  # Prose is of use even when it was cut off.
            answer = without_reasoning(reply.text).strip()
            if not answer or reply.ending == "refused":
                raise Unusable(reply_problem(reply) or "the reply held no answer")
        self.vet(answer)
        return answer  # type: ignore[no-any-return]


def spelled(answer: str | Structured) -> str:
    """The reply that reads as this answer."""
    if isinstance(answer, Structured):
        return answer.model_dump_json(indent=1, exclude_defaults=True)
    return f"```python\n{answer}```\n" if isinstance(answer, Code) else answer


def _structured(shape: type[Structured], reply: Reply) -> Structured:
    """The last object that fits, since a model may quote the schema or think aloud first."""
    problems = []
    for found in reversed(list(_objects(without_reasoning(reply.text)))):
        if isinstance(found, json.JSONDecodeError):
            problems.append((1, f"the JSON is broken: {found}"))
            continue
        try:
            return shape.model_validate(found)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            listed = "; ".join(list(faults)[:MOST_PROBLEMS])
            meant = bool(found.keys() & shape.model_fields.keys())
            problems.append((0 if meant else 2, f"the JSON doesn't fit the schema: {listed}"))
    _, nearest = min(problems, key=lambda each: each[0], default=(0, "it held no JSON object"))
    raise Unusable(reply_problem(reply) or nearest)


def _objects(text: str) -> Iterator[dict[str, Any] | json.JSONDecodeError]:
    decoder, start = json.JSONDecoder(strict=False), text.find("{")
    for _ in range(MOST_BRACES):
        if start < 0:
            return
        try:
            found, end = decoder.raw_decode(text, start)
            # Half a surrogate pair can't be written to the log.
            yield json.loads(json.dumps(found, ensure_ascii=False).encode(errors="replace"))
        except json.JSONDecodeError as error:
            end = max(error.pos, start + 1)
            yield error
        except (RecursionError, ValueError):
            return
        start = text.find("{", end)

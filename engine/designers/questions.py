"""What a strategy asks a designer, other than for a reward, and how the answer is read."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from rewardlab.engine.designers.interface import Reply, RewardRequest
from rewardlab.engine.reward.blocks import without_reasoning
from rewardlab.engine.reward.extraction import extract_reward, reply_problem

# Notes are quoted in later prompts, where code that was never tried would be copied.
_CODE = re.compile(r"```\w*\n(?:(?!```).)*?\bdef \w+\(.*?(?:```|\Z)", re.DOTALL)
MOST_PROBLEMS = 4
MOST_BRACES = 2000
MOST_PLACE_CHARS = 80
_OPENING = re.compile(r"""\{\s*["']?(\w*)""")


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

    def again(self, reply: Reply, problem: str) -> Self | None:
        """The retry. None where the prompt was too long, since a retry's is longer still."""
        if reply.ending == "prompt too long":
            return None
        return replace(self, rejected=Rejected(reply.text, problem))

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
            answer = _CODE.sub("", without_reasoning(reply.text)).strip()
            if not answer or reply.ending == "refused":
                raise Unusable(reply_problem(reply) or "words were asked for, and it had none")
        self.vet(answer)
        return answer  # type: ignore[no-any-return]


def spelled(answer: str | Structured) -> str:
    """The reply that reads as this answer."""
    if isinstance(answer, Structured):
        return answer.model_dump_json(indent=1, exclude_defaults=True)
    return f"```python\n{answer}```\n" if isinstance(answer, Code) else answer


def _structured(shape: type[Structured], reply: Reply) -> Structured:
    """The last object that is meant as an answer. A schema or a draft may come before it."""
    found = list(_objects(without_reasoning(reply.text)))
    meant = [each for each in found if each.keys & shape.model_fields.keys()]
    broken = [each for each in found if each.problem]
    if not found:
        raise Unusable(reply_problem(reply) or "it held no JSON object")
    last = (meant or broken or found)[-1]
    problem = last.problem
    if not problem:
        try:
            return shape.model_validate(last.value)
        except ValidationError as error:
            faults = (
                f"{'.'.join(map(str, each['loc']))[:MOST_PLACE_CHARS]}: {each['msg']}"
                for each in error.errors()[:MOST_PROBLEMS]
                # A list whose items are all wrong would also be called too short.
                if each["type"] != "too_short" or error.error_count() == 1
            )
            problem = f"the JSON doesn't fit the schema: {'; '.join(faults)}"
    raise Unusable(reply_problem(reply) or problem)


class _Object(NamedTuple):
    keys: set[str]
    """Of one that is broken, only the first."""
    value: Any = None
    problem: str = ""


def _objects(text: str) -> Iterator[_Object]:
    decoder, end = json.JSONDecoder(strict=False), 0
    for _ in range(MOST_BRACES):  # Each error counts the lines before it.
        if not (opening := _OPENING.search(text, end)):
            return
        try:
            found, end = decoder.raw_decode(text, opening.start())
            # Half a surrogate pair can't be written to the log.
            found = json.loads(json.dumps(found, ensure_ascii=False).encode(errors="replace"))
            yield _Object({*found}, found)
        except json.JSONDecodeError as error:
            end = max(error.pos, opening.start() + 1)
            yield _Object({opening[1]}, problem=f"the JSON is broken: {error}")
        except (RecursionError, ValueError):
            yield _Object(
                {opening[1]}, problem="the JSON is nested too deeply, or has a huge number"
            )
            return

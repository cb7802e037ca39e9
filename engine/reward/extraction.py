"""Finds the reward in a designer's reply. Nothing here runs it."""

import re

from rewardlab.engine.designers.interface import Reply
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.blocks import DEFINITION, Block, code_blocks, without_reasoning
from rewardlab.engine.reward.statements import needed_by, statements_of

MOST_REMARK_CHARS = 400

_CALLED_OLD = re.compile(
    r"\b(?:old|previous|original|earlier|current) (?:reward )?"
    r"(?:version|function|code|one|implementation)\b|^\W*+(?:before|old|original|previous)\W*+$",
    re.IGNORECASE,
)
_CALLED_NEW = re.compile(
    r"\b(?:new|fix|revis|improv|updat|correct|final|replac|instead|chang|rewrit)", re.IGNORECASE
)
_ELISION = re.compile(r"^[ \t]*+(?:# *+)?(?:\.\.\.|…)|reward_fn\(\.\.\.\)", re.MULTILINE)


def extract_reward(reply: Reply) -> tuple[str, Failure | None]:
    """The reward's source, and why the reply can't be used, if it can't.

    A reward with a syntax error is no failure here: validation names its line.
    """
    source = _find_reward(code_blocks(reply.text))
    # Told that `np` is in scope, a small model imports it by that name, retry after retry.
    source = re.sub(r"^import np$", "import numpy as np", source, flags=re.MULTILINE)
    problem = reply_problem(reply)
    if not problem and not source:
        problem = "the reply's answer has no function named reward_fn"
    return source, Failure(kind="reply", message=problem) if problem else None


def reply_problem(reply: Reply) -> str | None:
    if reply.ending == "cut off":
        return "the reply was cut off before its end"
    if reply.ending == "looping":
        return "the reply kept repeating itself, and was stopped"
    if reply.ending == "prompt too long":
        return "the prompt doesn't fit the model's context"
    if reply.ending == "refused":
        return "the model refused to answer"
    return None if reply.text.strip() else "the reply was empty"


def remarks_in(reply: Reply) -> str:
    """The words before its code."""
    words = re.split(r"```|~~~|^def ", without_reasoning(reply.text), maxsplit=1, flags=re.M)[0]
    return " ".join(words.split())[:MOST_REMARK_CHARS]


def _find_reward(blocks: list[Block]) -> str:
    versions = [index for index, block in enumerate(blocks) if DEFINITION.search(block.source)]
    if not versions:
        return ""
    final = max(versions, key=lambda index: (_standing(blocks[index]), index))
    statements = [list(statements_of(block.source)) for block in blocks]
    if not any("reward_fn" in statement.binds for statement in statements[final]):
        return blocks[final].source

    # A name means what it meant nearest to the final version, and in an older one only at a pinch.
    since = max((index + 1 for index in versions if index < final), default=0)
    nearest_first = [
        *reversed(range(since, final + 1)),
        *range(final + 1, len(blocks)),
        *reversed(range(since)),
    ]
    has_usage = any(statement.is_usage for statement in statements[final])
    needed = needed_by(
        ["reward_fn"],
        [statements[index] for index in nearest_first],
        [] if has_usage else statements[final],
    )
    parts = ["".join(each.text for each in block if each in needed) for block in statements]
    if not has_usage:
        parts[final] = blocks[final].source
    return "\n\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def _standing(block: Block) -> tuple[bool, bool, bool]:
    """Ranks a real answer above a method, a quotation of the old reward and a sketch."""
    return (
        any(not definition[1] for definition in DEFINITION.finditer(block.source)),
        not _CALLED_OLD.search(block.lead_in) or bool(_CALLED_NEW.search(block.lead_in)),
        "return" in block.source and not _ELISION.search(block.source),
    )

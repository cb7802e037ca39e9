"""From a request to the words that a model gets."""

import json
from typing import Any

from rewardlab.engine.designers.interface import Prompt, RewardRequest
from rewardlab.engine.designers.questions import Code, Question, Structured
from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.errors import UsageError


def prompt_for(request: RewardRequest | Question[Any], templates: str | None) -> Prompt:
    """`templates` is the user's folder, if they have one."""
    from rewardlab.prompts.render import BadTemplate, render  # Most commands do without jinja.

    shape, answer = None, "code"
    if isinstance(request, Question):
        values = dict(request.about) | vars(request)
        if issubclass(request.answer, Structured):
            shape, answer = _untitled(request.answer.model_json_schema()), "json"
            values["schema"] = json.dumps(shape)
        elif request.answer is not Code:
            answer = "words"
    else:
        values = dict(request)
    try:
        system = render("system", templates, answer=answer)
        user = render(request.template, templates, **values)
    except BadTemplate as error:
        raise UsageError(str(error)) from None
    hide = Redactor().hide
    return Prompt(system=hide(system), user=hide(user), shape=shape)


def _untitled(schema: Any) -> Any:
    """pydantic's titles only repeat the keys."""
    if not isinstance(schema, dict):
        return schema
    return {key: _untitled(value) for key, value in schema.items() if key != "title"}

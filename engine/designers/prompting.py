"""From a request to the words that a model gets."""

from rewardlab.engine.designers.interface import Prompt, RewardRequest
from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.errors import UsageError


def reward_prompt(request: RewardRequest, templates: str | None) -> Prompt:
    """`templates` is the user's folder, if they have one."""
    from rewardlab.prompts.render import BadTemplate, render  # Most commands do without jinja.

    try:
        system, user = render("system", templates), render("reward", templates, **dict(request))
    except BadTemplate as error:
        raise UsageError(str(error)) from None
    hide = Redactor().hide
    return Prompt(system=hide(system), user=hide(user))

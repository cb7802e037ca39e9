"""Turns `--model` and `--base-url` into a designer."""

from rewardlab.engine.designers.credentials import has_anthropic_credentials
from rewardlab.engine.designers.endpoint import find_endpoint
from rewardlab.engine.designers.interface import Designer
from rewardlab.engine.designers.model import PROVIDERS, ModelDesigner
from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.errors import UsageError
from rewardlab.engine.spec import PresetName, SessionSpec

DEFAULT_MODELS: dict[PresetName, str] = {
    "fast": "anthropic:claude-haiku-5-5",
    "paper": "anthropic:claude-haiku-4-5-20251001",
}


def resolve_model(model: str | None, preset: PresetName, base_url: str | None) -> str:
    """The model that a session will use, once it and `base_url` are known to make sense."""
    typed = f"{model} {base_url}"
    if Redactor().hide(typed) != typed:
        raise UsageError(
            "--model or --base-url holds one of your keys, and both are saved in the session. "
            "Leave the key in its environment variable; in a command, single-quote '$NAME'."
        )
    if model is None:
        model = DEFAULT_MODELS[preset] if has_anthropic_credentials() else "rules"

    prefix, _, name = model.partition(":")
    provider = PROVIDERS.get(prefix)
    if model != "rules" and not (provider and name.strip()):
        forms = ", ".join(f"{key}:{each.argument}" for key, each in PROVIDERS.items())
        raise UsageError(f"--model must be {forms} or rules, not {model!r}.")
    if provider and provider.variables:
        if name.split() != [name]:
            raise UsageError(f"A model's name has no spaces, but --model is {model!r}.")
        find_endpoint(provider.variables, base_url)
    elif base_url is not None:
        raise UsageError(
            f"--base-url names a server, and the designer `{prefix}` calls none. "
            "Give --model openai:NAME or --model anthropic:NAME with it."
        )
    return model


def make_designer(spec: SessionSpec) -> Designer:
    if spec.model == "rules":
        from rewardlab.engine.designers.rules import RulesDesigner

        return RulesDesigner()
    return ModelDesigner(spec)

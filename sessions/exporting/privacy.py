"""Keeps credentials out of an export, which is made to be passed on."""

import re

from pydantic import JsonValue

from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.spec import SessionSpec

_SECRET_NAME = re.compile(
    r"(api|access|private|licen[cs]e).?key|token|secret|passw|credential|auth(?!or$)", re.I
)
_SECRET_ADDRESS = re.compile(r"://[^/\s]*@|://\S*\?")


def without_secrets(value: JsonValue, name: str = "") -> tuple[JsonValue, list[str]]:
    """An environment's arguments with each likely credential hidden, and what was hidden."""
    if isinstance(value, dict):
        named = {key: without_secrets(item, f"{name} {key}") for key, item in value.items()}
        found = [secret for _, secrets in named.values() for secret in secrets]
        return {key: item for key, (item, _) in named.items()}, found
    if isinstance(value, list):
        items = [without_secrets(item, name) for item in value]
        return [item for item, _ in items], [secret for _, secrets in items for secret in secrets]
    if isinstance(value, str) and (
        _SECRET_NAME.search(name) or _SECRET_ADDRESS.search(value) or holds_key(value)
    ):
        return "[hidden]", [value]
    return value, []


def holds_key(text: str) -> bool:
    return Redactor().hide(text) != text


def redactor_for(spec: SessionSpec) -> Redactor:
    """For text that may quote the session's settings, as an error message does."""
    redactor = Redactor()
    command = spec.model.removeprefix("command:") if spec.model.startswith("command:") else ""
    _, arguments = without_secrets(spec.task.arguments)
    for secret in (command, spec.base_url or "", *spec.task.variables.values(), *arguments):
        redactor.add(secret)
    return redactor

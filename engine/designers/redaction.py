"""Keeps keys out of what is shown and logged, even when a server or a command repeats them."""

import os
from typing import Any

_SECRET_VARIABLES = ("API_KEY", "_TOKEN", "_SECRET")
# A shorter value is a placeholder such as "none", and hiding it would garble the reward.
_SHORTEST_SECRET = 8


class Redactor:
    """Hides the keys in the environment, and any that it is told of."""

    def __init__(self) -> None:
        self._secrets: list[str] = []
        for name, value in os.environ.items():
            if name.endswith(_SECRET_VARIABLES):
                self.add(value.strip())

    def add(self, secret: str) -> None:
        if len(secret) >= _SHORTEST_SECRET:
            self._secrets = sorted({*self._secrets, secret}, key=len, reverse=True)

    def hide(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text

    def hide_in(self, value: Any) -> Any:
        """In each string of a JSON value."""
        if isinstance(value, dict):
            return {name: self.hide_in(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.hide_in(item) for item in value]
        return self.hide(value) if isinstance(value, str) else value

    def split(self, text: str) -> tuple[str, str]:
        """What is safe to show now, and an ending that the next piece could make into a key."""
        text = self.hide(text)
        longest = len(self._secrets[0]) if self._secrets else 0
        for start in range(max(0, len(text) - longest), len(text)):
            if any(secret.startswith(text[start:]) for secret in self._secrets):
                return text[:start], text[start:]
        return text, ""

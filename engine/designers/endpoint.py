"""Which server a request goes to, and whether the user's key goes with it."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from rewardlab.engine.errors import UsageError

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")


@dataclass(frozen=True)
class Variables:
    """The environment variables that a provider's SDK reads."""

    base_url: str
    keys: tuple[str, ...]


@dataclass(frozen=True)
class Endpoint:
    url: str | None = None
    """None for the provider's own service."""
    key: str | None = field(default=None, repr=False)
    key_advice: str = ""
    """What to do when the server won't let us in."""


def find_endpoint(variables: Variables, base_url: str | None) -> Endpoint:
    configured = os.getenv(variables.base_url) or None
    url = configured if base_url is None else base_url
    if url is not None:
        _check(url, variables.base_url if base_url is None else "--base-url")

    name = next((name for name in variables.keys if os.getenv(name, "").strip()), None)
    if name is None:
        return Endpoint(url, None, f"Set {variables.keys[0]}.")
    key = os.environ[name].strip()
    # The HTTP library would refuse it too, but with the key in its message.
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{name} holds a line break or a character that no key has. Set it again.")
    if url and url != configured and not _is_private(url):
        advice = (
            f"{name} was not sent, because it would cross the network unencrypted. "
            f"Use https, or set {variables.base_url}={url} to send it anyway."
        )
        return Endpoint(url, None, advice)
    return Endpoint(url, key, f"Check {name}.")


def _is_private(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" or bool(_LOOPBACK.fullmatch(parts.hostname or ""))


def _check(url: str, origin: str) -> None:
    # Neither message repeats the address, which may hold a secret.
    if re.search("[@?#]", url):
        raise UsageError(
            f"{origin} can't hold a user name, password, query or fragment, because it is saved "
            "in the session. Give the bare address, and put the key in its environment variable."
        )
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in url or not url.isprintable():
        raise UsageError(f"{origin} must be an address such as http://localhost:8000/v1.")

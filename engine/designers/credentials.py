"""Whether Anthropic can be the default designer."""

import os
from pathlib import Path

from rewardlab.engine.errors import UsageError


def has_anthropic_credentials() -> bool:
    if any(os.getenv(name, "").strip() for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")):
        return True
    # Only the SDK can judge a profile, and it takes over a second to import.
    settings = ("ANTHROPIC_PROFILE", "ANTHROPIC_CONFIG_DIR", "ANTHROPIC_FEDERATION_RULE_ID")
    if not any(map(os.getenv, settings)) and not (Path.home() / ".config/anthropic").is_dir():
        return False
    import anthropic

    try:
        with anthropic.Anthropic() as client:
            return client.credentials is not None
    except anthropic.AnthropicError as error:
        raise UsageError(
            f"Your Anthropic profile can't be used: {error}\nMend it, or choose a --model."
        ) from None

"""The designer that asks a language model."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

from rewardlab.engine.designers.call import Call, ContextFull, ReplyTooLong, TransientError
from rewardlab.engine.designers.endpoint import Endpoint, Variables, find_endpoint
from rewardlab.engine.designers.interface import DesignerError, Prompt, Reply, RewardRequest
from rewardlab.engine.designers.prompting import prompt_for
from rewardlab.engine.designers.questions import Question
from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.spec import SessionSpec


@dataclass(frozen=True)
class Provider:
    module: str
    """A module in `providers/` with `async def stream(call: Call) -> None`."""
    argument: str
    variables: Variables | None = None
    """None for a provider that calls no server."""


_ANTHROPIC = Variables("ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
PROVIDERS = {
    "anthropic": Provider("messages", "NAME", _ANTHROPIC),
    "openai": Provider("chat", "NAME", Variables("OPENAI_BASE_URL", ("OPENAI_API_KEY",))),
    "command": Provider("command", "SHELL-COMMAND"),
}

RETRY_DELAYS = (1.0, 2.0, 4.0, 8.0)
LONGEST_RETRY_DELAY = 60.0


class ModelDesigner:
    def __init__(self, spec: SessionSpec) -> None:
        prefix, _, self._model = spec.model.partition(":")
        self._provider = PROVIDERS[prefix]
        self._temperature = spec.method.temperature
        self._templates = spec.prompts
        self._open = self._begun = 0
        self._turns: asyncio.Lock | None = None
        """Set once the server has shown that it has no room for several calls."""
        variables = self._provider.variables
        self._endpoint = find_endpoint(variables, spec.base_url) if variables else Endpoint()

    def prompt(self, request: RewardRequest | Question[Any]) -> Prompt:
        return prompt_for(request, self._templates)

    async def reply(
        self,
        request: RewardRequest | Question[Any],
        on_text: Callable[[str], None],
        prompt: Prompt | None = None,
    ) -> Reply:
        return await self.complete(prompt or self.prompt(request), on_text)

    async def complete(
        self, prompt: Prompt, on_text: Callable[[str], None], *, retry: bool = True
    ) -> Reply:
        """Send any prompt. `on_text` also hears of each retry, which the reply doesn't hold."""
        # An SDK takes over a second to import, and the loop has curves to draw.
        provider = await asyncio.to_thread(
            import_module, f"rewardlab.engine.designers.providers.{self._provider.module}"
        )
        delays = list(RETRY_DELAYS)
        while True:
            call = Call(self._model, prompt, self._temperature, self._endpoint, Redactor(), on_text)
            try:
                async with self._turns or nullcontext():
                    await self._attempt(provider, call)
                return call.finish()
            except TransientError as error:
                if not retry:
                    raise
                if not delays:
                    raise DesignerError(
                        f"{error}\nGave up after {len(RETRY_DELAYS) + 1} attempts. Try again later."
                    ) from None
                delay = max(delays.pop(0), min(error.retry_after, LONGEST_RETRY_DELAY))
                on_text(f"\n[{error} Trying again in {delay:g} s.]\n")
                await asyncio.sleep(delay)

    async def _attempt(self, provider: ModuleType, call: Call) -> None:
        self._open, self._begun = self._open + 1, self._begun + 1
        began_alone, number = self._open == 1, self._begun
        try:
            with suppress(ReplyTooLong):
                await provider.stream(call)
        except ContextFull:
            if not began_alone or self._begun > number:  # Otherwise the reply was just too long.
                self._turns = self._turns or asyncio.Lock()
                raise
        finally:
            self._open -= 1

"""`anthropic:NAME`: Anthropic's Messages API."""

import asyncio

import anthropic
from anthropic.types import RawMessageStreamEvent

from rewardlab.engine.designers.call import Call
from rewardlab.engine.designers.endpoint import Endpoint
from rewardlab.engine.designers.interface import DesignerError
from rewardlab.engine.designers.providers.relay import NO_KEY, Options, client_settings, relay

MAX_TOKENS = 16_000
"""Far more than a reward needs, because a model's thinking counts too."""
_LAST_VERSION_WITH_TEMPERATURE = {"anthropic-version": "2023-06-01"}


async def stream(call: Call) -> None:
    most_tokens = min(MAX_TOKENS, call.prompt.most_tokens or MAX_TOKENS)

    async def send(options: Options) -> anthropic.AsyncStream[RawMessageStreamEvent]:
        events = await client.messages.create(
            model=call.model,
            max_tokens=most_tokens,
            system=call.prompt.system,
            messages=[{"role": "user", "content": call.prompt.user}],
            stream=True,
            extra_body=options,
            extra_headers=_LAST_VERSION_WITH_TEMPERATURE if "temperature" in options else None,
        )
        version = events.response.request.headers["anthropic-version"]
        call.sent |= {"max_tokens": most_tokens, "anthropic-version": version}
        return events

    options: Options = {} if call.temperature is None else {"temperature": call.temperature}
    try:
        async with await asyncio.to_thread(_client, call.endpoint) as client:
            await relay(call, anthropic, send, options, _read)
    except anthropic.AnthropicError as error:
        raise DesignerError(
            f"Your Anthropic profile can't be used: {call.quote(str(error))}\n"
            "Mend it, or set ANTHROPIC_API_KEY."
        ) from None


def _client(endpoint: Endpoint) -> anthropic.AsyncAnthropic:
    if endpoint.url or endpoint.key:
        # The SDK adds /v1 itself.
        url = (endpoint.url or "https://api.anthropic.com").rstrip("/").removesuffix("/v1")
        client = anthropic.AsyncAnthropic(
            base_url=url, api_key=endpoint.key or NO_KEY, **client_settings(anthropic)
        )
    else:
        client = anthropic.AsyncAnthropic(**client_settings(anthropic))
        if client.credentials is None:
            raise DesignerError(
                f"No Anthropic credentials were found. {endpoint.key_advice} "
                "Or use --model rules, which needs none."
            )
    _ = client.messages  # A slow import, best done on this thread.
    return client


def _read(call: Call, event: RawMessageStreamEvent) -> None:
    if event.type == "message_start" and event.message.usage:
        call.input_tokens = event.message.usage.input_tokens
    elif event.type == "content_block_start" and event.content_block.type == "text":
        call.write(event.content_block.text)
    elif event.type == "content_block_delta" and event.delta.type == "text_delta":
        call.write(event.delta.text)
    elif event.type == "content_block_delta" and event.delta.type == "thinking_delta":
        call.count(event.delta.thinking)
    elif event.type == "message_delta":
        if event.usage:
            call.input_tokens = event.usage.input_tokens or call.input_tokens
            call.output_tokens = event.usage.output_tokens
        if event.delta.stop_reason in ("end_turn", "stop_sequence"):
            call.ending = "complete"
        elif event.delta.stop_reason == "refusal":
            call.ending = "refused"

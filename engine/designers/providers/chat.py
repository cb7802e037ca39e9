"""`openai:NAME`: the Chat Completions API, of OpenAI or of any compatible server."""

import asyncio

import openai
from openai.types.chat import ChatCompletionChunk

from rewardlab.engine.designers.call import Call
from rewardlab.engine.designers.endpoint import Endpoint
from rewardlab.engine.designers.interface import DesignerError
from rewardlab.engine.designers.providers.relay import NO_KEY, Options, client_settings, relay

NEAR_THE_CAP = 32_000


async def stream(call: Call) -> None:
    async def send(options: Options) -> openai.AsyncStream[ChatCompletionChunk]:
        return await client.chat.completions.create(
            model=call.model,
            messages=[
                {"role": "system", "content": call.prompt.system},
                {"role": "user", "content": call.prompt.user},
            ],
            stream=True,
            extra_body=options,
        )

    options: Options = {"stream_options": {"include_usage": True}}
    # A token limit is sent only when a cap is near: servers refuse one beyond their context.
    if call.prompt.most_tokens and call.prompt.most_tokens < NEAR_THE_CAP:
        options["max_completion_tokens"] = call.prompt.most_tokens
    if call.temperature is not None:
        options["temperature"] = call.temperature
    if call.prompt.shape:  # A small model seldom keeps to a schema by itself.
        schema: Options = {"name": "answer", "schema": call.prompt.shape}
        options["response_format"] = {"type": "json_schema", "json_schema": schema}
    async with await asyncio.to_thread(_client, call.endpoint) as client:
        await relay(call, openai, send, options, _read)


def _client(endpoint: Endpoint) -> openai.AsyncOpenAI:
    if not (endpoint.url or endpoint.key):
        raise DesignerError(
            f"No OpenAI key was found. {endpoint.key_advice} Or give the --base-url of a local "
            "server, such as http://localhost:8000/v1."
        )
    client = openai.AsyncOpenAI(
        base_url=endpoint.url or "https://api.openai.com/v1",
        api_key=endpoint.key or NO_KEY,
        **client_settings(openai),
    )
    _ = client.chat.completions  # A slow import, best done on this thread.
    return client


def _read(call: Call, chunk: ChatCompletionChunk) -> None:
    # The SDK validates nothing, and compatible servers leave out fields that its types promise.
    if chunk.usage:
        call.input_tokens = chunk.usage.prompt_tokens
        call.output_tokens = chunk.usage.completion_tokens
    for choice in chunk.choices or []:
        if delta := choice.delta:
            extra = delta.model_extra or {}
            call.count(extra.get("reasoning_content") or extra.get("reasoning") or "")
            call.write(delta.content or delta.refusal or "")
        if choice.finish_reason == "content_filter" or (delta and delta.refusal):
            call.ending = "refused"
        elif choice.finish_reason in ("stop", "eos", "eos_token") and call.ending != "refused":
            call.ending = "complete"

"""Runs a streamed request and explains its failures. The two SDKs name their errors alike."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable
from types import ModuleType
from typing import Any, Protocol, TypeVar

from pydantic import JsonValue

from rewardlab.engine.designers.call import SILENCE_LIMIT, Call, ContextFull, TransientError
from rewardlab.engine.designers.interface import DesignerError

NO_KEY = "none"
"""Given no key at all, an SDK would look for the user's own and send that."""

_TOO_LONG = re.compile(r"exceed\w*_context|context.(length|size|window)|prompt is too long", re.I)

Event = TypeVar("Event", covariant=True)
Options = dict[str, JsonValue]


class Stream(Protocol[Event]):
    response: Any

    def __aiter__(self) -> AsyncIterator[Event]: ...

    async def close(self) -> None: ...


def client_settings(sdk: ModuleType) -> dict[str, Any]:
    # The SDKs' own retries miss errors in mid-stream, and delay news of a server that is down.
    return {"max_retries": 0, "timeout": sdk.Timeout(SILENCE_LIMIT, connect=10.0)}


async def relay(
    call: Call,
    sdk: ModuleType,
    send: Callable[[Options], Awaitable[Stream[Event]]],
    options: Options,
    read: Callable[[Call, Event], None],
) -> None:
    """Send a request with as many of `options` as the model accepts, and `read` each event."""
    stream, heard = None, False
    try:
        stream = await _open(call, sdk, send, options)
        _hide_token(call, stream.response.request)
        async for event in stream:
            heard = True
            read(call, event)
    # Each of these is raised from None, because the SDK's message may hold the key.
    except sdk.APIError as error:
        _hide_token(call, error.request)
        # Other prompts of the session may well fit, so this costs a candidate and no more.
        if isinstance(error, sdk.BadRequestError) and _TOO_LONG.search(error.message):
            call.ending = "prompt too long"
            return
        raise _explain(call, sdk, error, began=stream is not None) from None
    except (ValueError, TypeError, AttributeError) as error:
        raise _wrong_protocol(call, f"what the SDK can't read ({call.quote(str(error))})") from None
    finally:
        if stream is not None:
            await stream.close()
    content_type = stream.response.headers.get("content-type", "untyped content")
    if not heard and "event-stream" not in content_type:
        raise _wrong_protocol(call, f"{call.quote(content_type)} instead of a stream of events")


async def _open(
    call: Call,
    sdk: ModuleType,
    send: Callable[[Options], Awaitable[Stream[Event]]],
    options: Options,
) -> Stream[Event]:
    try:
        stream = await send(options)
    except (sdk.BadRequestError, sdk.UnprocessableEntityError) as error:
        # Only the server knows what a model accepts, and it names what it refuses.
        accepted = {name: value for name, value in options.items() if name not in error.message}
        # It may name only a part of a schema that it can't enforce.
        if accepted == options and not accepted.pop("response_format", None):
            raise
        return await _open(call, sdk, send, accepted)
    call.sent |= {"model": call.model, "url": str(stream.response.request.url), **options}
    return stream


def _hide_token(call: Call, request: Any) -> None:
    """A profile's token is in no environment variable."""
    call.redactor.add(request.headers.get("authorization", "").removeprefix("Bearer "))


def _explain(call: Call, sdk: ModuleType, error: Any, began: bool) -> DesignerError:
    url = call.quote(str(error.request.url))
    if isinstance(error, sdk.APIConnectionError):
        cause = call.quote(str(error.__cause__ or "") or error.message)
        if began and not isinstance(error, sdk.APITimeoutError):
            return TransientError(f"The connection to {url} broke: {cause}")
        return DesignerError(
            f"No answer from {url}: {cause}\n"
            "Check that the server is running, and your network, proxy and --base-url."
        )

    said = call.quote(_server_message(error.body) or error.message)
    if _TOO_LONG.search(said) and (began or error.status_code == 500):
        return ContextFull(f"{url} ran out of context: {said}")
    if began:
        broke = f"{url} broke off its reply: {said}"
        is_final = "invalid_request" in str(error.body)
        return DesignerError(broke) if is_final else TransientError(broke)

    status = error.status_code
    answer = f"{url} answered {status}: {said}"
    if status in (401, 403):
        return DesignerError(f"{answer}\nThe server refused access. {call.endpoint.key_advice}")
    if status == 402 or "insufficient_quota" in str(error.body):
        return DesignerError(f"{answer}\nAdd credit to the account, or choose another --model.")
    if status in (408, 409, 429) or (status >= 500 and status != 501):
        retry_after = error.response.headers.get("retry-after", "")
        return TransientError(answer, float(retry_after) if retry_after.isdecimal() else 0.0)
    address = ", and the base URL's path" if call.endpoint.url else ""
    return DesignerError(f"{answer}\nCheck the model's name, {call.model!r}{address}.")


def _server_message(body: object) -> str:
    match body:
        case {"error": inner}:
            return _server_message(inner)
        case {"message": str(message)} | str(message):
            return message
    return ""


def _wrong_protocol(call: Call, what: str) -> DesignerError:
    return DesignerError(
        f"{call.endpoint.url or 'The server'} answered with {what}.\n"
        "Check that --base-url is the address of the API, not of a web page or a proxy's login, "
        "and that the server speaks the protocol that --model names."
    )

"""The real SDKs, against a server on loopback."""

import asyncio
import json
import socket
import threading
import traceback

import pytest

from rewardlab.engine.designers.call import REPLY_LIMIT
from rewardlab.engine.designers.interface import DesignerError
from rewardlab.engine.designers.providers import relay
from tests.designers.examples import KEY, REQUEST, REWARD, designer
from tests.model_server import INPUT_TOKENS, OUTPUT_TOKENS, Answer, ModelServer, Page, Status


@pytest.fixture(params=["anthropic", "openai"])
def provider(request, monkeypatch):
    monkeypatch.setenv(f"{request.param.upper()}_API_KEY", KEY)
    return request.param


async def ask(provider, url, preset="fast", shown=None):
    on_text = ([] if shown is None else shown).append
    return await designer(f"{provider}:some-model", url, preset).reply(REQUEST, on_text)


async def error_from(provider, url):
    with pytest.raises(DesignerError) as caught:
        await ask(provider, url)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


async def test_the_prompt_goes_out_and_the_reply_streams_back(provider):
    shown = []
    with ModelServer(Answer(REWARD, thinking="Let me see.")) as server:
        reply = await ask(provider, server.url, shown=shown)
    (request,) = server.requests
    prompt = designer("command:true").prompt(REQUEST)
    assert (request.prompt, request.key) == (prompt.user, KEY)
    assert json.dumps(prompt.system) in json.dumps(request.body)
    assert (reply.text, reply.ending) == (REWARD, "complete")
    assert (reply.input_tokens, reply.output_tokens) == (INPUT_TOKENS, OUTPUT_TOKENS)
    assert len(shown) > 1 and "".join(shown) == REWARD
    assert reply.sent["model"] == request.body["model"] == "some-model"
    assert "temperature" not in request.body | reply.sent


async def test_a_local_server_needs_no_key_and_reports_no_usage(provider, monkeypatch):
    monkeypatch.delenv(f"{provider.upper()}_API_KEY")
    with ModelServer(Answer(REWARD, usage=False)) as server:
        reply = await ask(provider, server.url)
    assert (reply.text, reply.ending, reply.output_tokens) == (REWARD, "complete", None)


async def test_the_sdks_own_variable_names_the_server(provider, monkeypatch):
    with ModelServer(REWARD) as server:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", server.url + "/")
        await ask(provider, None)
    assert server.requests[0].key == KEY


async def test_the_papers_temperature_is_sent_and_recorded(provider):
    with ModelServer(REWARD) as server:
        reply = await ask(provider, server.url, "paper")
    (request,) = server.requests
    assert request.body["temperature"] == reply.sent["temperature"] == 0.4
    version = "2023-06-01" if provider == "anthropic" else None
    assert (
        request.headers.get("anthropic-version") == reply.sent.get("anthropic-version") == version
    )


async def test_a_refused_temperature_is_left_out_and_not_recorded(provider):
    with ModelServer(Status(400, "`temperature` is not supported"), REWARD) as server:
        reply = await ask(provider, server.url, "paper")
    assert ["temperature" in request.body for request in server.requests] == [True, False]
    assert "temperature" not in reply.sent
    assert reply.sent.get("anthropic-version") != "2023-06-01"


@pytest.mark.parametrize(
    ("scripted", "ending"), [("cut off", "cut off"), ("silence", "cut off"), ("refused", "refused")]
)
async def test_a_reply_says_how_it_ended(provider, scripted, ending):
    with ModelServer(Answer(REWARD, scripted)) as server:
        reply = await ask(provider, server.url)
    assert (reply.text, reply.ending) == (REWARD, ending)


@pytest.mark.parametrize("field", ["text", "thinking"])
async def test_an_endless_reply_is_abandoned_at_the_limit(provider, field):
    flood = {"text": "", field: " ".join(map(str, range(REPLY_LIMIT // 5)))}
    with ModelServer(Answer(**flood, ending="hang", piece=30_000)) as server:
        reply = await ask(provider, server.url)
        assert await asyncio.to_thread(server.hung_up.wait, 30)
    assert (reply.text, reply.ending) == (flood["text"][:REPLY_LIMIT], "cut off")


async def test_a_reply_that_repeats_itself_is_abandoned_early():
    stuck = "    if action in (0, 1):\n        action = action + 1\n"
    with ModelServer(Answer(REWARD + stuck * 500, ending="hang")) as server:
        reply = await ask("openai", server.url)
    assert reply.ending == "looping"
    assert len(reply.text) < len(REWARD) + 2100


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (Status(401, f"bad key {KEY}"), ["401", "bad key [hidden]", "_API_KEY"]),
        (Status(404, "no such model"), ["no such model", "Check the model's name, 'some-model'"]),
        (Status(400, "prompt is \x1b[2Jtoo long"), ["400", "\ufffd[2Jtoo long"]),
        (Status(429, "spent", "insufficient_quota"), ["spent", "Add credit"]),
        (Page(), ["text/html", "--base-url"]),
        (Page("{}", "application/json"), ["application/json instead of a stream"]),
        (Page("event: message_start\ndata: <\n\n", "text/event-stream"), ["can't read"]),
    ],
)
async def test_a_lasting_failure_is_reported_at_once_with_its_remedy(provider, step, words):
    with ModelServer(step, REWARD) as server:
        message = await error_from(provider, server.url)
    assert len(server.requests) == 1
    assert [word for word in words if word not in message] == []


async def test_a_server_that_is_down_is_named(provider):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        message = await error_from(provider, url)
    assert url in message and "is running" in message and "Gave up" not in message


async def test_a_server_that_goes_quiet_is_given_up_on(provider, monkeypatch):
    monkeypatch.setattr(relay, "SILENCE_LIMIT", 0.1)
    with ModelServer(Answer("def", "hang")) as server:
        assert "No answer" in await error_from(provider, server.url)


async def test_missing_credentials_are_named(provider, monkeypatch):
    variable = f"{provider.upper()}_API_KEY"
    monkeypatch.delenv(variable)
    assert f"was found. Set {variable}" in (await error_from(provider, None)).replace("were", "was")


@pytest.mark.parametrize(
    "trouble", [Status(429), Status(529), Answer("half", "error"), Answer("half", "drop")]
)
async def test_a_passing_failure_is_retried_and_leaves_nothing_in_the_reply(provider, trouble):
    shown = []
    with ModelServer(trouble, REWARD) as server:
        reply = await ask(provider, server.url, shown=shown)
    assert (reply.text, reply.ending) == (REWARD, "complete")
    assert "Trying again" in "".join(shown)


async def test_retries_are_bounded_whatever_wait_the_server_asks_for(provider):
    shown = []
    with (
        ModelServer(Status(503, f"busy {KEY}", headers={"retry-after": "86400"})) as server,
        pytest.raises(DesignerError, match=r"503: busy \[hidden\]\nGave up after 3 attempts"),
    ):
        await ask(provider, server.url, shown=shown)
    assert [request.body["model"] for request in server.requests] == ["some-model"] * 3
    assert "".join(shown).count("busy [hidden] Trying again in 0.01 s") == 2


async def test_a_key_echoed_in_pieces_is_hidden(provider):
    shown = []
    with ModelServer(lambda request: Answer(f"key {request.key}, not sk-", piece=3)) as server:
        reply = await ask(provider, server.url, shown=shown)
    assert "".join(shown) == reply.text == "key [hidden], not sk-"
    assert KEY not in reply.model_dump_json()


async def test_cancelling_closes_the_connection(provider):
    started = asyncio.Event()
    with ModelServer(Answer("def", "hang")) as server:
        model = designer(f"{provider}:some-model", server.url)
        asking = asyncio.create_task(model.reply(REQUEST, lambda _: started.set()))
        await started.wait()
        asking.cancel()
        with pytest.raises(asyncio.CancelledError):
            await asking
        assert await asyncio.to_thread(server.hung_up.wait, 30)


async def test_a_profiles_token_goes_only_to_its_own_server_and_is_hidden(write_profile):
    with ModelServer(lambda request: Status(403, f"not {request.key}")) as server:
        write_profile(base_url=server.url.removesuffix("/v1"))
        assert "not [hidden]" in await error_from("anthropic", None)
        await error_from("anthropic", server.url)
    assert [request.key for request in server.requests] == [KEY, relay.NO_KEY]


@pytest.mark.parametrize(
    ("provider", "words"),
    [
        ("openai", "request (9000 tokens) exceeds the available context size (8192 tokens)"),
        ("anthropic", "prompt is too long: 210000 tokens > 200000 maximum"),
    ],
)
async def test_a_prompt_beyond_the_context_is_an_unusable_reply(provider, words):
    with ModelServer(Status(400, words, "invalid_request_error")) as server:
        assert (await ask(provider, server.url)).ending == "prompt too long"


async def test_a_schema_goes_to_the_server_unless_it_is_refused():
    prompt = designer("command:true").prompt(REQUEST).but(shape={"type": "object"})
    with ModelServer(Status(400, "unknown keyword"), "{}") as server:
        reply = await designer("openai:any", server.url).complete(prompt, lambda _: None)
    first, second = (request.body.get("response_format") for request in server.requests)
    assert (first["json_schema"]["schema"], second, reply.text) == (prompt.shape, None, "{}")


async def test_calls_take_turns_once_they_have_filled_a_shared_context(monkeypatch):
    monkeypatch.setattr("rewardlab.engine.designers.model.RETRY_DELAYS", (0.0,))
    full, together = Status(500, "Context size has been exceeded."), threading.Barrier(2)

    def crowded(request):
        try:
            together.wait(1 if len(server.requests) > 2 else 30)
        except threading.BrokenBarrierError:
            return REWARD
        return full

    with ModelServer(crowded) as server:
        model = designer("openai:any", server.url)
        replies = await asyncio.gather(*(model.reply(REQUEST, lambda _: None) for _ in range(2)))
    assert [reply.text for reply in replies] == [REWARD] * 2
    with ModelServer(full) as server:
        assert ((await ask("openai", server.url)).ending, len(server.requests)) == ("cut off", 1)

"""A scripted model on loopback, for the real Anthropic and OpenAI SDKs to talk to.

    with ModelServer(Status(529), "first reply", Answer("second", ending="cut off")) as server:
        run("--model", "openai:any", "--base-url", server.url)  # or anthropic:any
        assert "DoorKey" in server.requests[0].prompt

Each request takes the next step of the script, and the last step repeats. A step is a reply's
text, an `Answer`, a `Status`, a `Page`, or a function from the `Request` to one of those.
"""

import json
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal

INPUT_TOKENS, OUTPUT_TOKENS = 120, 45


@dataclass
class Answer:
    text: str
    ending: Literal["complete", "cut off", "refused", "silence", "error", "drop", "hang"] = (
        "complete"
    )
    """`silence` ends the stream with no stop reason, `error` reports an overload in mid-stream,
    `drop` breaks the connection, and `hang` holds it until the client hangs up."""
    thinking: str = ""
    usage: bool = True
    piece: int = 16
    """Characters in each event."""


@dataclass
class Status:
    code: int
    message: str = "scripted failure"
    type: str = "api_error"
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Page:
    """A 200 that isn't a model's reply."""

    body: str = "<html><body>Please sign in</body></html>"
    content_type: str = "text/html"


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    """With lower-case names."""
    body: dict

    @property
    def key(self) -> str:
        return self.headers.get("authorization", "").removeprefix("Bearer ")

    @property
    def prompt(self) -> str:
        """The user's message."""
        return self.body["messages"][-1]["content"]


class ModelServer(ThreadingHTTPServer):
    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests: list[Request] = []
        self.hung_up = threading.Event()
        """Set when a client leaves an answer that hangs."""
        self._script = script
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def next_step(self, request: Request) -> Answer | Status | Page:
        with self._lock:
            step = self._script[min(len(self.requests), len(self._script) - 1)]
            self.requests.append(request)
        if request.path not in _PROTOCOLS:
            return Status(404, "no such path", "not_found_error")
        step = step(request) if callable(step) else step
        return Answer(step) if isinstance(step, str) else step


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: ModelServer

    def log_message(self, *_):
        pass

    def handle(self):
        with suppress(ConnectionError):
            self.handle_one_request()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        match self.server.next_step(Request(self.path, headers, body)):
            case Status(code, message, kind, extra):
                self._send(code, "application/json", json.dumps(_error(kind, message)), extra)
            case Page(text, content_type):
                self._send(200, content_type, text, {})
            case answer:
                self._stream(answer)

    def _begin(self, code, headers):
        self.send_response(code)
        for name, value in {"connection": "close", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _send(self, code, content_type, text, headers):
        data = text.encode()
        self._begin(code, {"content-type": content_type, "content-length": len(data), **headers})
        self.wfile.write(data)

    def _stream(self, answer):
        self._begin(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        for event in _PROTOCOLS[self.path](answer):
            self._chunk(event)
        if answer.ending == "error":
            self._chunk(_named(**_error("overloaded_error", "Overloaded")))
        if answer.ending == "hang":
            with suppress(ConnectionError):
                self.rfile.read(1)
            self.server.hung_up.set()
        elif answer.ending != "drop":
            self._chunk("")

    def _chunk(self, text):
        data = text.encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


def _error(kind, message):
    return {"type": "error", "error": {"type": kind, "message": message}}


def _pieces(text, size):
    return (text[start : start + size] for start in range(0, len(text), size))


def _named(**event):
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"


def _messages(answer: Answer) -> Iterator[str]:
    def usage(**counts):
        return {"usage": counts} if answer.usage else {}

    message = {"id": "msg_1", "type": "message", "role": "assistant", "content": []}
    yield _named(type="message_start", message=message | usage(input_tokens=INPUT_TOKENS))
    blocks = [("thinking", answer.thinking)] * bool(answer.thinking) + [("text", answer.text)]
    for index, (kind, text) in enumerate(blocks):
        yield _named(
            type="content_block_start", index=index, content_block={"type": kind, kind: ""}
        )
        for piece in _pieces(text, answer.piece):
            delta = {"type": f"{kind}_delta", kind: piece}
            yield _named(type="content_block_delta", index=index, delta=delta)
        yield _named(type="content_block_stop", index=index)
    reasons = {"complete": "end_turn", "cut off": "max_tokens", "refused": "refusal"}
    if answer.ending in reasons:
        delta = {"stop_reason": reasons[answer.ending]}
        yield _named(type="message_delta", delta=delta, **usage(output_tokens=OUTPUT_TOKENS))
        yield _named(type="message_stop")


def _chat(answer: Answer) -> Iterator[str]:
    def chunk(**fields):
        return f"data: {json.dumps({'id': '1', 'object': 'chat.completion.chunk', **fields})}\n\n"

    def choice(finish_reason=None, **delta):
        return chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    yield choice(role="assistant")
    for piece in _pieces(answer.thinking, answer.piece):
        yield choice(reasoning_content=piece)
    for piece in _pieces(answer.text, answer.piece):
        yield choice(refusal=piece) if answer.ending == "refused" else choice(content=piece)
    reasons = {"complete": "stop", "cut off": "length", "refused": "stop"}
    if answer.ending in reasons:
        yield choice(reasons[answer.ending])
        if answer.usage:
            counts = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
            yield chunk(choices=[], usage=counts)
        yield "data: [DONE]\n\n"


_PROTOCOLS = {"/v1/messages": _messages, "/v1/chat/completions": _chat}

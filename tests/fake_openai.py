"""An OpenAI-compatible server on the loopback interface: chat, streamed chat and embeddings.

    with FakeOpenAI(reply=lambda body: "hello") as server:
        configure(server.config("chat"))

`server.requests` holds what arrived. Each entry of `server.script` spoils one request: a status
code, raw bytes for the body, a `Raw` response, "hang" (no answer), "cut" (a stream that stops
half way) or "length" (a reply that ran out of tokens).

It also speaks as much of Anthropic's Messages and OpenAI's Responses as the real agents need.
"""

import itertools
import json
import threading
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from memlens_core.settings import Endpoint
from memlens_core.text import terms

DIMENSIONS = 64
_NUMBERS = itertools.count()


def bag_of_terms(text):
    """Texts that share words lie close together."""
    vector = [0.01] * DIMENSIONS
    for term in terms(text):
        vector[zlib.crc32(term.encode()) % DIMENSIONS] += 1
    return vector


@dataclass
class Raw:
    body: str
    status: int = 200
    content_type: str = "text/event-stream"
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    """A reply that calls one of the agent's tools."""

    name: str
    arguments: dict
    id: str = field(default_factory=lambda: f"call{next(_NUMBERS)}")


class FakeOpenAI:
    def __init__(self, reply="OK", embed=bag_of_terms, pause=0):
        """`reply` is a text or a function of the request's body. `pause` is between pieces."""
        self.reply, self.embed, self.pause = reply, embed, pause
        self.requests, self.script = [], []
        self.asked, self.hung_up, self.closing = (threading.Event() for _ in range(3))
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def endpoint(self, **more):
        return Endpoint(self.url, "fake", **more)

    def config(self, table="chat", timeout=10):
        return f'[{table}]\nurl = "{self.url}"\nmodel = "fake"\ntimeout = {timeout}\n'

    @property
    def received(self):
        """Every request's body, as one text."""
        return json.dumps([request.body for request in self.requests], ensure_ascii=False)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        fake = self.server.fake
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        fake.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        fake.asked.set()
        try:
            self._answer(fake, body, fake.script.pop(0) if fake.script else None)
        except ConnectionError:
            fake.hung_up.set()

    def _answer(self, fake, body, mishap):
        if mishap == "hang":
            fake.closing.wait()
        elif isinstance(mishap, int):
            self._send({"error": {"message": "scripted"}}, mishap)
        elif isinstance(mishap, bytes):
            self._send(mishap)
        elif isinstance(mishap, Raw):
            self._start(mishap.status, mishap.content_type, mishap.headers)
            self.wfile.write(mishap.body.encode())
        elif self.path == "/v1/embeddings":
            vectors = map(fake.embed, body["input"])
            self._send({"data": [{"index": n, "embedding": v} for n, v in enumerate(vectors)]})
        elif speak := _DIALECTS.get(self.path.partition("?")[0]):
            text = fake.reply(body) if callable(fake.reply) else fake.reply
            self._start(200, "text/event-stream")
            speak(self, text, mishap)
        else:
            self._send({"error": {"message": "no such route"}}, 404)

    def _start(self, status, content_type, headers=None):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        for name, value in (headers or {"Retry-After": "0"}).items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, body, status=200):
        self._start(status, "application/json")
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def speak_completions(self, text, mishap):
        fake, whole = self.server.fake, mishap != "cut"
        self.wfile.write(b": keep-alive\n\n")
        self._event([{"delta": {"role": "assistant", "content": None}}])
        if isinstance(text, Call):
            function = {"name": text.name, "arguments": json.dumps(text.arguments)}
            call = {"index": 0, "id": text.id, "type": "function", "function": function}
            self._event([{"delta": {"tool_calls": [call]}}])
            text, mishap = "", "tool_calls"
        for start in range(0, len(text) if whole else len(text) // 2, 4):
            self._event([{"delta": {"content": text[start : start + 4]}}])
            if fake.closing.wait(fake.pause):
                return
        if whole:
            self._event([{"delta": {}, "finish_reason": mishap or "stop"}])
            self._event([])
            self.wfile.write(b"data: [DONE]\n\n")

    def speak_messages(self, text, mishap):
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"m{next(_NUMBERS)}", "type": "message", "role": "assistant"}
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
        if isinstance(text, Call):
            block = {"type": "tool_use", "id": text.id, "name": text.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(text.arguments)}
            mishap = "tool_use"
        message |= {"model": "fake", "content": [], "usage": usage}
        self._typed("message_start", message=message)
        self._typed("content_block_start", index=0, content_block=block)
        self._typed("content_block_delta", index=0, delta=delta)
        self._typed("content_block_stop", index=0)
        reason = "max_tokens" if mishap == "length" else mishap or "end_turn"
        self._typed("message_delta", delta={"stop_reason": reason}, usage=usage)
        self._typed("message_stop")

    def speak_responses(self, text, mishap):
        content = [{"type": "output_text", "text": text}]
        item = {"id": "m", "type": "message", "role": "assistant", "content": content}
        if isinstance(text, Call):
            item = {"type": "function_call", "call_id": text.id, "name": text.name}
            item["arguments"] = json.dumps(text.arguments)
        self._typed("response.created", response={"id": "r"})
        self._typed("response.output_item.done", item=item)
        if mishap == "length":
            details = {"reason": "max_output_tokens"}
            self._typed("response.incomplete", response={"id": "r", "incomplete_details": details})
        else:
            self._typed("response.completed", response={"id": "r"})

    def _typed(self, kind, **fields):
        event = json.dumps({"type": kind, **fields})
        self.wfile.write(f"event: {kind}\ndata: {event}\n\n".encode())

    def _event(self, choices):
        event = json.dumps({"choices": choices}, ensure_ascii=False)
        self.wfile.write(f"data: {event}\n\n".encode())

    def log_message(self, *_):
        pass


_DIALECTS = {
    "/v1/chat/completions": _Handler.speak_completions,
    "/v1/messages": _Handler.speak_messages,
    "/v1/responses": _Handler.speak_responses,
}

"""An OpenAI-compatible server on the loopback interface: chat, streamed chat and embeddings.

    with FakeOpenAI(reply=lambda body: "hello") as server:
        configure(server.config("chat"))

`server.requests` holds what arrived. Each entry of `server.script` spoils one request: a status
code, raw bytes for the body, "hang" (no answer) or "cut" (a stream that stops half way).
"""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from memlens_core.settings import Endpoint
from memlens_core.text import terms

DIMENSIONS = 64


def bag_of_terms(text):
    """Texts that share words lie close together."""
    vector = [0.01] * DIMENSIONS
    for term in terms(text):
        vector[zlib.crc32(term.encode()) % DIMENSIONS] += 1
    return vector


class FakeOpenAI:
    def __init__(self, reply="OK", embed=bag_of_terms, pause=0):
        """`reply` is a text or a function of the request's body. `pause` is between pieces."""
        self.reply, self.embed, self.pause = reply, embed, pause
        self.requests, self.script = [], []
        self.hung_up, self.closing = threading.Event(), threading.Event()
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
        elif self.path == "/v1/embeddings":
            vectors = map(fake.embed, body["input"])
            self._send({"data": [{"index": n, "embedding": v} for n, v in enumerate(vectors)]})
        elif self.path == "/v1/chat/completions":
            text = fake.reply(body) if callable(fake.reply) else fake.reply
            if body.get("stream"):
                self._stream(fake, text, whole=mishap != "cut")
            else:
                self._send({"choices": [{"message": {"role": "assistant", "content": text}}]})
        else:
            self._send({"error": {"message": "no such route"}}, 404)

    def _start(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Retry-After", "0")
        self.end_headers()

    def _send(self, body, status=200):
        self._start(status, "application/json")
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def _stream(self, fake, text, whole):
        self._start(200, "text/event-stream")
        self.wfile.write(b": keep-alive\n\n")
        self._event([{"delta": {"role": "assistant", "content": None}}])
        for start in range(0, len(text) if whole else len(text) // 2, 4):
            self._event([{"delta": {"content": text[start : start + 4]}}])
            if fake.closing.wait(fake.pause):
                return
        if whole:
            self._event([{"delta": {}, "finish_reason": "stop"}])
            self._event([])
            self.wfile.write(b"data: [DONE]\n\n")

    def _event(self, choices):
        event = json.dumps({"choices": choices}, ensure_ascii=False)
        self.wfile.write(f"data: {event}\n\n".encode())

    def log_message(self, *_):
        pass

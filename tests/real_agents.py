"""What the tests of the real agents share."""

import json
import os
import queue
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


def require_isolation():
    if "AGENTS" not in os.environ or [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.fail("run these through tests/run_agents.sh")


@contextmanager
def gateway(program):
    log = Path.home() / "gateway.log"
    with log.open("w") as out:
        running = subprocess.Popen([program, "gateway", "run"], stdout=out, stderr=out)
    try:
        while "[gateway] ready" not in log.read_text():
            assert running.poll() is None, log.read_text()
            time.sleep(0.5)
        yield
    finally:
        running.terminate()
        running.wait()


class FakeTelegram(ThreadingHTTPServer):
    """One private chat, with the user 42."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _BotApi)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.typed, self.posted = [], queue.Queue()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def message(self, text):
        chat, sender = {"id": 42, "type": "private"}, {"id": 42, "is_bot": False, "first_name": "A"}
        about = {"message_id": time.time_ns() // 1000 % 10**9, "date": int(time.time())}
        return about | {"chat": chat, "from": sender, "text": text}

    def say(self, text):
        """Gives the reply."""
        self.typed.append({"update_id": len(self.typed) + 1, "message": self.message(text)})
        return self.posted.get(timeout=120)


class _BotApi(BaseHTTPRequestHandler):
    def do_POST(self):
        bot, method = self.server, self.path.rpartition("/")[2]
        given = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        result = True
        if method == "getMe":
            result = {"id": 1, "is_bot": True, "first_name": "Bot", "username": "mock_bot"}
        elif method == "getUpdates":
            time.sleep(0.2)
            result = [own for own in bot.typed if own["update_id"] >= given.get("offset", 0)]
        elif method.startswith("send") and "text" in given:
            bot.posted.put(given["text"])
            result = bot.message(given["text"])
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"ok": True, "result": result}).encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass

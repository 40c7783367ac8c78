import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Hook(ThreadingHTTPServer):
    """A webhook on loopback. `moods` gives a path its status, or "hang", or "slow"."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.moods, self.got, self.tries = {}, [], []
        self.released = threading.Event()

    def url(self, path):
        return f"json://127.0.0.1:{self.server_port}/{path}"

    def texts(self, path):
        return [body["message"] for where, body in self.got if where == path]

    def wait_for(self, found):
        give_up = time.monotonic() + 60
        while not found():
            assert time.monotonic() < give_up, self.got
            time.sleep(0.05)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hook, path = self.server, self.path.lstrip("/")
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        hook.tries.append(path)
        mood = hook.moods.get(path, 200)
        if mood == "hang":
            hook.released.wait()
            return
        if mood == "slow":
            hook.released.wait(5)
            mood = 200
        if mood == 200:
            hook.got.append((path, body))
        self.send_response(mood)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with Hook() as hook:
        threading.Thread(target=hook.serve_forever, daemon=True).start()
        yield hook
        hook.released.set()
        hook.shutdown()

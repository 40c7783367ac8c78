"""A stand-in for a model's server, on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.commands.desk.conftest import desk, open_desk  # noqa: F401
from tests.commands.web.conftest import host, serve_app, site  # noqa: F401


class StandIn(ThreadingHTTPServer):
    """Gives its `answers` in turn, and then the last again: JSON, a text, a status, or a function."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers, self.asked, self.headers = [{}], [], []

    def says(self, *answers):
        self.answers = list(answers)

    def orders(self, *texts):
        self.says({"orders": list(texts)})

    @property
    def prompts(self):
        return [[message["content"] for message in body["messages"]] for body in self.asked]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.asked.append(body)
        server.headers.append(self.headers)
        answer = server.answers.pop(0) if server.answers[1:] else server.answers[0]
        answer = answer(body) if callable(answer) else answer
        if isinstance(answer, int):
            status, sent = answer, {"error": {"message": f"Wrong: {self.headers['authorization']}"}}
        else:
            message = {
                "role": "assistant",
                "content": answer if isinstance(answer, str) else json.dumps(answer),
            }
            usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
            status, sent = 200, {"choices": [{"index": 0, "message": message}], "usage": usage}
        with suppress(OSError):  # the client may have given up
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(sent).encode())

    def log_message(self, *_what):
        pass


@pytest.fixture
def model(monkeypatch, tmp_path):
    """The stand-in. The library knows it as "local", and OpenAI's own models lead to it too."""
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.folder = tmp_path / "llm"
        server.folder.mkdir()
        registered = [
            {"model_id": "local", "model_name": "m", "api_base": server.url},
            {"model_id": "keyed", "model_name": "m", "api_base": server.url, "api_key_name": "openai"},
        ]
        (server.folder / "extra-openai-models.yaml").write_text(json.dumps(registered))
        monkeypatch.setenv("LLM_USER_PATH", str(server.folder))
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        yield server
        server.shutdown()


@pytest.fixture
def read(war, model):
    """Reads a post in a first-war campaign whose reader is the stand-in."""
    war("reader", "tiny", "--url", model.url)

    def run(post, *options, actor="Bahamut", status=0):
        return json.loads(
            war("read", "-", "--as", actor, "--json", *options, stdin=post, status=status).stdout
        )

    return run

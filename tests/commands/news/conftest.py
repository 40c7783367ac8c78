import json
import shutil
import ssl
import subprocess
import threading
import time
from base64 import b64decode
from contextlib import closing
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from commands.news.book import AddressBook
from commands.news.delivery import deliver
from commands.news.outbox import NEWS, Outbox
from commands.service import Service
from ledger import Ledger


class Hook(ThreadingHTTPServer):
    """A webhook on loopback. `moods` gives a path its status, or "hang", or "slow".

    A mood may also be a function of the request's body, and a status may come with headers and a body.
    """

    daemon_threads = True
    request_queue_size = 64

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
        mood = mood(body) if callable(mood) else mood
        mood, headers, answer = mood if isinstance(mood, tuple) else (mood, {}, "")
        if mood == "hang":
            hook.released.wait()
            return
        if mood == "slow":
            hook.released.wait(5)
            mood = 200
        if mood == 200:
            hook.got.append((path, body))
        self.send_response(mood)
        for header in (headers | {"Content-Length": len(answer)}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with Hook() as hook:
        threading.Thread(target=hook.serve_forever, args=(0.02,), daemon=True).start()
        yield hook
        hook.released.set()
        hook.shutdown()


class MailServer(ThreadingTCPServer):
    """SMTP on loopback. `replies` gives the answer to any command or text that holds some words."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _MailHandler)
        self.port, self.methods = self.server_address[1], "PLAIN LOGIN"
        self.replies, self.got, self.sign_ins = {}, [], []
        self.tls, self.tls_at_once = None, False

    def url(self, rest, password="pw"):
        return f"mailto://mj:{password}@127.0.0.1:{self.port}{rest}&from=mj@example.org"

    def texts(self, recipient):
        return [mail.get_content().strip() for to, mail in self.got if to == recipient]


class _MailHandler(StreamRequestHandler):
    def handle(self):
        if self.server.tls_at_once:
            self.secure()
        line, recipients = self.ask("220 here"), []
        while line:
            verb, _, rest = line.partition(" ")
            reply = self.refusal(line) or "250 ok"
            match verb.upper() if reply == "250 ok" else None:
                case "EHLO":
                    reply = f"250-here\r\n250-STARTTLS\r\n250 AUTH {self.server.methods}"
                case "STARTTLS":
                    self.wfile.write(b"220 go on\r\n")
                    self.secure()
                    line = self.rfile.readline().decode().strip()
                    continue
                case "AUTH":
                    reply = self.sign_in(*rest.split())
                case "RCPT":
                    recipients.append(rest.partition("<")[2].rstrip(">"))
                case "DATA":
                    reply = self.take(recipients)
            line = self.ask(reply)

    def secure(self):
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.setup()

    def ask(self, reply):
        self.wfile.write(f"{reply}\r\n".encode())
        return self.rfile.readline().decode().strip()

    def refusal(self, said):
        return next((reply for words, reply in self.server.replies.items() if words in said), None)

    def sign_in(self, method, first=None):
        said = b64decode(first or self.ask("334 ")).decode()
        pair = said.split("\0")[1:] if method == "PLAIN" else (said, b64decode(self.ask("334 ")).decode())
        self.server.sign_ins.append(tuple(pair))
        return self.refusal(pair[1]) or "235 welcome"

    def take(self, recipients):
        self.wfile.write(b"354 go on\r\n")
        mail = message_from_bytes(b"".join(iter(self.rfile.readline, b".\r\n")), policy=policy.default)
        if refusal := self.refusal(mail.get_content()):
            return refusal
        self.server.got += [(recipient, mail) for recipient in recipients]
        return "250 taken"


@pytest.fixture
def smtp():
    with MailServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def certificate(smtp, tmp_path):
    """That of `smtp`, which now speaks TLS."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    path, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-out", path, "-keyout", key], check=True, capture_output=True)
    smtp.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    smtp.tls.load_cert_chain(path, key)
    return path


class PostOffice(AddressBook):
    """An address book whose messages are sent from the test's own process."""

    def __init__(self, ledger):
        super().__init__(Service(ledger))
        self.ledger, self.outbox = ledger, Outbox(ledger)

    def send(self, *texts):
        """Returns how many wait for each address."""
        for address in self.all():
            self.outbox.put(address, NEWS, texts)
        deliver(self.outbox)
        return [address.waiting for address in self.all()]


@pytest.fixture
def post(war, hook, monkeypatch):
    """Discord is `hook`, and no other process is started."""
    discord = f"http://127.0.0.1:{hook.server_port}"
    monkeypatch.setattr("apprise.plugins.discord.NotifyDiscord.notify_url", discord)
    monkeypatch.setattr("commands.news.book.start_sender", lambda folder: None)
    with closing(Ledger.open(war.folder)) as ledger:
        yield PostOffice(ledger)

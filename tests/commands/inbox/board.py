"""A stand-in for a phpBB board, on loopback."""

import threading
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FEEDS = Path(__file__).parent / "feeds"
FEED = "/app.php/feed/topic/2"
FOOTER = (
    '<p>Statistiques : Publié par <a href="https://forum.example/memberlist.php?mode=viewprofile&amp;u=5">'
    "{author}</a> — il y a {count} minutes</p><hr />"
)
ENTRY = """<entry><author><name><![CDATA[{author}]]></name></author>
<updated>{updated}</updated><published>{at}</published><id>{link}</id><link href="{link}"/>
<title type="html"><![CDATA[Re: Ordres]]></title><content type="html"><![CDATA[
{words}{footer}
]]></content></entry>"""


class Board:
    """`pages` holds, by path, a body, or a status with its headers."""

    def __init__(self):
        self.pages, self.requests, self.posts = {}, [], {}
        board = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                page = board.pages.get(self.path, (404, {}))
                body = page if isinstance(page, bytes) else b""
                tag = f'"{sha256(body).hexdigest()[:8]}"'
                status, headers = (200, {"etag": tag}) if isinstance(page, bytes) else page
                if status == 200 and self.headers["if-none-match"] == tag:
                    status, body = 304, b""
                board.requests.append((self.path, status))
                self.send_response(status)
                for name, value in (headers | {"content-length": len(body)}).items():
                    self.send_header(name, value)
                self.end_headers()
                with suppress(ConnectionError):
                    self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.thread = f"{self.address}/viewtopic.php?f=2&t=2&sid=0123abc&start=15#p4"
        self.publish()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def show(self, name):
        self.pages[FEED] = (FEEDS / name).read_bytes()

    def post(self, author, words, at, number=None, updated=None):
        number = number or max(self.posts, default=0) + 1
        link = f"https://forum.example/viewtopic.php?p={number}#p{number}"
        self.posts[number] = {
            "author": author,
            "words": words,
            "at": at,
            "updated": updated or at,
            "link": link,
        }
        self.publish()

    def publish(self):
        entries = "".join(
            ENTRY.format(**post, footer=FOOTER.format(**post, count=len(self.requests)))
            for post in [*self.posts.values()][:-16:-1]
        )
        feed = f'<?xml version="1.0" encoding="UTF-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'
        self.pages[FEED] = feed.encode()

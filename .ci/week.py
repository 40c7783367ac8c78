"""A referee's week, through the installed command alone. `.ci/windows` runs it on Windows Python."""

import html
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

DECLARATION = "L’été de $USERNAME coûte 100%% de %PATH% ~ *"

ENDLESS = "select instr(printf('%.*c',9000000,'a'), printf('%.*c',4000000,'a')||name) from campaign"


class Referee:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.command = [sys.executable, "-P", "-m", "commands", "-C", str(folder)]

    def __call__(self, *arguments: object) -> str:
        print("campaign", arguments[0], flush=True)
        ran = subprocess.run([*self.command, *map(str, arguments)], capture_output=True, input=b"")
        is_quiet = not ran.stderr or "--output" in arguments  # which may say where the file is
        said = (ran.stdout + ran.stderr).decode(errors="replace")
        assert ran.returncode == 0 and is_quiet, f"exit status {ran.returncode}: {said}"
        return ran.stdout.decode()

    @contextmanager
    def running(self, *arguments: str) -> Iterator[str]:
        """Gives the address that the command prints."""
        print("campaign", arguments[0], flush=True)
        with subprocess.Popen(
            [*self.command, *arguments, "--port", "0"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as server:
            try:
                said = (re.search(rb"http://[!-~]+", line) for line in server.stdout)
                yield next(filter(None, said))[0].decode()
            finally:
                server.kill()


class Browser:
    def __init__(self) -> None:
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def open(self, address: str, form: dict[str, str] | None = None) -> str:
        with self._opener.open(address, form and urlencode(form).encode(), timeout=120) as answer:
            self.address, self.page = answer.url, answer.read().decode(errors="replace")
        return html.unescape(self.page)

    def send(self, action: str, fields: dict[str, str] | None = None) -> str:
        """A form of the page that is open, with its hidden fields."""
        forms = re.findall(r'<form[^>]* action="([^"]*)"(.*?)</form>', self.page, re.DOTALL)
        address, body = next(form for form in forms if form[0].partition("?")[0] == action)
        hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', body)
        given = {name: html.unescape(value) for name, value in hidden} | (fields or {})
        return self.open(urljoin(self.address, html.unescape(address)), given)


def play_the_week(home: Path) -> None:
    referee = Referee(home / "Campagne #2 de l'été")
    referee("new", referee.folder, "--example", "first-war")
    referee("order", f'Bahamut: declare "{DECLARATION}"')
    assert DECLARATION in referee("log")

    post = home / "message.txt"
    post.write_bytes("déclare « À l’assaut »\r\nattaque 8 avec 6 élites\r\n".encode("cp1252"))
    referee("submit", post, "--as", "Bahamut")

    with referee.running("serve", "--players") as site:
        player = Browser()
        assert "First war" in player.open(site)
        invitation = json.loads(referee("invite", "Souricette", "--json"))
        assert "Souricette" in player.open(invitation["link"])
        referee("order", "Souricette: defend 8 from all")
        referee("order", "referee: resolve 8")
        referee("order", "referee: end turn")
        referee("order", "Bahamut: pay Souricette 1")
        referee("void", "--because", "une erreur")
        referee("rebuild")
        referee("backup", home / "sauvegarde")
        assert "une erreur" in player.open(f"{site}chronicle")
        try:
            refusal = player.open(f"{site}public.json?{urlencode({'sql': ENDLESS})}")
        except HTTPError as error:
            refusal = error.read().decode()
        assert "asks for too much" in refusal
        assert "Souricette" in player.open(f"{site}public/nations")

    referee("report", "--turn", 1, "--lang", "fr", "--output", home / "rapport.txt")
    assert "L’été" in (home / "rapport.txt").read_text(encoding="utf-8")
    referee("map", "--png", home / "carte.png")
    referee("export", "--output", home / "export.jsonl")
    head = json.loads(referee("verify", home / "export.jsonl", "--json"))["head"]
    referee("show", "entries", "--excel", "--output", home / "entrées.csv")
    assert "L’été" in (home / "entrées.csv").read_text(encoding="utf-8-sig")
    (home / "site").mkdir()
    (home / "site" / "desktop.ini").touch()
    referee("publish", home / "site")

    successor = Referee(home / "reprise")
    successor("restore", home / "sauvegarde", successor.folder)
    successor("verify", "--head", head)


def play_at_the_desk(home: Path) -> None:
    referee, browser = Referee(home / "Guerre #3 à 100%"), Browser()
    with referee.running("desk", "--no-browser") as desk:
        browser.open(f"{desk}start")
        browser.send("example", {"example": "first-war"})

        post = {"post": "J’attaque la case 8 avec 6 élites.\r\n", "author": "Bahamut"}
        browser.open(desk)
        browser.send("post", post)
        shown = re.findall(r'<textarea name="(order-\d+)"[^>]*>(.*?)</textarea>', browser.page, re.DOTALL)
        browser.send("post", post | {"record": "once"} | {name: html.unescape(text) for name, text in shown})
        for order in ("Souricette: defend 8 from all", "resolve 8"):
            browser.open(f"{desk}rulings")
            browser.send("order", {"order": order})
            browser.send("confirm")
        browser.open(f"{desk}end")
        browser.send("confirm")
        assert "PNG" in browser.open(f"{desk}map.png")[:4]

        browser.open(f"{desk}players")
        browser.send("host", {"port": "0"})
        link = json.loads(referee("invite", "Souricette", "--json"))["link"]
        assert "Souricette" in Browser().open(link)
        browser.open(f"{desk}files")
        browser.send("files", {"launcher": "yes"})
        assert any(referee.folder.glob("desk.c*"))
    assert json.loads(referee("show", "campaign", "--json"))[0]["turn"] == 2
    referee("verify")


if __name__ == "__main__":
    os.environ.setdefault("USERNAME", "arbitre")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        play_the_week(Path(scratch))
        play_at_the_desk(Path(scratch))
    print(f"The week was played on {sys.platform}.")

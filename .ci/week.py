"""A referee's week, through the installed command alone. `.ci/windows` runs it on Windows Python."""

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
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

DECLARATION = "L’été de $USERNAME coûte 100%% de %PATH% ~ *"


class Referee:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.command = [sys.executable, "-P", "-m", "commands", "-C", str(folder)]

    def __call__(self, *arguments: object) -> str:
        print("campaign", arguments[0], flush=True)
        ran = subprocess.run([*self.command, *map(str, arguments)], capture_output=True, input=b"")
        assert (ran.returncode, ran.stderr) == (0, b""), (ran.stdout + ran.stderr).decode(errors="replace")
        return ran.stdout.decode()

    @contextmanager
    def running(self, *arguments: str) -> Iterator[str]:
        """Gives the address that the command prints."""
        print("campaign", arguments[0], flush=True)
        with subprocess.Popen(
            [*self.command, *arguments, "--port", "0"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as server:
            try:
                yield re.search(r"http://[!-~]+", server.stdout.readline().decode())[0]
            finally:
                server.kill()


class Browser:
    def __init__(self) -> None:
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def open(self, address: str, form: dict[str, str] | None = None) -> str:
        with self._opener.open(address, form and urlencode(form).encode(), timeout=120) as answer:
            return answer.read().decode()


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

    referee("report", "--format", "bbcode", "--lang", "fr", "--output", home / "rapport.txt")
    assert "L’été" in (home / "rapport.txt").read_text(encoding="utf-8")
    referee("map", "--png", home / "carte.png")
    referee("export", "--output", home / "export.jsonl")
    head = json.loads(referee("verify", home / "export.jsonl", "--json"))["head"]
    referee("publish", home / "site")

    successor = Referee(home / "reprise")
    successor("restore", home / "sauvegarde", successor.folder)
    successor("verify", "--head", head)


if __name__ == "__main__":
    os.environ.setdefault("USERNAME", "arbitre")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        play_the_week(Path(scratch))
    print(f"The week was played on {sys.platform}.")

"""Uploads that are too large, and what is left of the others."""

import http.client
import os
import re
import signal
import subprocess
import sys

import httpx
import pytest

from ledger import limits
from tests.commands.desk.conftest import Referee

MULTIPART = {"content-type": "multipart/form-data; boundary=x"}


@pytest.mark.parametrize(("page", "size"), [("revise", 65), ("post", 65), ("restore", 256)])
def test_a_form_that_claims_to_be_too_large_is_refused_before_it_is_sent(desk, page, size):
    link = desk.client.base_url
    connection = http.client.HTTPConnection(link.host, link.port, timeout=30)
    connection.request("POST", link.path + page, headers=MULTIPART | {"content-length": str(300 * 2**20)})
    answer = connection.getresponse()
    assert answer.status == 413
    assert f"at most {size} MB" in answer.read().decode()
    connection.close()


def test_a_form_of_no_stated_length_is_refused_at_the_limit(desk):
    def body():
        yield b'--x\r\ncontent-disposition: form-data; name="files"; filename="map.csv"\r\n\r\n'
        yield from [b"," * 2**20] * (limits.DESK_FORM_BYTES // 2**20)

    answer = desk.client.post("revise", content=body(), headers=MULTIPART)
    assert (answer.status_code, "at most 65 MB" in answer.text) == (413, True)


def test_a_browser_says_so_as_soon_as_the_file_is_picked(desk, page, tmp_path):
    page.goto(f"{desk.client.base_url}revise")
    for size, words in ((limits.DESK_FORM_BYTES + 1, "at most 65 MB"), (10, "^$")):
        with (path := tmp_path / f"{size}.csv").open("wb") as file:
            file.truncate(size)
        page.set_input_files("[name=files]", path)
        assert re.search(words, page.locator("[name=files]").evaluate("input => input.validationMessage"))


@pytest.mark.long_sample
@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_desk_that_is_stopped_leaves_no_upload_behind(war, tmp_path, name):
    (temporary := tmp_path / "temporary").mkdir()
    start = "import signal as s; s.signal(s.SIGHUP, s.SIG_DFL); s.signal(s.SIGINT, s.default_int_handler)"
    command = [sys.executable, "-uc", f"{start}; from commands.main import main; main()"]
    with subprocess.Popen(
        [*command, "-C", war.folder, "desk", "--no-browser"],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(temporary)},
    ) as run:
        try:
            link = next(found[0] for line in run.stdout if (found := re.search(r"http://\S+", line)))
            with httpx.Client(base_url=link, follow_redirects=True, trust_env=False, timeout=60) as client:
                referee = Referee(client, None)
                referee.get("revise")
                referee.send("revise", files={"files": ("prices.csv", b"unit,cost\nbasic,9")}, because="x")
            assert list(temporary.rglob("prices.csv"))
        finally:
            run.send_signal(getattr(signal, name))
        assert run.wait(30) == 0
    assert not list(temporary.iterdir())

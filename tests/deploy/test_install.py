"""What deploy/ decides without root. `.ci/deploy` runs all of it on a real system."""

import re
import shlex
import subprocess

import pytest

from commands.web.listening import DEFAULT_PORT
from tests.support import ROOT

DEPLOY = ROOT / "deploy"
LOG, SITE = "\timport campaign-ledger-log.caddy\n", "\nimport campaign-ledger.caddy\n"
DEFAULT = "\tlog {\n\t\toutput stderr\n\t}\n"  # Caddy 2.6 filters only one that is declared before ours


def run(script, *words):
    """With the functions of the set-up. One that `script` defines stands in for a program."""
    command = ["bash", "-c", f"source deploy/install\n{script}", "test", *map(str, words)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("typed", ["club.example.org", "https://Club.Example.org/", "club.example.org."])
def test_a_domain_is_taken_as_people_paste_it(typed):
    assert run('domain_in "$1"', typed).stdout == "club.example.org\n"


@pytest.mark.parametrize(
    "typed",
    [
        *("", "--help", "localhost", "192.0.2.1", "example.org:8443", "example.org/war", "été.example.org"),
        *("a.org b.org", "a.org\nb.org", "*.example.org", "-a.org", "a..org", "me@a.org", "a" * 64 + ".org"),
    ],
)
def test_what_is_no_domain_is_refused_in_both_languages(typed):
    refused = run('domain_in "$1"', typed)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "domain name" in refused.stderr and "nom de domaine" in refused.stderr


@pytest.mark.parametrize(("system", "status"), [("amd64", 0), ("arm64", 0), ("armhf", 1), ("i386", 1)])
def test_a_32_bit_system_is_refused(system, status):
    checked = run(f"dpkg() {{ echo {system}; }}; check_architecture")
    assert (checked.returncode, "64-bit" in checked.stderr) == (status, bool(status))


@pytest.mark.parametrize(("version", "status"), [((3, 10, 12), 1), ((3, 11, 2), 0), ((3, 14, 0), 0)])
def test_an_old_python_is_refused(version, status):
    checked = run(
        f'python3() {{ command python3 -c "import sys; sys.version_info = {version}; $2"; }}; check_python'
    )
    assert (checked.returncode, "Ubuntu 24.04" in checked.stderr) == (status, bool(status))


@pytest.mark.parametrize(("holder", "status"), [("", 0), ('"caddy",pid=42', 0), ('"nginx",pid=421', 1)])
def test_a_port_may_be_held_only_by_its_own_service(holder, status):
    listing = shlex.quote(holder and f"LISTEN 0 511 *:80 *:* users:(({holder},fd=6))\n")
    checked = run(f"ss() {{ printf %s {listing}; }}; systemctl() {{ echo 42; }}; check_port 80 caddy")
    assert (checked.returncode, "nginx" in checked.stderr) == (status, bool(status))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (":80 {\n\tlog {\n\t}\n}", "{\n" + DEFAULT + LOG + "}\n\n:80 {\n\tlog {\n\t}\n}\n"),
        ("# Mine\n{\n\tdebug\n}\na.org {\n}\n", "# Mine\n{\n\tdebug\n" + DEFAULT + LOG + "}\na.org {\n}\n"),
        ("{ # mine\r\n\tlog {\r\n\t}\r\n}\r\n", "{ # mine\n\tlog {\n\t}\n" + LOG + "}\n"),
        ("{\n\tlog mine {\n\t}\n}\n", "{\n\tlog mine {\n\t}\n" + DEFAULT + LOG + "}\n"),
    ],
)
def test_the_keepers_caddyfile_gains_two_imports_once(tmp_path, before, after):
    file = tmp_path / "Caddyfile"
    for text in (before, after + SITE):
        file.write_bytes(text.encode())
        assert run('with_imports "$1"', file).stdout == after + SITE


def test_the_folder_itself_is_installed_with_every_extra_for_users(tmp_path):
    (pip := tmp_path / "bin/pip").parent.mkdir()
    pip.write_text('#!/bin/sh\necho "$PWD" "$@"\n')
    pip.chmod(0o755)
    no_venv = 'python3() { [[ $1 == -m ]] || command python3 "$@"; }; export -f python3'
    folder, *_words, option, file, wanted = run(f'{no_venv}; bash deploy/build "$1"', tmp_path).stdout.split()
    assert (folder, option, file) == (str(ROOT), "--constraint", "constraints.txt")
    extras = set(re.fullmatch(r"\.\[(.*)\]", wanted)[1].split(","))
    assert extras >= {"model", "notify", "postgres"} and not extras & {"test", "lint"}


def test_every_file_names_the_port_that_the_host_takes():
    for name in ("install", "site.caddy", "Containerfile", "compose.yaml"):
        assert str(DEFAULT_PORT) in (DEPLOY / name).read_text(encoding="utf-8")

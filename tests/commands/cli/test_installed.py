"""The package as users get it, away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import urllib.request

import pytest

from tests.support import ROOT

SOURCES = ("ledger", "projections", "commands", "campaigns")


def run(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)


def checkout_copy(folder):
    """A repository of the working tree, so that the test sees changes that aren't committed yet."""
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "Copy", cwd=folder)
    return folder


@pytest.mark.long_sample
@pytest.mark.parametrize("origin", ["wheel", "git"])
@pytest.mark.slow
def test_the_installed_demo_plays_verifies_and_serves(origin, tmp_path):
    source = checkout_copy(tmp_path / "source")
    package = f"git+{source.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
        (package,) = (source / "dist").glob("*.whl")
    target = tmp_path / "installed"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        target,
        package,
        cwd=tmp_path,
    )
    shutil.rmtree(source)
    # -S skips the .pth file of an editable install, so only the dependencies come from here.
    paths = os.pathsep.join([str(target), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    command = [sys.executable, "-S", target / "bin" / "campaign", "demo", "--into", "game", "--port", "0"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as demo:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+/", said)) and (
                line := demo.stdout.readline()
            ):
                said += line
            assert "Pending: 0. Failed: 0." in said
            browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for page in ("", "promises", "public/broken_promises"):
                assert browser.open(address[0] + page, timeout=60).status == 200
        finally:
            demo.terminate()

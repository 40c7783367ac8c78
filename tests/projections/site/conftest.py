"""A browser, and servers on loopback for it to visit."""

import os
import shutil
import threading
import time
from contextlib import ExitStack

import httpx
import pytest
import uvicorn
from datasette.app import Datasette

from campaigns import shipped
from commands.web.listening import LOOPBACK, listen

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    # For one module only: while Playwright runs, its event loop keeps `asyncio.run` from working.
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def new_page(browser):
    """Opens a page with its own cookies, given context options. A script error fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def serve_app():
    """Serves an ASGI application until the test ends, and returns its address without the last slash."""
    running = []

    def start(app):
        listener = listen(LOOPBACK, 0)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, lifespan="on"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        running.append((server, thread))
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        return address

    yield start
    for server, thread in running:
        server.should_exit = True
        thread.join()


@pytest.fixture
def serve(serve_app):
    """Serves the site of the campaign in a folder."""

    def start(folder):
        settings = {"suggest_facets": False, "default_cache_ttl": 0}
        return serve_app(Datasette([str(folder / "public.db")], settings=settings).app())

    return start


@pytest.fixture
def fought(war):
    """The command line, on first-war played to its end from a forum post."""
    war("submit", shipped()["first-war"] / "orders.txt", "--source", "https://forum.example/t/7#p3")
    return war


@pytest.fixture
def visitor(serve):
    """Gives an HTTP client on the site of the campaign in a folder."""
    with ExitStack() as clients:
        yield lambda folder: clients.enter_context(
            httpx.Client(base_url=serve(folder), trust_env=False, timeout=60)
        )

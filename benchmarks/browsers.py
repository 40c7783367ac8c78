"""The requests that a player's and a referee's browsers make of a host."""

import asyncio
import html
import re
import time
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self

import httpx

from commands.web import JOIN_PATH

_REST_SECONDS = 2  # REST_MS in play.js
_REGION = re.compile(r' id="([^"]+)"[^<>]* data-live="([^"]+)"')


def new_browser(number: int) -> httpx.AsyncClient:
    """Each comes from an address of its own, as a proxy would report it."""
    headers = {"x-forwarded-for": str(ip_address("198.18.0.1") + number)}
    return httpx.AsyncClient(
        headers=headers, follow_redirects=True, timeout=120, trust_env=False, verify=False
    )


async def fetch(browser: httpx.AsyncClient, address: str) -> httpx.Response:
    return (await browser.get(address)).raise_for_status()


class PlayersPage:
    def __init__(self, browser: httpx.AsyncClient, address: str, page: str) -> None:
        self._browser, self._address = browser, address
        self._load(page)

    @classmethod
    async def opened(cls, browser: httpx.AsyncClient, site: str, token: str) -> Self:
        return cls(browser, f"{site}/play", (await _signed_in(browser, site, token)).text)

    async def stay_open(self) -> None:
        """As play.js does in a visible tab: it waits for news, gets the regions that changed, and rests."""
        while True:
            rested = time.monotonic() + _REST_SECONDS
            answer = await self._browser.get(f"{self._address}/head", params={"after": self.head})
            if answer.raise_for_status().text != self.head:
                await self.update()
            await asyncio.sleep(rested - time.monotonic())

    async def update(self) -> None:
        query = {"since": self._since, "have": ".".join(self._digests.values())}
        news = (await self._browser.get(self._address, params=query)).raise_for_status().json()
        self.head = news["head"]
        self._digests.update(_REGION.findall("".join(news["regions"].values())))

    async def give(self, order: str) -> float:
        """Returns the seconds from sending the order to having its receipt's page."""
        form = hidden_fields((await self._browser.get(self._address)).text, "order-form")
        start = time.perf_counter()
        page = await self._browser.post(self._address, data=form | {"action": "give", "order": order})
        seconds = time.perf_counter() - start
        if "given" not in page.url.params or "again" in page.url.params:
            raise SystemExit(f"This order was not taken: {page.status_code} {page.url}")
        self._load(page.text)
        return seconds

    def _load(self, page: str) -> None:
        self.head, self._since = (re.findall(f'data-{name}="([^"]*)"', page)[0] for name in ("head", "since"))
        self._digests: dict[str, str] = dict(_REGION.findall(page))


@dataclass
class RefereesDesk:
    _browser: httpx.AsyncClient
    _files: str

    @classmethod
    async def opened(cls, browser: httpx.AsyncClient, site: str, token: str) -> Self:
        await _signed_in(browser, site, token)
        return cls(browser, f"{site}/desk/files")

    async def rebuild(self) -> None:
        form = hidden_fields((await self._browser.get(self._files)).text, 'action="files"')
        if "built again" not in (await self._browser.post(self._files, data=form | {"rebuild": "yes"})).text:
            raise SystemExit("The campaign was not rebuilt.")


async def _signed_in(browser: httpx.AsyncClient, site: str, token: str) -> httpx.Response:
    await browser.get(link := f"{site}{JOIN_PATH}/{token}")
    return (await browser.post(link)).raise_for_status()


def hidden_fields(page: str, mark: str) -> dict[str, str]:
    """The hidden fields of the first form that has the mark."""
    form = next(form for form in re.findall("<form.*?</form>", page, re.DOTALL) if mark in form)
    return {
        name: html.unescape(value)
        for name, value in re.findall(r'"hidden" name="(\w+)" value="([^"]*)"', form)
    }

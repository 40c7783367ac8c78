"""The requests that a player's and a referee's browsers make of a host."""

import asyncio
import html
import re
import time
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Self

import httpx

from commands.web import JOIN_PATH

_POLL_SECONDS = 4  # POLL_MS in play.js


def new_browser(number: int) -> httpx.AsyncClient:
    """Each comes from an address of its own, as a proxy would report it."""
    headers = {"x-forwarded-for": str(ip_address("198.18.0.1") + number)}
    return httpx.AsyncClient(
        headers=headers, follow_redirects=True, timeout=120, trust_env=False, verify=False
    )


@dataclass(eq=False)
class PlayersPage:
    _browser: httpx.AsyncClient
    _address: str
    _html: str = field(repr=False)

    @classmethod
    async def opened(cls, browser: httpx.AsyncClient, site: str, token: str) -> Self:
        return cls(browser, f"{site}/play", (await _signed_in(browser, site, token)).text)

    @property
    def head(self) -> str:
        return self._data("head")

    async def stay_open(self) -> None:
        """As play.js does in a visible tab: at each beat it asks for news, unless it is still waiting."""
        began = time.monotonic()
        while True:
            await asyncio.sleep(_POLL_SECONDS - (time.monotonic() - began) % _POLL_SECONDS)
            answer = await self._browser.get(f"{self._address}/head", params={"after": self.head})
            if answer.raise_for_status().text != self.head:
                page = await self._browser.get(self._address, params={"since": self._data("since")})
                self._html = page.raise_for_status().text

    async def give(self, order: str) -> float:
        """Returns the seconds from sending the order to having its receipt's page."""
        form = _hidden((await self._browser.get(self._address)).text, "order-form")
        start = time.perf_counter()
        page = await self._browser.post(self._address, data=form | {"action": "give", "order": order})
        seconds = time.perf_counter() - start
        if "given" not in page.url.params or "again" in page.url.params:
            raise SystemExit(f"This order was not taken: {page.status_code} {page.url}")
        self._html = page.text
        return seconds

    def _data(self, name: str) -> str:
        return str(re.findall(f'data-{name}="([^"]*)"', self._html)[0])


@dataclass
class RefereesDesk:
    _browser: httpx.AsyncClient
    _files: str

    @classmethod
    async def opened(cls, browser: httpx.AsyncClient, site: str, token: str) -> Self:
        await _signed_in(browser, site, token)
        return cls(browser, f"{site}/desk/files")

    async def rebuild(self) -> None:
        form = _hidden((await self._browser.get(self._files)).text, 'action="files"')
        if "built again" not in (await self._browser.post(self._files, data=form | {"rebuild": "yes"})).text:
            raise SystemExit("The campaign was not rebuilt.")


async def _signed_in(browser: httpx.AsyncClient, site: str, token: str) -> httpx.Response:
    await browser.get(link := f"{site}{JOIN_PATH}/{token}")
    return (await browser.post(link)).raise_for_status()


def _hidden(page: str, mark: str) -> dict[str, str]:
    """The hidden fields of the first form that has the mark."""
    form = next(form for form in re.findall("<form.*?</form>", page, re.DOTALL) if mark in form)
    return {
        name: html.unescape(value)
        for name, value in re.findall(r'"hidden" name="(\w+)" value="([^"]*)"', form)
    }

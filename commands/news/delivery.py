"""All that is asked of Apprise: what a URL leads to, and sending."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

from commands.news.outbox import Address, Channel, Outbox
from commands.news.troubles import NO_EXTRA, trouble_in, worded
from ledger.errors import Refusal
from ledger.i18n import _

_SEND_SECONDS = 20
_ANSWER_SECONDS = 15  # with Apprise's 4, a slow service would take the same message at every retry
_LEAST_ROOM = 500  # a hash must fit. A service with less room cuts the message itself


def channel_of(url: str) -> Channel:
    """The refusal doesn't repeat the URL, which is a password."""
    service = _apprise().Apprise.instantiate(url) if url.isprintable() else None
    if service is None:
        raise Refusal(
            _(
                "This is no address that news can go to. Give a Discord webhook as it was copied, a mailbox "
                "as mailtos://USER:PASSWORD@gmail.com?to=PLAYER@example.org, "
                "or another webhook as jsons://example.org/PATH."
            )
        )
    host = service.host if "." in (service.host or "") else ""  # some services keep a token there
    name = str(service.service_name)
    markup = "markdown" if service.resolve_format("markdown") == "markdown" else "text"
    return Channel(f"{name} ({host})" if host else name, markup, max(service.body_maxlen, _LEAST_ROOM))


def mail_url(sender: str, password: str, to: str, server: str = "") -> str:
    """Apprise knows the servers of the large providers. Another is given as HOST or HOST:PORT."""
    host, colon, port = server.partition(":")
    fields = {"user": sender, "from": sender, "to": to, "smtp": host, "mode": "ssl" * (port == "465")}
    fields["pass"] = quote(password)  # Apprise unquotes it twice
    query = urlencode({name: value for name, value in fields.items() if value}, quote_via=quote)
    return f"mailtos://{quote(host or sender.rpartition('@')[2])}{colon}{quote(port)}?{query}"


def deliver(outbox: Outbox, *, patient: bool = False) -> None:
    """Each address gets its messages in order, and holds up no other. `patient` waits out a failure."""
    addresses = [each for each in outbox.addresses() if (each.is_due if patient else each.waiting)]
    with ThreadPoolExecutor(len(addresses) or 1) as pool:
        list(pool.map(partial(_empty, outbox), addresses))


def _empty(outbox: Outbox, address: Address) -> None:
    while message := outbox.oldest(address):
        number, text = message
        if trouble := _send(address, outbox.subject, text):
            return outbox.failed(address, trouble)
        outbox.sent(address, number)
    return None


def _send(address: Address, subject: str, text: str) -> str | None:
    """Why it failed, if it did. A chat would print the subject above the text, which already has it."""
    from projections.reports.markup import FOR_CHAT

    try:
        apprise = _apprise()
    except Refusal:
        return NO_EXTRA
    sender = apprise.Apprise([address.url])
    for service in sender:
        if service.socket_read_timeout == apprise.URLBase.socket_read_timeout:
            service.socket_read_timeout = _ANSWER_SECONDS
    title = FOR_CHAT["text"].text(subject) if address.markup == "text" else ""
    result = sender.notify(text, title, body_format=address.markup, timeout=_SEND_SECONDS)
    return None if result else trouble_in(entry.message for entry in result.logs())


def _apprise() -> Any:
    try:
        import apprise
    except ImportError:
        raise Refusal(worded(NO_EXTRA)) from None
    return apprise

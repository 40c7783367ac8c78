"""An address has one recipient, and a recipient one address, so that none hangs on another's fate."""

import re
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from commands.news import mailboxes
from commands.news.delivery import channel_of, load_apprise, service_at
from commands.news.outbox import Address, Outbox
from ledger.errors import Refusal
from ledger.i18n import _

_DISCORD_WEBHOOK = re.compile(
    r"(?<![^\s,;])(?:https?://)?(?:\w+\.)?discord(?:app)?\.com/api(?:/v[0-9]+)?/webhooks/([0-9]+/[\w-]+)"
    r"(?:/github|/slack)?/*",
    re.IGNORECASE,
)
_SENDING_OPTIONS = {"cto", "rto", "retry", "wait", "optional", "overflow", "verify", "format"}


class Recipient(NamedTuple):
    url: str
    identity: object  # the same however the URL is spelled


def recipients_in(text: str, *, typed: bool = True) -> list[Recipient]:
    """The recipients of some URLs, each once. Only what is `typed`, not stored, is refused for a doubt."""
    text = _DISCORD_WEBHOOK.sub(r"https://discord.com/api/webhooks/\1", text)
    found: dict[object, Recipient] = {}
    for url in load_apprise().utils.parse.parse_urls(text) if "://" in text else [text]:
        for single in _one_url_each(url, typed):
            identity = _identity(service_at(single))
            found.setdefault(identity, Recipient(single, identity))
    return list(found.values())


def sort_out(outbox: Outbox) -> dict[tuple[str | None, object], Address]:
    """Split and merge stored addresses to one a recipient. Returns the readable, by actor and identity."""
    for address in outbox.addresses():
        with suppress(Refusal):
            found = recipients_in(address.url, typed=False)
            if found and [each.url for each in found] != [address.url]:
                outbox.replace(address, {each.url: channel_of(each.url) for each in found})
    known: dict[tuple[str | None, object], Address] = {}
    # Of two for the same recipient, the one that has delivered more stays.
    for address in sorted(outbox.addresses(), key=lambda each: (each.waiting, -each.seen)):
        with suppress(Refusal):
            if known.setdefault((address.actor, _identity(service_at(address.url))), address) != address:
                outbox.remove(address)
    return known


def _one_url_each(url: str, typed: bool) -> list[str]:
    if mailboxes.is_mail(url):
        url = mailboxes.with_password_quoted(url) if typed else mailboxes.with_password_quoted_once(url)
        return list(mailboxes.one_url_each(url, service_at(url), strict=typed))
    if len(service_at(url)) <= 1:
        return [url]
    apprise = load_apprise()
    fields = apprise.plugins.url_to_dict(url) | {"retry": 0}
    named = (fields.pop(field, None) for field in ("targets", "cc", "bcc"))
    targets = list(dict.fromkeys(apprise.utils.parse.parse_list(*named, sort=False)))
    singles = [apprise.Apprise.instantiate(fields | {"targets": [target]}) for target in targets]
    if singles and all(each and len(each) == 1 for each in singles):
        return [each.url() for each in singles]
    if typed:
        raise Refusal(_("This address has several recipients. Add it once for each of them."))
    return [url]


def _identity(service: Any) -> object:
    url = service.url()
    if mailboxes.is_mail(url):
        return tuple(mailbox.lower() for _name, mailbox in service.targets)
    if url.startswith("discord://"):
        return service.webhook_id, service.thread_id
    place, _mark, query = url.partition("?")
    options = frozenset(option for option in parse_qsl(query) if option[0] not in _SENDING_OPTIONS)
    return place.rstrip("/").replace(service.host, service.host.lower(), 1), options

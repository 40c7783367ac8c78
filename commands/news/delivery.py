"""What a URL with one recipient leads to, and sending to it."""

import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

from commands import outbound
from commands.news.mailboxes import is_mail
from commands.news.mailing import send_mail
from commands.news.outbox import Address, Channel, Outbox
from commands.news.troubles import NO_EXTRA, NOT_ALLOWED, OF_ONE_MESSAGE, REFUSED, trouble_in, worded
from ledger.errors import Refusal
from ledger.i18n import _

_SEND_SECONDS = 20
_ANSWER_SECONDS = 15.0  # with Apprise's 4, a slow service would take the same message at every retry
_PATIENCE_SECONDS = 15  # of pauses that a sender sits out, as Discord asks between a long report's parts
_SENDS_AT_ONCE = 1000  # with Apprise's few, services that hang would keep the others waiting
_LEAST_ROOM = 500  # a hash must fit. A service with less room gets each message in pieces

# On a host. Others of Apprise's services run a program, or use the computer's own devices or passwords.
_REMOTE_SERVICES = re.compile(
    "discord|slack|tgram|pover|pbul|zulip|(mailto|json|form|xml|ntfy|gotify|matrix|mmost|rocket|signal)s?"
)
_NAMES_A_FILE = re.compile("template|pgp|wkd")


class _Outcome(NamedTuple):
    trouble: str | None = None
    pause: float = 0  # the seconds that the service asked for
    rest: str = ""  # what it had no room for


def service_at(url: str) -> Any:
    """Apprise's service for a URL. The refusal doesn't repeat the URL, which is a password."""
    check_allowed(url)
    service = load_apprise().Apprise.instantiate(url) if url.isprintable() else None
    if service is None:
        raise Refusal(
            _(
                "This is no address that news can go to. Give a Discord webhook as it was copied, a mailbox "
                "as mailtos://USER:PASSWORD@gmail.com?to=PLAYER@example.org, "
                "or another webhook as jsons://example.org/PATH."
            )
        )
    service.retry, service.optional = 0, False  # the outbox tries again, and must learn of every failure
    if service.socket_read_timeout == load_apprise().URLBase.socket_read_timeout:
        service.socket_read_timeout = _ANSWER_SECONDS
    if service.service_name == "Discord" and (thread := re.search(r"[?&;]thread_id=(\w+)", url)):
        service.thread_id = thread[1]
    return service


def check_allowed(url: str) -> None:
    """On a host, refuse what would touch its files or its network, before Apprise acts on the URL."""
    if not (outbound.is_restricted() and (fields := load_apprise().plugins.url_to_dict(url))):
        return
    kind = fields["schema"]
    is_remote = _REMOTE_SERVICES.fullmatch(kind) or kind in outbound.allowed_by_keeper()
    if not is_remote or any(map(_NAMES_A_FILE.match, fields.get("qsd", ()))):
        raise Refusal(worded(NOT_ALLOWED))


def check_reachable(url: str) -> None:
    service = service_at(url)
    if is_mail(url) or service.url().startswith(("json", "form", "xml")):  # others keep a token there
        outbound.check_host(service.smtp_host if is_mail(url) else service.host)


def channel_of(url: str) -> Channel:
    service = service_at(url)
    host = service.host if "." in (service.host or "") else ""  # some services keep a token there
    if is_mail(url):  # enough to tell one recipient from another
        host = ", ".join(f"{mailbox[0]}…@{mailbox.rpartition('@')[2]}" for _name, mailbox in service.targets)
    name = str(service.service_name)
    markup = "markdown" if service.resolve_format("markdown") == "markdown" else "text"
    return Channel(f"{name} ({host})" if host else name, markup, max(service.body_maxlen, _LEAST_ROOM))


def deliver(outbox: Outbox, *, patient: bool = False) -> None:
    """Send each address its messages in order, none holding up another. `patient` waits out a failure."""
    with outbox.sole_sender() as check:
        ready = [each for each in outbox.addresses() if each.is_due or (each.may_be_tried and not patient)]
        with ThreadPoolExecutor(len(ready) or 1) as pool:
            list(pool.map(partial(_empty, outbox, check), ready))


def load_apprise() -> Any:
    try:
        import apprise
    except ImportError:
        raise Refusal(worded(NO_EXTRA)) from None
    apprise.apprise.set_pool_size(_SENDS_AT_ONCE)
    return apprise


def _empty(outbox: Outbox, check_sole_sender: Callable[[], object], address: Address) -> None:
    """Send an address's messages. One that is refused for itself stays, and lets the later ones by."""
    patience: float = _PATIENCE_SECONDS
    passed, refusal = 0, None
    while message := outbox.oldest(address, after=passed):
        check_sole_sender()
        number, text = message
        trouble, pause, rest = _send(address, outbox.subject, text)
        if not trouble:
            outbox.sent(address, number, rest)
        elif pause:
            outbox.pause(address, pause)
            patience -= max(pause, 1)
            if patience < 0:
                return
            time.sleep(pause)
        elif trouble in OF_ONE_MESSAGE:
            passed, refusal = number, trouble
        else:
            outbox.failed(address, trouble)
            return
    if refusal:
        outbox.failed(address, refusal)


def _send(address: Address, subject: str, text: str) -> _Outcome:
    from projections.reports.markup import FOR_CHAT

    try:
        service = service_at(address.url)
        check_reachable(address.url)
    except Refusal:
        refused = NOT_ALLOWED if outbound.is_restricted() else REFUSED
        return _Outcome(refused if find_spec("apprise") else NO_EXTRA)
    from commands.news.pauses import listening_for_pause  # which needs the extra

    title = FOR_CHAT["text"].text(subject)
    if is_mail(address.url):
        return _Outcome(send_mail(service, title, text))
    if address.markup != "text" or service.title_maxlen <= 0 or service.overflow_amalgamate_title:
        title = ""  # it would be printed above the text, which already has it
    piece = _first_piece(text, service.body_maxlen)
    sender = load_apprise().Apprise(service)
    with listening_for_pause() as pause:
        result = sender.notify(piece, title, body_format=address.markup, timeout=_SEND_SECONDS)
    if result:
        return _Outcome(rest=text[len(piece) :].lstrip())
    if pause.status:
        return _Outcome(str(pause.status), pause.seconds)
    return _Outcome(trouble_in(entry.message for entry in result.logs()))


def _first_piece(text: str, room: int) -> str:
    """As much as fits, cut between words. If Apprise cut it, one lost piece would repeat the others."""
    if not 0 < room < len(text):
        return text
    words = re.match(r".*\S(?=\s)", text[: room + 1], re.DOTALL)
    return words[0] if words else text[:room]

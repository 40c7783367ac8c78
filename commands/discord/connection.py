"""The bot's token, and the channel that a campaign is played in."""

import json
import re
from base64 import urlsafe_b64decode
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from importlib.util import find_spec
from secrets import compare_digest, token_hex

from commands.discord.troubles import NO_EXTRA, Troubles, worded
from commands.news.outbox import Outbox
from ledger.campaign import Ledger
from ledger.core import entry
from ledger.core.entry import digest
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.store.shelves import Shelf
from ledger.store.tables import Tables

CODE_MINUTES = 60

_TOKEN, _BINDING, _CODE = "discord token", "discord channel", "discord code"
_PERMISSIONS = 1 << 10 | 1 << 11 | 1 << 15 | 1 << 16  # those of `troubles.PERMISSIONS`


def token_in(tables: Tables) -> str:
    """`tables` are a campaign's own, or a host's. It is a password: never show it."""
    return tables.setting(_TOKEN) or ""


def keep_token(tables: Tables, token: str | None) -> None:
    tables.set(_TOKEN, token)


def read_token(typed: str) -> str:
    """Without what it was copied in."""
    check_installed()
    found = re.search(r"[\w-]{20,40}\.[\w-]{5,10}\.[\w-]{25,100}", typed, re.ASCII)
    if not (found and _application(found[0])):
        raise Refusal(
            _(
                "This is no bot's token, which has three parts with dots between them. In Discord's "
                "developer portal, open “Bot”, press “Reset Token”, and copy what it shows."
            )
        )
    return found[0]


def check_installed() -> None:
    if not find_spec("discord"):
        raise Refusal(worded(NO_EXTRA))


def invitation_link(token: str) -> str:
    """It adds the bot to a server, and holds no secret."""
    return (
        f"https://discord.com/oauth2/authorize?client_id={_application(token)}"
        f"&scope=bot+applications.commands&permissions={_PERMISSIONS}"
    )


def _application(token: str) -> int | None:
    """A token's first part is its bot's id, which is also its application's."""
    with suppress(ValueError):
        return int(urlsafe_b64decode(token.partition(".")[0] + "=="))
    return None


@dataclass(frozen=True)
class Binding:
    server: int
    channel: int
    name: str  # the channel's and the server's, as they were then
    since: int  # no older message is read


def code_digest(code: str) -> str:
    return digest("".join(re.findall("[0-9a-f]", code.lower().rpartition(":")[2])).encode())


class Connection:
    """Only someone who manages a channel can bind it, by typing there the code that the referee was given."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._tables = ledger, ledger.store.private.for_play
        # By place, the last message that was read. An account has one once it has shown up in the campaign.
        self.cursors = Shelf(self._tables, "discord cursors")
        self.troubles = Troubles(self._tables)

    def binding(self) -> Binding | None:
        stored = self._tables.setting(_BINDING)
        return Binding(**json.loads(stored)) if stored else None

    def new_code(self) -> str:
        code, ends_at = token_hex(5), _now() + timedelta(minutes=CODE_MINUTES)
        self._tables.set(_CODE, f"{code_digest(code)} {ends_at.isoformat()}")
        return code

    def live_code(self) -> str:
        """Its digest, if there is one."""
        code, _space, ends_at = (self._tables.setting(_CODE) or "").partition(" ")
        return code if code and _now() < datetime.fromisoformat(ends_at) else ""

    def bind(self, code: str, binding: Binding) -> None:
        if not compare_digest(self.live_code(), code_digest(code)):
            raise wrong_code()
        if not ((former := self.binding()) and former.channel == binding.channel):
            self.unbind()
            self._tables.set(_BINDING, json.dumps(asdict(binding)))
        self._tables.set(_CODE, None)

    def unbind(self) -> None:
        self._tables.set(_BINDING, None)
        self._tables.set(_CODE, None)
        outbox = Outbox(self._ledger)
        for address in outbox.addresses(of_the_bot=True):
            outbox.remove(address)
        self.troubles.keep_only([])

    def advance(self, place: str, message: int) -> None:
        if message > int(self.cursors.get(place) or 0):
            self.cursors.put(place, str(message))


def wrong_code() -> Refusal:
    return Refusal(_("This code is wrong, used or too old. The referee's desk gives a new one."))


def _now() -> datetime:
    return datetime.fromisoformat(entry.now())

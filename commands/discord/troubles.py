"""What keeps the bot from its work. Discord's own words are in English, and are never passed on."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ledger.i18n import N_, _, listing
from ledger.i18n.terminal import terminal_or_page
from ledger.store.shelves import Shelf
from ledger.store.tables import Tables

NO_EXTRA, TOKEN, INTENT, DOWN = "no-extra", "token", "intent", "down"
NO_CHANNEL, LACKS, CLOSED, REFUSED = "no-channel", "lacks", "closed", "refused"

PERMISSIONS = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "read_message_history": N_("Read Message History"),
    "attach_files": N_("Attach Files"),
}
_WORDS = {
    TOKEN: N_("Discord refuses the bot's token: it may have been reset. The bot needs its new one."),
    INTENT: N_(
        "The bot may not read messages. In Discord's developer portal, open “Bot”, "
        "switch on “Message Content Intent”, and save."
    ),
    DOWN: N_("Discord can't be reached. The bot goes on trying, and will read what it has missed."),
    NO_CHANNEL: N_(
        "The bot can't find its channel: it has left the server, or the channel is deleted or hidden from it."
    ),
    CLOSED: N_(
        "{player} takes no direct message from the bot. They can allow them in the server's privacy "
        "settings. Until then, /status gives them their buttons."
    ),
    REFUSED: N_("Discord refuses one of the bot's messages. Later ones are still tried."),
}


def lacking(permissions: object) -> str | None:
    """The trouble, if any of the bot's is missing from discord.py's `Permissions`."""
    missing = [name for name in PERMISSIONS if not getattr(permissions, name)]
    return " ".join([LACKS, *missing]) if missing else None


def stops_writing(trouble: str) -> bool:
    kind, *about = trouble.split()
    return bool({"view_channel", "send_messages"} & {*about}) if kind == LACKS else kind != REFUSED


def worded(trouble: str) -> str:
    """A trouble is one of the names above, and what it is about."""
    kind, _space, about = trouble.partition(" ")
    if kind == NO_EXTRA:
        return terminal_or_page(
            _("The bot needs the optional extra “discord”. Install campaign-ledger again, as “.[discord]”."),
            _("The bot can't run: campaign-ledger was installed without its extra “discord”."),
        )
    if kind == LACKS:
        names = listing(_(PERMISSIONS[name]) for name in about.split())
        return _("In the channel's permissions, the bot lacks: {names}.", names=names)
    return _(_WORDS[kind], player=about)


class Checked(NamedTuple):
    name: str | None  # the bot's, if Discord has taken its token
    troubles: list[str]

    def in_words(self) -> str:
        return _("Discord knows the bot as {name}, and it has all that it needs.", name=self.name)


class Troubles:
    """Those that last, by place."""

    def __init__(self, tables: Tables) -> None:
        self._shelf = Shelf(tables, "discord troubles")

    def in_words(self, *, of_players: bool = False) -> list[str]:
        found = (each for each in self._shelf.all().values() if each.startswith(CLOSED) or not of_players)
        return list(dict.fromkeys(map(worded, found)))

    def update(self, by_place: Mapping[str, str | None]) -> set[str]:
        """Returns those that are new."""
        known = self._shelf.all()
        for place, trouble in by_place.items():
            if trouble and trouble != known.get(place):
                self._shelf.put(place, trouble)
            elif not trouble and place in known:
                self._shelf.remove(place)
        return set(filter(None, by_place.values())) - set(known.values())

    def keep_only(self, places: Iterable[str]) -> None:
        for place in self._shelf.all().keys() - set(places):
            self._shelf.remove(place)

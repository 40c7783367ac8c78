"""Finding a shipped campaign by name."""

from pathlib import Path

from campaigns import shipped
from ledger.errors import Refusal
from ledger.i18n import _, listing
from ledger.names import suggesting


def example_folder(name: str) -> Path:
    folders = shipped()
    if name not in folders:
        message = _("There is no example “{name}”: there are {names}.", name=name, names=listing(folders))
        raise Refusal(suggesting(message, name, folders))
    return folders[name]

"""What a referee asks of a starter setup, and the pieces of TOML that it is written with."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ledger.errors import Refusal
from ledger.i18n import _, language
from ledger.i18n.terminal import terminal_or_page


@dataclass(frozen=True)
class StarterOptions:
    folder: Path = Path()  # where the setup will be
    name: str | None = None
    map: Path | None = None
    players: Sequence[str] = ()
    sheets: Sequence[Path] = ()
    turn: int | None = None
    grid: str | None = None  # instead of a map: the size of a blank one

    def path_to(self, file: Path) -> str:
        """As the setup must spell it: relative if the file is near, so that both can move together."""
        file, folder = file.parent.resolve() / file.name, self.folder.resolve()
        is_near = any(file.is_relative_to(above) for above in (folder, *folder.parents[:-1][:2]))
        return Path(os.path.relpath(file, folder) if is_near else file).as_posix()


class UnwantedOption(Refusal):
    """The game's starter has no use for something that was asked of it."""


def heading(rules: str, options: StarterOptions) -> str:
    """The keys that every setup has."""
    return "\n".join(
        [
            comment(
                terminal_or_page(
                    _(
                        "Edit this file, then open the campaign with “campaign new”. Once open, "
                        "it no longer reads it."
                    ),
                    _("Once the campaign is open, it no longer reads this setup."),
                )
            ),
            f"name = {toml_text(options.name or _('My campaign'))}",
            f'rules = "{rules}"',
            comment(_("The language of receipts, reports and the site: en or fr. Orders may be in either.")),
            f'language = "{language()}"',
            comment(_("With true, an order may end with the dice rolled at the table, as in “dice 7 4”.")),
            "table_dice = false",
        ]
    )


def check_takes_only(options: StarterOptions, *names: str) -> None:
    """Refuse any option but these, the folder and the name."""
    if options != StarterOptions(
        options.folder, options.name, **{name: getattr(options, name) for name in names}
    ):
        raise UnwantedOption(_("The starter of these rules takes no other option: write it, then edit it."))


def toml_text(text: str) -> str:
    """A TOML string. Loose accents are escaped, so that reading the setup leaves a file's name as it is."""
    return re.sub(
        "[\x7f-\x9f\u0300-\u036f\u2028\u2029]",
        lambda found: f"\\u{ord(found[0]):04x}",
        json.dumps(text, ensure_ascii=False),
    )


def toml_key(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else toml_text(text)


def toml_list(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(toml_text, texts))}]"


def comment(text: str) -> str:
    return "# " + re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)

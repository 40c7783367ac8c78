"""Which model reads a campaign's posts. Its key is a password, and is kept like the news' addresses."""

import json
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from ledger.core.model import Json
from ledger.i18n import _

if TYPE_CHECKING:
    from ledger.campaign import Ledger

SETTING = "reader"  # among the shared ones


@dataclass(frozen=True)
class ModelChoice:
    model: str  # its name in the `llm` library, or else at `url`
    goes_to: str  # a server's or a provider's name. Empty if the library doesn't tell
    seconds: int  # that a post may wait for it
    url: str = field(default="", repr=False)  # of a server with OpenAI's interface
    key: str = field(default="", repr=False)

    def in_words(self) -> str:
        if self.goes_to:
            return _("Posts are sent to {place}, where the model {name} reads them.", **self._names())
        return _("Posts are read by the model {name}, wherever its plugin runs it.", **self._names())

    def for_players(self) -> str:
        if self.goes_to:
            return _(
                "Your words are sent to {place}, for the language model {name} to read, with what you know "
                "of the game, your own secrets included. Nothing is sent when you use buttons and forms.",
                **self._names(),
            )
        return _(
            "Your words are given to the language model {name} to read, with what you know of the game, "
            "your own secrets included. Nothing is sent when you use buttons and forms.",
            **self._names(),
        )

    def as_json(self) -> Json:
        return {"model": self.model, "goes_to": self.goes_to, "seconds": self.seconds, "key": bool(self.key)}

    def _names(self) -> dict[str, str]:
        place = self.goes_to
        if place in ("localhost", "127.0.0.1", "::1"):
            place = _("the campaign's own computer ({name})", name=place)
        return {"name": self.model, "place": place}


def choice_of(ledger: "Ledger") -> ModelChoice | None:
    """None while the grammar reads."""
    stored = ledger.store.private.setting(SETTING)
    return ModelChoice(**json.loads(stored)) if stored else None


def keep_choice(ledger: "Ledger", choice: ModelChoice | None) -> None:
    ledger.store.private.set(SETTING, json.dumps(asdict(choice)) if choice else "")

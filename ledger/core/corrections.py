"""What a correction records (K7 to K10). `replay` decides the struck orders again."""

from typing import Annotated, Any, ClassVar

from ledger.core.model import Event, Json, Order
from ledger.core.state import EntriesVoided, GameState
from ledger.i18n import _, listing, ngettext
from ledger.language.slots import Number, Text

CORRECT_VERB, REOPEN_VERB = "correct", "reopen"
BY_HAND = ("adjust", "reinforce")  # how the stored verbs begin of orders that change the game by hand


class EntriesCorrected(EntriesVoided):
    """It strikes entries as a void does. Those that follow it give their orders again, in order."""

    TYPE = "entries.corrected"
    entries: list[int]  # the wrong ones
    replaced_by: list[int]  # for each, how many orders take its place
    dropped: list[int]  # later ones that the rules now refuse

    def tell(self) -> str:
        numbers, count = listing(map(str, self.entries)), len(self.entries)
        if any(self.replaced_by):
            told = ngettext(
                "The referee corrects entry {numbers}: “{because}”",
                "The referee corrects entries {numbers}: “{because}”",
                count,
                numbers=numbers,
                because=self.because,
            )
        else:
            told = ngettext(
                "The referee strikes entry {numbers} out: “{because}”",
                "The referee strikes entries {numbers} out: “{because}”",
                count,
                numbers=numbers,
                because=self.because,
            )
        fallen = self.dropped and ngettext(
            "The order of entry {numbers} is no longer possible, and is dropped.",
            "The orders of entries {numbers} are no longer possible, and are dropped.",
            len(self.dropped),
            numbers=listing(map(str, self.dropped)),
        )
        return " ".join(filter(None, [told, fallen or "", _("Dice had been seen.") * self.dice_seen]))


class TurnReopened(EntriesVoided):
    """It strikes the entry that ended the turn, and all since."""

    TYPE = "entries.reopened"
    DECISIVE = True
    turn: int
    drops_deadline: bool  # it had passed, and would end the turn as soon as the clock resumed

    def apply(self, state: GameState) -> None:
        if self.drops_deadline:
            state.set_deadline(None)

    def is_news_to(self, player: str) -> bool:
        return True

    def tell(self) -> str:
        return _(
            "The referee reopens turn {turn}: “{because}” Its end is undone, with any order given since.",
            turn=self.turn,
            because=self.because,
        )


class EntryAdjusted(Event):
    """K9: the rest of this entry puts an older one right."""

    TYPE = "entry.adjusted"
    entry: int
    because: str

    def apply(self, state: GameState) -> None:
        state.adjusted[self.entry] = state.entry

    def tell(self) -> str:
        return _(
            "The referee corrects entry {n} by an adjustment: “{because}”", n=self.entry, because=self.because
        )


class CorrectionAbandoned(Event):
    TYPE = "correction.abandoned"
    entry: int
    because: str

    def tell(self) -> str:
        return _(
            "The referee tried to correct entry {n}, and it went no further: “{because}” Nothing changes.",
            n=self.entry,
            because=self.because,
        )


class _Unwritten(Order):
    """Only a correction gives it. Its patterns are for telling it."""

    GIVEN_BY = "referee"
    RULE: ClassVar[str | None] = "K9"
    entry: Annotated[int, Number()]


class WorkedOut(_Unwritten):
    """K9: the adjustments that make up the difference between an older entry and the right orders."""

    VERB = "adjust entry"
    ENGLISH = ("correct entry {entry}",)
    FRENCH = ("corrige entrée {entry}",)
    to: list[Json]  # the right orders, as they are stored
    adjustments: list[Json]  # the referee's orders, which `engine.decide` decides in turn


class Abandon(_Unwritten):
    """No free look: a correction that is refused after new dice or a secret leaves this trace."""

    VERB = "abandon correction"
    ENGLISH = ("try to correct entry {entry} because {because}",)
    FRENCH = ("tente de corriger entrée {entry} car {because}",)
    because: Text

    def decide(self, state: GameState, act: Any) -> None:
        act.emit(CorrectionAbandoned(entry=self.entry, because=self.because))


UNWRITTEN: dict[str, type[Order]] = {order.VERB: order for order in (WorkedOut, Abandon)}

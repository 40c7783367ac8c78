"""What a poster may know, and what their words may leave out. A game may have its own, in `reading`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from ledger.agreements.book import AgreementState
from ledger.agreements.forming import Decline, Propose, Sign
from ledger.agreements.terms import Agreement, Peace
from ledger.core.model import Order, Phrase
from ledger.core.ruleset import RuleSet
from ledger.errors import Refusal
from ledger.intake.reading.tokens import Token, says
from ledger.names import fold

Fields = dict[str, Any]


class Lot(NamedTuple):
    count: int  # type: ignore[assignment]
    name: str
    owner: str | None = None


class Scene:
    """It may read the poster's own secrets, and nobody else's."""

    KINDS: tuple[str, ...] = ("player",)  # of names; the first wins where words fit several
    COUNTED: tuple[str, ...] = ()
    SAME_KIND: ClassVar[Mapping[str, str]] = {}  # a slot's kind, and the one that prose marks
    SUFFERED: ClassVar[tuple[type[Phrase], ...]] = ()  # orders whose subject may be another's piece
    HAS_ARMIES: ClassVar[bool] = False  # whether “all my troops” is a list of units
    COUNTS_ARE_OPTIONAL: ClassVar[bool] = False  # whether “some grain” is all the grain
    WEIGHTY: ClassVar[tuple[type[Phrase], ...]] = (Sign,)  # orders that are never taken from a hint
    STANDING: ClassVar[Mapping[type[Phrase], type[Phrase]]] = {}  # an answer, and the order that leaves it
    LEAVING: ClassVar[type[Order] | None] = None  # the order that leaves the game
    IDLE: ClassVar[type[Order] | None] = None  # the order that says there is no other

    def __init__(self, rules: RuleSet, state: Any, actor: str) -> None:
        self.rules, self.state, self.actor = rules, state, actor

    def phrases(self) -> list[type[Phrase]]:
        """What a clause may say."""
        barred = "referee" if self.actor in self.state.players() else "player"
        return [order for order in self.rules.orders.values() if barred != order.GIVEN_BY]

    def others(self) -> list[str]:
        return [player for player in self.state.players() if player != self.actor]

    def verbs(self) -> Iterator[tuple[str, type[Phrase], Fields]]:
        """Words that come from the setup, each with the order and the fields that it stands for."""
        return iter(())

    def names(self, kind: str) -> Mapping[str, str]:
        if kind == "agreement":
            names = {fold(name): name for name in self.agreements()}
            renamed = self.state.agreements.renamed if isinstance(self.state, AgreementState) else {}
            former = {old: names[now] for old, now in renamed.items() if now in names and old not in names}
            return former | {name: name for name in self.agreements()}
        spellings: dict[str, str] = self.state.lexicon(kind).spellings
        return {**self.state.aliases, **spellings} if kind == "player" else spellings

    def places(self) -> Mapping[str, str]:
        """More names of cells, which give way to whatever else the same words may mean."""
        return {}

    def cell(self, text: str) -> str | None:
        try:
            return str(self.state.canonical("cell", text)) if "cell" in self.KINDS else None
        except Refusal:
            return None

    def agreements(self) -> dict[str, Agreement]:
        if not isinstance(self.state, AgreementState):
            return {}
        book = self.state.agreements
        own = [agreement for agreement in book.secret_agreements() if self.actor in agreement.terms.parties]
        unpaid = [book[owed.agreement] for owed in book.arrears(self.state.turn) if owed.debtor == self.actor]
        return {agreement.name: agreement for agreement in (*book.live(), *unpaid, *own)}

    def at_hand(self, kind: str, phrase: type[Phrase]) -> list[str]:
        """What a field that is left out may stand for."""
        if kind == "player":
            return others if len(others := self.others()) == 1 else []
        agreements = self.agreements().items() if kind == "agreement" else ()
        return [
            name
            for name, agreement in agreements
            if self.actor in agreement.terms.parties and agreement.status not in ("declined", "withdrawn")
        ]

    def awaits_answer(self, kind: str, name: str) -> bool:
        agreement = self.agreements().get(name) if kind == "agreement" else None
        return agreement is not None and agreement.status == "proposed" and self.actor in agreement.unsigned

    def answers(self) -> list[Order]:
        """The ways to answer the offers, or the attacks, that wait for the poster."""
        pending = [name for name in self.agreements() if self.awaits_answer("agreement", name)]
        return [order(name=name) for name in pending for order in (Sign, Decline)]

    def usual(self) -> list[tuple[type[Phrase], Fields]]:
        """What names and figures may stand for with no verb that is known, the likeliest first."""
        return [(phrase, {}) for phrase in self.phrases() if not issubclass(phrase, self.WEIGHTY)]

    def needs(self, preset: Fields) -> tuple[str, ...]:
        """The fields that one of its `verbs` can't do without."""
        return ()

    def words_used(self, phrase: type[Phrase], fields: Fields) -> tuple[str, ...]:
        """The classes of words that an order with these fields accounts for."""
        return ("losing",) if any(name.endswith("_below") for name in fields) else ()

    def is_foreign(self, token: Token) -> bool:
        """Whether it names another player's piece, whose deeds are story."""
        return False

    def likeliest(self, kind: str, names: Sequence[str]) -> Sequence[str]:
        """Of the things that a short name fits."""
        return names

    def stock(self, phrase: type[Phrase], fields: Fields, source: str | None) -> list[Lot]:
        """What “all of them” means for this order. `source` is the cell that they are said to come from."""
        return []

    def related(self, said: Phrase) -> set[Any]:
        """What a sentence may mention beside this order, and add nothing to it."""
        found: set[Any] = {self.actor}
        if isinstance(name := getattr(said, "name", None), str) and (
            agreement := self.agreements().get(name)
        ):
            found |= values_in(agreement.terms.fields()) | {True}
        return found

    def complete(self, phrase: type[Phrase], fields: Fields, said: Sequence[Token]) -> list[Fields]:
        """What the situation makes of the fields: several answers if it could be either, or none."""
        return [fields]

    def orders(self, said: Phrase, unused: list[Token], last: Order | None) -> list[Order]:
        """The orders that it takes to do what was said. It removes the mentions that it finds a use for."""
        assert isinstance(said, Order)
        return [said]

    def terms(self, said: list[Phrase], kind: str | None, name: str) -> list[Phrase]:
        """A proposal's clauses, with those that its kind or its name implies."""
        return said or ([Peace()] if fold(name).startswith(("paix", "treve", "peace", "truce")) else [])

    def variants(self, order: Order) -> list[Order]:
        """What a word that wasn't understood may make of an order."""
        is_public = isinstance(order, Propose) and not order.secret
        return [order.model_copy(update={"secret": True})] * is_public

    def holding(self, condition: Sequence[Token]) -> list[type[Phrase]]:
        """The standing orders that hang on just this condition."""
        return []

    def goes_on(self, last: Order, said: Sequence[Token]) -> bool:
        """Whether a clause may add to the last order, rather than be one of its own."""
        return False

    def merged(self, earlier: Order, later: Order) -> Order | None:
        """One order for both, where the game takes as one what prose says in two sentences."""
        return None


def values_in(data: Any) -> set[Any]:
    """Every name and number in some stored data, and each count with what it counts."""
    if isinstance(data, dict):
        pair = {(data["count"], data["unit"])} if "count" in data and "unit" in data else set()
        return pair | values_in(list(data.values()))
    if isinstance(data, list | tuple):
        return set().union(*map(values_in, data))
    return {abs(data) if isinstance(data, int) else data}


def counts_losses(said: Sequence[Token]) -> bool:
    """Whether a share is of what is lost, as in “if I lose 30%”, whereas a plan holds what is left."""
    is_lost = says(said, "perds perd perdons perdu pertes perte lose loses lost losses casualties")
    return is_lost and not says(said, "sous dessous moins reste below under left remaining")

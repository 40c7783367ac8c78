"""An agreement: its clauses, the promises that they make, and the two clauses that every game has."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import PlainSerializer, PlainValidator

from ledger.core.model import Json, Model, Phrase, reader_of
from ledger.i18n import N_, _, listing, ngettext
from ledger.i18n.naming import shown
from ledger.i18n.prose import prose
from ledger.language.patterns import write_phrase
from ledger.language.slots import Player, Text
from ledger.options.offering import plain_form
from ledger.options.offers import Field as FormField
from ledger.options.offers import Form, Option, Pick, Step, Words
from ledger.options.seat import Seat

if TYPE_CHECKING:
    from ledger.core.act import Act

Kind = Literal["treaty", "alliance", "contract"]
BREACHES = ("broken", "repaired", "forgiven")
Status = Literal["open", "kept", "broken", "repaired", "forgiven", "waived", "untested", "void"]
Stage = Literal["proposed", "active", "ended", "broken", "declined", "withdrawn"]

WORDS = {
    "treaty": N_("treaty"),
    "alliance": N_("alliance"),
    "contract": N_("contract"),
    "open": N_("open"),
    "kept": N_("kept"),
    "broken": N_("broken"),
    "repaired": N_("repaired"),
    "forgiven": N_("forgiven"),
    "waived": N_("waived"),
    "untested": N_("untested"),
    "void": N_("void"),
}

_CLAUSES: dict[str, type["Clause"]] = {}


class Clause(Phrase):
    KIND: ClassVar[str]  # its stored name
    PROMISE: ClassVar[str]  # the kind of promise it makes (N28)
    COSTLY: ClassVar[bool] = True  # keeping it raises standing (N32)
    BLAME: ClassVar[int] = 3
    BREACH_ENDS_AGREEMENT: ClassVar[bool] = False
    MAY_BE_SECRET: ClassVar[bool] = False
    # The debtor's and the beneficiary's roles, in mercenary standing.
    ROLES: ClassVar[tuple[str, str] | None] = None

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        super().__pydantic_init_subclass__(**kwargs)
        if "KIND" in vars(cls):
            _CLAUSES[cls.KIND] = cls

    def duties(self, state: Any, terms: "Terms") -> list[tuple[str, str]]:
        """The debtor and the beneficiary of each promise that it makes."""
        raise NotImplementedError

    def check(self, state: Any, terms: "Terms") -> None:
        """Refuse what can't be promised. Asked when it is proposed, and again at the last signature."""

    def begin(self, state: Any, act: "Act", agreement: "Agreement", promise: "Promise") -> None:
        """Hand over what the clause hands over, or refuse the signature."""

    def release(self, state: Any, act: "Act", agreement: "Agreement", promise: "Promise") -> None:
        """Give back what was lent, as the agreement ends."""

    def verdict_at_term(self, agreement: "Agreement", promise: "Promise") -> Status | None:
        """For a promise that is still open. None leaves it open."""
        return "kept"

    def unpaid(self, agreement: "Agreement", promise: "Promise", horizon: int) -> Iterator[tuple[int, int]]:
        """The turn due and the amount of each instalment still to pay, up to `horizon` if endless."""
        return iter(())

    def owed(self, agreement: "Agreement", promise: "Promise", by_turn: int | None = None) -> int:
        """The money still to pay by the end of a turn, or in all."""
        return 0

    def outlives_breach(self, agreement: "Agreement", promise: "Promise") -> bool:
        """Whether an open promise stands when a breach ends its agreement (N30)."""
        return False

    @classmethod
    def forms(cls, seat: Seat[Any], parties: Sequence[str]) -> Iterator[Form]:
        """Its forms, in a proposal between these parties."""
        plain = plain_form(cls, seat.state)
        named = {name: field for name, field in who(parties).items() if name in plain.fields}
        if plain.has_choices:
            yield replace(plain, fields={**plain.fields, **named})

    def stored(self) -> Json:
        return {"kind": self.KIND, **self.fields()}

    def __str__(self) -> str:
        return prose(write_phrase, self)


def _read_clause(value: Any) -> Clause:
    if isinstance(value, Clause):
        return value
    if not isinstance(value, dict) or str(value.get("kind")) not in _CLAUSES:
        raise ValueError("not a clause")
    fields = dict(value)
    clause: Clause = reader_of(_CLAUSES[fields.pop("kind")])(fields)
    return clause


AnyClause = Annotated[Clause, PlainValidator(_read_clause), PlainSerializer(Clause.stored, return_type=Any)]


class Terms(Model):
    name: str
    kind: Kind
    parties: list[str]  # the proposer first
    turns: int | None = None
    clauses: list[AnyClause]

    def each_to_each(self) -> list[tuple[str, str]]:
        return [(one, other) for one in self.parties for other in self.parties if one != other]

    def has(self, promise_kind: str) -> bool:
        return any(promise_kind == clause.PROMISE for clause in self.clauses)

    def summary(self) -> str:
        return _(
            "{kind} between {parties}, {term}: {clauses}.",
            kind=_(WORDS[self.kind]),
            parties=listing(self.parties),
            term=self.term_text(),
            clauses=self.clauses_text(),
        )

    def term_text(self) -> str:
        return ngettext("{count} turn", "{count} turns", self.turns) if self.turns else _("no term")

    def clauses_text(self) -> str:
        return numbered(map(str, self.clauses))


def numbered(clauses: Iterable[str]) -> str:
    return _("; ").join([f"({number}) {clause}" for number, clause in enumerate(clauses, start=1)])


@dataclass(slots=True)
class Promise:
    number: int  # from 1, within its agreement
    clause: int  # from 1
    kind: str
    debtor: str
    beneficiary: str
    status: Status = "open"
    decided_by: int | None = None
    broken_in: int | None = None  # the entry of the deed, which a disclosure judges only later
    disputed: bool = False
    disputed_by: tuple[str, ...] = ()
    tested: bool = False
    paid: int = 0  # or written off
    debts: tuple[tuple[int, int], ...] = ()  # the turn due and the amount, for debts that arise on the way
    cancelled: bool = False  # nothing is owed any more, whatever its verdict (N46)


class Mark(NamedTuple):
    """What one agreement adds to one party's standing."""

    credited: tuple[str, ...] = ()  # those to whom a costly promise was kept
    wronged: tuple[str, ...] = ()
    blame: int = 0


class Arrears(NamedTuple):
    debtor: str
    beneficiary: str
    proposed_in: int
    agreement: str
    instalments: tuple[tuple[int, int], ...]  # the turn due, and what is unpaid of it

    @property
    def amount(self) -> int:
        return sum(amount for _due, amount in self.instalments)


class Version(NamedTuple):
    """A text that was proposed, and never bound anyone."""

    proposed_in: int
    terms: Json
    dropped_by: str | None


@dataclass(slots=True)
class Agreement:
    terms: Terms
    proposed_in: int  # an entry
    status: Stage = "proposed"
    signed_by: list[str] = field(default_factory=list)
    signed_in: int | None = None
    signed_turn: int | None = None
    last_turn: int | None = None
    disclosed_in: int | None = None
    autopay: list[str] = field(default_factory=list)
    dropped_by: str | None = None
    earlier: list[Version] = field(default_factory=list)  # proposed under its name, until it binds
    promises: list[Promise] = field(default_factory=list)  # these two stay last, for `_shelved`
    marks: dict[str, Mark] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.terms.name

    @property
    def is_over(self) -> bool:
        return self.status in ("ended", "broken")

    @property
    def unsigned(self) -> list[str]:
        return [party for party in self.terms.parties if party not in self.signed_by]

    def versions(self) -> list[Version]:
        if self.signed_turn is not None:
            return []
        return [*self.earlier, Version(self.proposed_in, self.terms.fields(), self.dropped_by)]

    def clause_of(self, promise: Promise) -> Clause:
        return self.terms.clauses[promise.clause - 1]

    def arrears(self, turn: int) -> list[Arrears]:
        return [
            Arrears(promise.debtor, promise.beneficiary, self.proposed_in, self.name, late)
            for promise in self.promises
            if promise.status == "broken"
            and (
                late := tuple(
                    debt for debt in self.clause_of(promise).unpaid(self, promise, turn - 1) if debt[0] < turn
                )
            )
        ]

    def is_settled(self, turn: int) -> bool:
        """Whether nothing more can happen to it without an order that names it."""
        if self.status in ("proposed", "active"):
            return False
        for promise in self.promises:
            if promise.status == "open" or promise.disputed:
                return False
            if promise.status != "kept" and (owed := self.clause_of(promise).owed(self, promise)):
                overdue = self.clause_of(promise).owed(self, promise, turn - 1)
                if owed > overdue or promise.debtor in self.autopay:
                    return False
        return True


class Peace(Clause):
    KIND = PROMISE = "peace"
    ENGLISH = ("peace|truce",)
    FRENCH = ("(la) paix|trêve",)
    WORDS = ("ceasefire, non-aggression, nap, armistice", "non-agression, pna, armistice, cessez-le-feu")
    COSTLY = False
    BLAME = 6
    BREACH_ENDS_AGREEMENT = True
    MAY_BE_SECRET = True

    def duties(self, state: Any, terms: Terms) -> list[tuple[str, str]]:
        return terms.each_to_each()

    def begin(self, state: Any, act: "Act", agreement: "Agreement", promise: "Promise") -> None:
        state.make_peace(act, promise.debtor, promise.beneficiary)

    @classmethod
    def forms(cls, seat: Seat[Any], parties: Sequence[str]) -> Iterator[Form]:
        yield Form(cls, _("Peace"), hint=_("No party attacks another."))


class OneToOne(Clause):
    debtor: Player
    beneficiary: Player

    def duties(self, state: Any, terms: Terms) -> list[tuple[str, str]]:
        return [(self.debtor, self.beneficiary)]


class Oath(OneToOne):
    KIND = PROMISE = "oath"
    ENGLISH = ("{debtor} swears|swear to {beneficiary} {text}",)
    FRENCH = ("{debtor} jure|jurent à|au|aux {beneficiary} {text}",)
    COSTLY = False
    MAY_BE_SECRET = True
    text: Text

    def verdict_at_term(self, agreement: "Agreement", promise: "Promise") -> Status:
        return "untested"

    @classmethod
    def forms(cls, seat: Seat[Any], parties: Sequence[str]) -> Iterator[Form]:
        fields = {"text": Words(_("The oath"), long=True), **who(parties)}
        yield Form(cls, _("Oath"), fields, hint=_("Any promise in words, which its beneficiary confirms."))


def players(names: Sequence[str]) -> list[Option]:
    return [Option(name, shown(name)) for name in names]


def who(parties: Sequence[str]) -> dict[str, FormField | Step]:
    """A clause's debtor and beneficiary."""
    return {
        "debtor": Pick(_("Who promises?"), players(parties), parties[0]),
        "beneficiary": lambda chosen: Pick(
            _("To whom?"), players([party for party in parties if party != chosen["debtor"]])
        ),
    }

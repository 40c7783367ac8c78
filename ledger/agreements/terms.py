"""What an agreement says: its clauses, and the two that every game has."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import PlainSerializer, PlainValidator

from ledger.core.model import Json, Model, Phrase
from ledger.i18n import N_, _
from ledger.language.patterns import write_phrase
from ledger.language.slots import Player, Text

if TYPE_CHECKING:
    from ledger.agreements.book import Agreement, Promise
    from ledger.core.act import Act

Kind = Literal["treaty", "alliance", "contract"]
Status = Literal["open", "kept", "broken", "repaired", "forgiven", "waived", "untested", "void"]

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
    ROLES: ClassVar[tuple[str, str] | None] = (
        None  # the debtor's and the beneficiary's, in mercenary standing
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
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

    def owed(self, agreement: "Agreement", promise: "Promise", by_turn: int | None = None) -> int:
        """The money still to pay by the end of a turn, or in all."""
        return 0

    def outlives_breach(self, agreement: "Agreement", promise: "Promise") -> bool:
        """Whether an open promise stands when a breach ends its agreement (N30)."""
        return False

    def stored(self) -> Json:
        return {"kind": self.KIND, **self.fields()}

    def __str__(self) -> str:
        return write_phrase(self)


def _read_clause(value: Any) -> Clause:
    if isinstance(value, Clause):
        return value
    if not isinstance(value, dict) or str(value.get("kind")) not in _CLAUSES:
        raise ValueError("not a clause")
    fields = dict(value)
    clause: Clause = _CLAUSES[fields.pop("kind")].__pydantic_validator__.validate_python(fields)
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

    def clauses_text(self) -> str:
        return _("; ").join(f"({number}) {clause}" for number, clause in enumerate(self.clauses, start=1))


class Peace(Clause):
    KIND = PROMISE = "peace"
    ENGLISH = ("peace|truce",)
    FRENCH = ("(la) paix|trêve",)
    COSTLY = False
    BLAME = 6
    BREACH_ENDS_AGREEMENT = True
    MAY_BE_SECRET = True

    def duties(self, state: Any, terms: Terms) -> list[tuple[str, str]]:
        return terms.each_to_each()

    def begin(self, state: Any, act: "Act", agreement: "Agreement", promise: "Promise") -> None:
        state.make_peace(act, promise.debtor, promise.beneficiary)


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

"""Declarations of war, the nation game's proposals, and taking back what was lent (N25, N28, N33)."""

from typing import Annotated

from pydantic import Field

from ledger.agreements import forming
from ledger.agreements.claims import OnPromises
from ledger.agreements.terms import AnyClause, Oath, Peace
from ledger.agreements.verdicts import breach
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.language.slots import Listed, OneOf, Player
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties import clauses, money_clauses
from ledger.rules.nations.treaties.loans import end_loan, loan_under

CLAUSES = OneOf(
    N_("CLAUSE"),
    Peace,
    money_clauses.PaysPerTurn,
    money_clauses.Pays,
    money_clauses.Repays,
    clauses.Leases,
    clauses.Stations,
    clauses.Spares,
    clauses.Defends,
    clauses.MutualDefence,
    clauses.Cedes,
    clauses.Returns,
    clauses.Grants,
    Oath,
)


class Propose(forming.Propose):
    EXAMPLE = (
        "Corsairs: propose contract Blades with Avalon for 2 turns: "
        "Corsairs leases Avalon 4 medium; Avalon pays Corsairs 5 per turn; Avalon repays losses"
    )
    clauses: Annotated[
        list[AnyClause], Field(min_length=1), Listed(CLAUSES, N_("CLAUSE; CLAUSE"), semicolons=True)
    ]


class WarDeclared(Event):
    TYPE = "war.declared"
    nation: str
    enemy: str

    def apply(self, state: World) -> None:
        state.wars.add(frozenset((self.nation, self.enemy)))

    def tell(self) -> str:
        return _("{nation} declares war on {enemy}.", nation=self.nation, enemy=self.enemy)


class DeclareWar(Order):
    VERB = "declare war"
    ENGLISH = ("declare war on|against|to {enemy}",)
    FRENCH = ("déclare|déclarer [la] guerre à|contre|au|aux {enemy}",)
    WORDS = (
        "declaration war, go war, at war, wage war, are war, ~war on, ~war against, open hostilities, "
        "take arms, ~this means war",
        "déclaration guerre, entrer guerre, entrée guerre, partir guerre, sommes guerre, suis guerre, "
        "est guerre, sont guerre, voilà guerre, ouvrir hostilités, état guerre, engager hostilités, "
        "déclencher guerre, faire guerre, ~guerre avec, ~guerre à, ~guerre au, ~guerre aux, ~guerre contre, "
        "guerre déclarée, déterrer hache, hache guerre, prendre armes, sera guerre, serons guerre, "
        "lancer hostilités, déclencher hostilités, déclarer hostilités, hostilités ouvertes, "
        "proclamer guerre, décréter guerre, signifier guerre, annoncer guerre, ~guerre entre, "
        "~guerre {player}, répondre déclaration guerre, répondre guerre",
    )
    HELP = N_("Declare war. An attack needs no declaration, but the record says whether there was one.")
    EXAMPLE = "Avalon: declare war on Brume"
    RULE = "N33"
    enemy: Player

    def decide(self, state: World, act: Act) -> None:
        if self.enemy == act.actor:
            raise Refusal(_("A nation doesn't declare war on itself."))
        act.emit(WarDeclared(nation=act.actor, enemy=self.enemy))


class Recall(OnPromises):
    VERB = "recall"
    ENGLISH = ("recall {name} [clause {clause}]",)
    FRENCH = ("rappelle|rappeler {name} [clause {clause}]",)
    WORDS = ("", "rapatrier")
    IMPLIED = ("name",)
    HELP = N_("Call leased or stationed units home before the term, after their minimum: by default 2 turns.")
    EXAMPLE = "Corsairs: recall Blades anyway"
    RULE = "N25"

    def decide(self, state: World, act: Act) -> None:
        agreement, promises = self.promises(state, act.actor)
        loans = {
            loan: promise
            for promise in promises
            if promise.debtor == act.actor and (loan := loan_under(state, agreement.name, promise.number))
        }
        if not loans:
            raise Refusal(
                _("No unit of {nation} serves under {agreement}.", nation=act.actor, agreement=agreement.name)
            )
        shortest = state.house_rules.minimum_loan_turns
        if state.turn < (earliest := (agreement.signed_turn or 0) + shortest):
            rule = "N25" if any(promise.kind == "lease" for promise in loans.values()) else "N24"
            raise Refusal(
                ngettext(
                    "These units serve for at least {count} turn: they can be recalled from turn {turn}.",
                    "These units serve for at least {count} turns: they can be recalled from turn {turn}.",
                    shortest,
                    turn=earliest,
                ),
                rule,
            )
        for battle in state.battles.values():
            if any(group.loan in loans for side in battle.sides.values() for group in side.force):
                raise Refusal(
                    _(
                        "These units are in the battle at {cell}: recall them once it is over.",
                        cell=battle.cell,
                    )
                )
        breach(
            state,
            act,
            [(agreement, promise) for promise in loans.values() if promise.status == "open"],
            "recalled",
        )
        for loan in loans:
            end_loan(state, act, loan)


class Revoke(OnPromises):
    VERB = "revoke"
    ENGLISH = ("revoke {name} [clause {clause}]",)
    FRENCH = ("révoque|révoquer {name} [clause {clause}]",)
    HELP = N_("Stop granting a resource before the term.")
    EXAMPLE = "Avalon: revoke Ironworks anyway"
    RULE = "N28"

    def decide(self, state: World, act: Act) -> None:
        agreement, promises = self.promises(state, act.actor)
        grants = [p for p in promises if (p.kind, p.debtor, p.status) == ("grant", act.actor, "open")]
        if not grants:
            raise Refusal(
                _(
                    "{nation} grants no resource under {agreement}.",
                    nation=act.actor,
                    agreement=agreement.name,
                )
            )
        breach(state, act, [(agreement, promise) for promise in grants], "revoked")

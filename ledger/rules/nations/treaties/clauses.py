"""The nation game's clauses about units, land and resources (N20, N24, N25, N28)."""

from typing import Annotated

from ledger.agreements.terms import Agreement, Clause, OneToOne, Promise, Status, Terms
from ledger.agreements.verdicts import judge
from ledger.core.act import Act
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Name, Player
from ledger.rules.nations.armies import check_holds, draw
from ledger.rules.nations.battle.coasts import check_may_stand
from ledger.rules.nations.conquest import CellCeded, CellReturned, population_of, vacate
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.loans import UnitsLeased, UnitsStationed, end_loan, loan_under
from ledger.rules.nations.units import CellName, Units, troops_of

_SUPPLIES = "accorde|fournit|livre|accordent|fournissent|livrent"
_SOME = "(de) (le|la|l'|les|du|des|son|sa|ses|leur|leurs)"


class _Lends(Clause):
    debtor: Player
    units: Units

    def check_loan(self, state: World, terms: Terms, rule: str) -> None:
        shortest = state.house_rules.minimum_loan_turns
        if terms.turns is not None and terms.turns < shortest:
            raise Refusal(
                _("Units are leased or stationed for at least {count} turns.", count=shortest), rule
            )
        if any(ask.owner not in (None, self.debtor) for ask in self.units):
            raise Refusal(
                _("Nobody sublets: {nation} can lend only its own units.", nation=self.debtor), "N25"
            )

    def lend(self, state: World, act: Act, agreement: Agreement, promise: Promise, cell: str | None) -> None:
        lent = draw(state.free_units(self.debtor), self.units, self.debtor, "N27")
        if cell:
            check_may_stand(state, cell, lent)
        act.emit(
            (UnitsStationed if cell else UnitsLeased)(
                loan=state.loans_made + 1,
                agreement=agreement.name,
                promise=promise.number,
                owner=self.debtor,
                host=promise.beneficiary,
                cell=cell,
                troops=troops_of(lent),
            )
        )

    def release(self, state: World, act: Act, agreement: Agreement, promise: Promise) -> None:
        if loan := loan_under(state, agreement.name, promise.number):
            end_loan(state, act, loan)


class Leases(_Lends):
    KIND = PROMISE = "lease"
    ENGLISH = (
        "{debtor} leases|lease {beneficiary} {units}",
        "{debtor} leases|lease {units} to {beneficiary}",
    )
    FRENCH = (
        "{debtor} loue|louent {units} à|au|aux {beneficiary}",
        "{debtor} loue|louent [à|au|aux] {beneficiary} {units}",
    )
    WORDS = (
        "rent, lend, loan, hire, ~offer, ~provide, ~supply",
        "location, prêter, mettre disposition, ~fournir, ~offrir, ~proposer",
    )
    ROLES = ("supplier", "employer")
    beneficiary: Player

    def duties(self, state: World, terms: Terms) -> list[tuple[str, str]]:
        return [(self.debtor, self.beneficiary)]

    def check(self, state: World, terms: Terms) -> None:
        self.check_loan(state, terms, "N25")

    def begin(self, state: World, act: Act, agreement: Agreement, promise: Promise) -> None:
        self.lend(state, act, agreement, promise, None)


class Stations(_Lends):
    KIND = PROMISE = "station"
    ENGLISH = ("{debtor} stations|station {units} on|in|at {cell}",)
    FRENCH = ("{debtor} stationne|stationnent {units} en|sur|à|dans (la) (case) {cell}",)
    WORDS = ("garrison, post", "poster, cantonner, placer")
    cell: CellName

    def duties(self, state: World, terms: Terms) -> list[tuple[str, str]]:
        host = state.holder(self.cell)
        if host is None:
            raise Refusal(
                _("Troops are stationed with an ally, and nobody holds cell {cell}.", cell=self.cell), "N24"
            )
        return [(self.debtor, host)]

    def check(self, state: World, terms: Terms) -> None:
        self.check_loan(state, terms, "N24")
        pair = set(self.duties(state, terms)[0])
        in_force = [agreement.terms for agreement in state.agreements.live() if agreement.status == "active"]
        if not any(other.kind == "alliance" and pair <= set(other.parties) for other in (terms, *in_force)):
            raise Refusal(
                _(
                    "Troops are stationed only with an ally: "
                    "{nation} has no alliance with the holder of {cell}.",
                    nation=self.debtor,
                    cell=self.cell,
                ),
                "N24",
            )

    def begin(self, state: World, act: Act, agreement: Agreement, promise: Promise) -> None:
        _check_no_battle(state, self.cell)
        check_holds(state, promise.beneficiary, self.cell, "N24")
        self.lend(state, act, agreement, promise, self.cell)


class Spares(OneToOne):
    KIND = PROMISE = "spare"
    ENGLISH = ("{debtor} spares|spare {beneficiary}",)
    FRENCH = ("{debtor} épargne|épargnent {beneficiary}",)
    WORDS = ("!attack", "!attaquer")
    COSTLY = False
    BLAME = 6
    BREACH_ENDS_AGREEMENT = True


class _Defence(Clause):
    PROMISE = "defend"
    MAY_BE_SECRET = True

    def verdict_at_term(self, agreement: Agreement, promise: Promise) -> Status:
        return "kept" if promise.tested else "untested"


class Defends(OneToOne, _Defence):
    KIND = "defend"
    ENGLISH = ("{debtor} defends|defend {beneficiary}",)
    FRENCH = ("{debtor} défend|défendent {beneficiary}",)
    WORDS = ("protect", "protéger")


class MutualDefence(_Defence):
    KIND = "mutual defence"
    ENGLISH = ("mutual defence|defense",)
    FRENCH = ("défense mutuelle|réciproque",)
    WORDS = (
        "defensive, defend each other, mutual assistance",
        "défensif, défensive, défense commune, assistance mutuelle, défendre mutuellement, défendre "
        "autre, défense réciproque, protection mutuelle",
    )

    def duties(self, state: World, terms: Terms) -> list[tuple[str, str]]:
        return terms.each_to_each()


class Cedes(OneToOne):
    KIND = PROMISE = "cede"
    ENGLISH = ("{debtor} cedes|cede {cell} to {beneficiary}",)
    FRENCH = ("{debtor} cède|cèdent (la) (case) {cell} à|au|aux {beneficiary}",)
    WORDS = ("~give, ~hand, ~yield", "cession, ~donner, ~laisser, ~abandonner, ~livrer")
    cell: CellName

    def check(self, state: World, terms: Terms) -> None:
        if self.cell in state.land and state.land[self.cell].metropole:
            raise Refusal(_("Cell {cell} is in a métropole, which can't be ceded.", cell=self.cell), "N2")

    def begin(self, state: World, act: Act, agreement: Agreement, promise: Promise) -> None:
        cell, land, in_peace = self.cell, state.land.get(self.cell), agreement.terms.has("peace")
        if land is None or land.owner != self.debtor:
            raise Refusal(_("{nation} doesn't own cell {cell}.", nation=self.debtor, cell=cell), "N27")
        if land.occupier not in (None, self.beneficiary):
            raise Refusal(
                _(
                    "Cell {cell} is occupied by {nation}, and can't be handed over.",
                    cell=cell,
                    nation=land.occupier,
                ),
                "N27",
            )
        if land.occupier and not in_peace:
            raise Refusal(
                _("Only a treaty with a “peace” clause makes the occupation of {cell} permanent.", cell=cell),
                "N20",
            )
        _check_no_battle(state, cell)
        unrest = state.house_rules.cession_happiness if in_peace else 0
        act.emit(
            CellCeded(
                cell=cell,
                nation=self.beneficiary,
                former=self.debtor,
                population=population_of(state, cell),
                unrest=unrest,
                in_peace=(in_peace and not unrest) or None,
            )
        )
        vacate(state, act, cell, self.debtor)
        judge(state, act, (agreement, promise), "kept", "handed over")


class Returns(OneToOne):
    KIND, PROMISE = "return", "cede"
    ENGLISH = ("{debtor} returns|return {cell} to {beneficiary}",)
    FRENCH = ("{debtor} rend|restitue|rendent|restituent (la) (case) {cell} à|au|aux {beneficiary}",)
    WORDS = ("give back, hand back, restore", "restitution, rétrocéder")
    cell: CellName

    def begin(self, state: World, act: Act, agreement: Agreement, promise: Promise) -> None:
        cell, land = self.cell, state.land.get(self.cell)
        if land is None or (land.occupier, land.owner) != (self.debtor, self.beneficiary):
            raise Refusal(
                _(
                    "{cell} is not a cell of {owner} that {nation} occupies.",
                    cell=cell,
                    owner=self.beneficiary,
                    nation=self.debtor,
                ),
                "N27",
            )
        _check_no_battle(state, cell)
        act.emit(
            CellReturned(
                cell=cell, nation=self.beneficiary, former=self.debtor, population=population_of(state, cell)
            )
        )
        vacate(state, act, cell, self.debtor)
        judge(state, act, (agreement, promise), "kept", "handed over")


class Grants(OneToOne):
    KIND = PROMISE = "grant"
    ENGLISH = (
        "{debtor} grants|grant {beneficiary} {resource}",
        "{debtor} grants|grant {resource} to {beneficiary}",
    )
    FRENCH = (
        f"{{debtor}} {_SUPPLIES} la ressource {{resource}} à|au|aux {{beneficiary}}",
        f"{{debtor}} {_SUPPLIES} [à|au|aux] {{beneficiary}} {_SOME} {{resource}}",
        f"{{debtor}} {_SUPPLIES} {_SOME} {{resource}} à|au|aux {{beneficiary}}",
    )
    WORDS = ("supply, provide, ~give", "~livrer, ~donner")
    resource: Annotated[str, Name("resource", N_("RESOURCE"))]

    def begin(self, state: World, act: Act, agreement: Agreement, promise: Promise) -> None:
        if self.resource not in state.resources_held(self.debtor):
            raise Refusal(
                _("{nation} holds no cell with {resource}.", nation=self.debtor, resource=self.resource),
                "N27",
            )


def _check_no_battle(state: World, cell: str) -> None:
    if cell in state.battles:
        raise Refusal(_("There is an open battle at {cell}: sign once it is over.", cell=cell), "N27")

"""What parties and the referee say of a promise: waive, forgive, confirm, admit, dispute, rule (N31)."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from ledger.agreements.book import AgreementState
from ledger.agreements.forming import AgreementName, check_party, secret_of
from ledger.agreements.options import on_clause
from ledger.agreements.terms import WORDS, Agreement, Promise
from ledger.agreements.verdicts import PromiseEvent, break_promises, judge
from ledger.core.act import Act
from ledger.core.amend import french_with_reason
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.slots import PLAYER, Choice, Number, Text
from ledger.names import REFEREE
from ledger.options.offers import Offer, Words
from ledger.options.seat import Seat

Ruling = Literal["kept", "broken", "void"]

_RULINGS = Choice(
    {
        "kept": ("kept", "tenue|tenu"),
        "broken": ("broken", "rompue|rompu"),
        "void": ("void", "caduque|caduc|nulle|nul"),
    }
)


def _on_a_clause(verb: str, *endings: str) -> tuple[str, ...]:
    subject = "((la) clause {clause} de|d'|du) {name} [clause {clause}]"
    return tuple(f"{verb} {subject}{ending}" for ending in endings or ("",))


class OnPromises(Order):
    """An order about an agreement's promises: those of one clause, or all that it can apply to."""

    RULE = "N31"
    SPELT_OUT: ClassVar = {"clause": (N_("For every clause that it can apply to."), "")}
    name: AgreementName
    clause: Annotated[int | None, Number()] = None

    def promises(self, state: AgreementState, actor: str) -> tuple[Agreement, list[Promise]]:
        if not state.agreements.get(self.name) and secret_of(state, actor, self.name, bool):
            raise Refusal(_("{agreement} is secret: disclose it first.", agreement=self.name), "N34")
        agreement = state.agreements[self.name]
        if actor != REFEREE:
            check_party(agreement, actor)
        if not agreement.promises:
            raise Refusal(_("{agreement} has not been signed by all.", agreement=agreement.name))
        if self.clause is not None and not 1 <= self.clause <= len(agreement.terms.clauses):
            raise Refusal(
                _("{agreement} has no clause {clause}.", agreement=agreement.name, clause=self.clause)
            )
        return agreement, [promise for promise in agreement.promises if self.clause in (None, promise.clause)]

    def of_one_clause(self, promises: list[Promise]) -> list[Promise]:
        clauses = sorted({promise.clause for promise in promises})
        if len(clauses) > 1:
            raise Refusal(_("Say which clause: this could be {clauses}.", clauses=listing(map(str, clauses))))
        return promises


class Waive(OnPromises):
    VERB = "waive"
    ENGLISH = ("waive {name} [clause {clause}]",)
    FRENCH = _on_a_clause("renonce|renoncer [à|au]")
    HELP = N_("Release the debtor from open promises made to you.")
    EXAMPLE = "Brume: waive Concord clause 2"

    def decide(self, state: AgreementState, act: Act) -> None:
        agreement, promises = self.promises(state, act.actor)
        waived = [
            promise for promise in promises if promise.beneficiary == act.actor and promise.status == "open"
        ]
        if not waived:
            raise Refusal(_("No open promise to {name} stands there.", name=act.actor))
        for promise in waived:
            judge(state, act, (agreement, promise), "waived", "pardoned")

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        def fits(promise: Promise) -> bool:
            return promise.beneficiary == seat.actor and promise.status == "open"

        return on_clause(cls, seat, _("Waive a promise"), fits)


class Forgive(OnPromises):
    VERB = "forgive"
    ENGLISH = ("forgive {name} [clause {clause}]",)
    FRENCH = _on_a_clause("pardonne|pardonner")
    HELP = N_("Forgive promises to you that were broken, and write off their arrears.")
    EXAMPLE = "Brume: forgive Concord"

    def decide(self, state: AgreementState, act: Act) -> None:
        agreement, promises = self.promises(state, act.actor)
        broken = [
            promise for promise in promises if promise.beneficiary == act.actor and promise.status == "broken"
        ]
        if not broken:
            raise Refusal(_("No promise to {name} is broken there.", name=act.actor))
        for promise in broken:
            arrears = agreement.clause_of(promise).owed(agreement, promise, state.turn - 1)
            judge(state, act, (agreement, promise), "forgiven", "pardoned", arrears or None)

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        def fits(promise: Promise) -> bool:
            return promise.beneficiary == seat.actor and promise.status == "broken"

        return on_clause(cls, seat, _("Forgive a breach"), fits)


def _is_unsettled_oath(promise: Promise) -> bool:
    return promise.kind == "oath" and promise.status in ("open", "untested")


class Confirm(OnPromises):
    VERB = "confirm"
    ENGLISH = ("confirm {name} [clause {clause}]",)
    FRENCH = _on_a_clause("confirme|confirmer")
    HELP = N_("Confirm that an oath sworn to you was kept.")
    EXAMPLE = "Brume: confirm Concord"
    RULE = "N28"

    def decide(self, state: AgreementState, act: Act) -> None:
        agreement, promises = self.promises(state, act.actor)
        oaths = [oath for oath in promises if _is_unsettled_oath(oath) and oath.beneficiary == act.actor]
        if not oaths:
            raise Refusal(_("No oath to {name} awaits a word there.", name=act.actor))
        for oath in self.of_one_clause(oaths):
            judge(state, act, (agreement, oath), "kept", "confirmed")

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        def fits(promise: Promise) -> bool:
            return promise.beneficiary == seat.actor and _is_unsettled_oath(promise)

        return on_clause(cls, seat, _("Confirm an oath"), fits)


class Admit(OnPromises):
    VERB = "admit"
    ENGLISH = ("admit {name} [clause {clause}]",)
    FRENCH = _on_a_clause("avoue|avouer|admet|admettre|reconnaît|reconnaître")
    HELP = N_("Admit that you broke an oath.")
    EXAMPLE = "Avalon: admit Concord"
    RULE = "N28"

    def decide(self, state: AgreementState, act: Act) -> None:
        agreement, promises = self.promises(state, act.actor)
        oaths = [oath for oath in promises if _is_unsettled_oath(oath) and oath.debtor == act.actor]
        if not oaths:
            raise Refusal(_("No oath of {name} awaits a word there.", name=act.actor))
        for oath in self.of_one_clause(oaths):
            judge(state, act, (agreement, oath), "broken", "admitted")

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        def fits(promise: Promise) -> bool:
            return promise.debtor == seat.actor and _is_unsettled_oath(promise)

        return on_clause(cls, seat, _("Admit a broken oath"), fits)


class VerdictDisputed(PromiseEvent):
    TYPE = "verdict.disputed"
    clause: int
    party: str
    because: str

    def apply(self, state: AgreementState) -> None:
        promise = self.of(state)
        promise.disputed, promise.disputed_by = True, (*promise.disputed_by, self.party)

    def tell(self) -> str:
        return _(
            "{party} disputes the verdict on clause {clause} of {agreement}: “{because}”",
            party=self.party,
            clause=self.clause,
            agreement=self.agreement,
            because=self.because,
        )


class Dispute(OnPromises):
    VERB = "dispute"
    ENGLISH = ("dispute {name} [clause {clause}] because {because}",)
    FRENCH = _on_a_clause("conteste|contester", " car {because}", " parce que {because}")
    HELP = N_("Dispute a verdict, once. It stands until the referee rules.")
    EXAMPLE = 'Avalon: dispute Concord clause 2 because "I posted the payment in time"'
    because: Text

    def decide(self, state: AgreementState, act: Act) -> None:
        agreement, promises = self.promises(state, act.actor)
        decided = [promise for promise in promises if promise.status != "open"]
        if not decided:
            raise Refusal(_("There is no verdict to dispute there."))
        meant = self.of_one_clause([promise for promise in decided if promise.status == "broken"] or decided)
        fresh = [
            promise for promise in meant if act.actor not in promise.disputed_by and not promise.disputed
        ]
        if not fresh:
            raise Refusal(_("That verdict has been disputed already, and may be only once."))
        for promise in fresh:
            act.emit(
                VerdictDisputed(
                    agreement=agreement.name,
                    promise=promise.number,
                    clause=promise.clause,
                    party=act.actor,
                    because=self.because,
                )
            )

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        def fits(promise: Promise) -> bool:
            return (
                promise.status == "broken" and not promise.disputed and seat.actor not in promise.disputed_by
            )

        return on_clause(cls, seat, _("Dispute a verdict"), fits, because=Words(_("Why?"), long=True))


class RulingGiven(PromiseEvent):
    TYPE = "ruling.given"
    clause: int
    verdict: Ruling
    because: str

    def apply(self, state: AgreementState) -> None:
        self.of(state).disputed = False

    def tell(self) -> str:
        return _(
            "The referee rules clause {clause} of {agreement} {verdict}: “{because}”",
            clause=self.clause,
            agreement=self.agreement,
            verdict=_(WORDS[self.verdict]),
            because=self.because,
        )


class Rule(OnPromises):
    VERB = "rule"
    ENGLISH = ("rule {name} [clause {clause}] {verdict} [by {debtor}] [to {beneficiary}] because {because}",)
    FRENCH = french_with_reason(
        "juge|juger|tranche|trancher ((la) clause {clause} de|d'|du) {name} [clause {clause}] {verdict} "
        "[par {debtor}] [envers {beneficiary}]"
    )
    ASKED_AS = (
        "rule on clause {clause} of {name} (:) {verdict} [by {debtor}] [to {beneficiary}] because {because}",
        "statue|statuer sur la clause {clause} de|d'|du|des {name} (:) {verdict} [par "
        "{debtor}] [envers {beneficiary}] (parce) car|que {because}",
    )
    HELP = N_("Decide a promise, disputed or not. Name its debtor if the clause binds several.")
    EXAMPLE = 'referee: rule Concord clause 2 kept because "the post came before the deadline"'
    GIVEN_BY = "referee"
    verdict: Annotated[Ruling, _RULINGS]
    debtor: Annotated[str | None, PLAYER] = None
    beneficiary: Annotated[str | None, PLAYER] = None
    because: Text

    def decide(self, state: AgreementState, act: Act) -> None:
        agreement, promises = self.promises(state, act.actor)
        for promise in self._meant(promises):
            act.emit(
                RulingGiven(
                    agreement=agreement.name,
                    promise=promise.number,
                    clause=promise.clause,
                    verdict=self.verdict,
                    because=self.because,
                )
            )
            if self.verdict == "broken":
                break_promises(state, act, [(agreement, promise)], "ruling", state.turn)
            else:
                judge(state, act, (agreement, promise), self.verdict, "ruling")

    def _meant(self, promises: list[Promise]) -> list[Promise]:
        named = [
            promise
            for promise in promises
            if self.debtor in (None, promise.debtor) and self.beneficiary in (None, promise.beneficiary)
        ]
        if not named:
            raise Refusal(_("There is no such promise in {agreement}.", agreement=self.name))
        disputed = [promise for promise in named if promise.disputed]
        broken = [promise for promise in named if promise.status == "broken"]
        meant = self.of_one_clause(disputed or broken or named)
        debtors = sorted({promise.debtor for promise in meant})
        if self.verdict == "broken" and len(debtors) > 1:
            raise Refusal(
                _("That clause binds {debtors}: say which with “broken by NAME”.", debtors=listing(debtors))
            )
        return meant

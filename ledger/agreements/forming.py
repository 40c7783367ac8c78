"""Proposing, signing, declining, withdrawing and denouncing (N27), in public or under seal (N34)."""

from collections.abc import Callable, Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ledger import limits
from ledger.agreements import clause_forms
from ledger.agreements.book import BOUND_IN_SECRET, KIND_WORDS, SECRET, AgreementState, SecretAgreement
from ledger.agreements.options import on_agreement, own_agreements, proposal_decision
from ledger.agreements.signing import bind, duties_of, last_turn_of
from ledger.agreements.terms import WORDS, Agreement, AnyClause, Kind, Terms
from ledger.core.act import Act, Ahead
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.patterns import Matches, Reader
from ledger.language.slots import PLAYER, Choice, Listed, Name, NewName, Turns
from ledger.names import fold
from ledger.options.offers import Answer, Offer
from ledger.options.seat import Seat


class _AgreementName(Name):
    def match(self, reader: Reader, position: int) -> Matches:
        """Also as a sentence names it: le traité « Concorde »."""
        for name in range(position + 1, min(position + 3, len(reader.tokens))):
            if reader.tokens[name].quoted and KIND_WORDS.fullmatch(fold(reader.span(position, name)) + " "):
                yield from super().match(reader, name)
        yield from super().match(reader, position)


AgreementName = Annotated[str, _AgreementName("agreement", N_("AGREEMENT"), any_words=True)]

_KINDS = Choice(
    {
        "treaty": ("treaty", "traité"),
        "alliance": ("alliance", "alliance"),
        "contract": ("contract", "contrat"),
    }
)
_SECRET = Choice({True: ("secret", "en secret|secret|secrète|secrètement")})


class AgreementProposed(Event):
    TYPE = "agreement.proposed"
    terms: Terms
    secret: bool

    def apply(self, state: AgreementState) -> None:
        agreement = Agreement(self.terms, state.entry, signed_by=self.terms.parties[:1])
        if self.secret:
            state.agreements.secret[state.entry] = SecretAgreement(agreement, [state.entry])
        else:
            if dropped := state.agreements.get(agreement.name):
                agreement.earlier = dropped.versions()
            state.agreements.add(agreement)

    def shared_with(self, state: AgreementState) -> list[str]:
        return self.terms.parties

    def tell(self) -> str:
        terms = self.terms
        return _(
            "{proposer} proposes {name} to {others} ({kind}, {term}): {clauses}.",
            proposer=terms.parties[0],
            name=terms.name,
            others=listing(terms.parties[1:]),
            kind=_(WORDS[terms.kind]),
            term=terms.term_text(),
            clauses=terms.clauses_text(),
        )


class _Step(Event):
    agreement: str
    party: str
    secret: int | None = None  # the entry that proposed it, if it is secret

    def apply(self, state: AgreementState) -> None:
        if self.secret is None:
            self.change(state.agreements[self.agreement], state)
        else:
            state.agreements.secret[self.secret].entries.append(state.entry)
            self.change(state.agreements.secret[self.secret].agreement, state)

    def shared_with(self, state: AgreementState) -> list[str]:
        known = state.agreements.secret.get(self.secret or 0)
        return known.agreement.terms.parties if known else []

    def change(self, agreement: Agreement, state: AgreementState) -> None:
        raise NotImplementedError


class SignatureGiven(_Step):
    TYPE = "signature.given"

    def change(self, agreement: Agreement, state: AgreementState) -> None:
        agreement.signed_by.append(self.party)

    def tell(self) -> str:
        return _("{party} signs {agreement}.", party=self.party, agreement=self.agreement)


class SecretBound(_Step):
    TYPE = BOUND_IN_SECRET
    last_turn: int | None = None

    def change(self, agreement: Agreement, state: AgreementState) -> None:
        agreement.status, agreement.signed_turn, agreement.last_turn = "active", state.turn, self.last_turn

    def tell(self) -> str:
        return _("{agreement} now binds its parties, in secret.", agreement=self.agreement)


class ProposalDropped(_Step):
    TYPE = "proposal.dropped"
    how: Literal["declined", "withdrawn"]

    def change(self, agreement: Agreement, state: AgreementState) -> None:
        agreement.status, agreement.dropped_by = self.how, self.party

    def tell(self) -> str:
        if self.how == "declined":
            return _("{party} declines {agreement}.", party=self.party, agreement=self.agreement)
        return _("{party} withdraws {agreement}.", party=self.party, agreement=self.agreement)


class AgreementDenounced(_Step):
    TYPE = "agreement.denounced"
    last_turn: int

    def change(self, agreement: Agreement, state: AgreementState) -> None:
        agreement.last_turn = self.last_turn

    def tell(self) -> str:
        return _(
            "{party} denounces {agreement}, which will end with turn {turn}.",
            party=self.party,
            agreement=self.agreement,
            turn=self.last_turn,
        )


class _SecretStep(Order):
    """For the audit: any order on a secret agreement, as the public sees it."""

    SEALED_AS = SECRET

    def decide(self, state: AgreementState, act: Act) -> None:
        act.seal(SECRET, with_order=True)


class Propose(Order):
    """A game subclasses this, to give `clauses` a slot that reads its own."""

    VERB = "propose"
    ENGLISH = ("propose (a|an|the) [{secret}] {kind} {name} with|to {others} [for {turns}] : {clauses}",)
    FRENCH = (
        "propose|proposer [{secret}] (un|une|le|la|l') {kind} ({secret}) {name} avec|à|au|aux {others} "
        "[pour|pendant|durant {turns}] : {clauses}",
    )
    WORDS = (
        "proposal, lease, lend, loan, borrow, front {money}, advance {money}, "
        "~offer, ~suggest, sue peace, offer peace",
        "proposition, louer, mettre disposition, ~offrir, ~offre, ~soumettre, ~suggérer, demander paix, "
        "tendre offre, tendre main, présenter offre, faire offre, adresser offre, envoyer offre, "
        "~projet {agreement}, prêter, prêt, emprunter, avancer {money}",
    )
    HELP = N_("Propose an agreement, which binds once every party has signed.")
    RULE = "N27"
    SEALED_AS, SEALED_ALONE = SECRET, True
    SPELT_OUT: ClassVar = {
        "secret": (N_("Public: everyone will see it."), N_("Secret: only its parties will see it.")),
        "turns": (N_("It has no term."), N_("It lasts {value}.")),
    }
    secret: Annotated[bool, _SECRET] = False
    kind: Annotated[Kind, _KINDS]
    name: Annotated[str, NewName(N_("NAME"))]
    others: Annotated[list[str], Field(min_length=1), Listed(PLAYER, N_("PLAYERS"))]
    turns: Annotated[int | None, Field(ge=1, le=limits.TERM_TURNS), Turns(1, limits.TERM_TURNS)] = None
    clauses: list[AnyClause]

    def decide(self, state: AgreementState, act: Act) -> None:
        parties = [act.actor, *self.others]
        if len(set(parties)) < len(parties):
            raise Refusal(_("Nobody contracts with themselves, and no party is named twice."))
        terms = Terms(name=self.name, kind=self.kind, parties=parties, turns=self.turns, clauses=self.clauses)
        if self.secret and not all(clause.MAY_BE_SECRET for clause in self.clauses):
            raise Refusal(_("A secret agreement holds only peace, defence and oaths."), "N34")
        duties_of(state, terms)
        if state.agreements.is_taken(self.name):
            raise Refusal(_("The name “{name}” is already taken.", name=self.name))
        proposed = AgreementProposed(terms=terms, secret=self.secret)
        if self.secret:
            act.seal(SECRET, proposed, with_order=True)
        else:
            act.emit(proposed)

    @classmethod
    def stand_in(cls, state: AgreementState, ahead: Ahead) -> Order:
        return _SecretStep()

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        return clause_forms.proposal(cls, seat)


def secret_of(
    state: AgreementState, party: str, name: str, fits: Callable[[Agreement], bool]
) -> Agreement | None:
    """The newest secret agreement of that name to which the player is a party, and that fits."""
    for agreement in reversed(state.agreements.secret_agreements()):
        if party in agreement.terms.parties and fold(agreement.name) == fold(name) and fits(agreement):
            return agreement
    return None


def check_party(agreement: Agreement, player: str) -> None:
    if player not in agreement.terms.parties:
        raise Refusal(_("{name} is not a party to {agreement}.", name=player, agreement=agreement.name))


class _OnAgreement(Order):
    """An order on a public agreement if one fits, and else on a secret one of the actor's."""

    RULE = "N27"
    SEALED_AS, SEALED_ALONE = SECRET, True
    name: AgreementName

    def objection(self, agreement: Agreement, actor: str) -> str | None:
        raise NotImplementedError

    def steps(
        self, state: AgreementState, agreement: Agreement, actor: str, secret: int | None
    ) -> list[Event]:
        raise NotImplementedError

    @classmethod
    def fits(cls, agreement: Agreement, actor: str) -> bool:
        return not cls(name=agreement.name).objection(agreement, actor)

    def refers_to(self, state: AgreementState, actor: str) -> object:
        # A name is free again once its proposal is withdrawn, and may come back with other terms.
        meant = (state.agreements.get(self.name), self.secret_meant(state, actor))
        return [agreement.terms.fields() for agreement in meant if agreement]

    def secret_meant(self, state: AgreementState, actor: str) -> Agreement | None:
        return secret_of(state, actor, self.name, lambda agreement: not self.objection(agreement, actor))

    def decide(self, state: AgreementState, act: Act) -> None:
        actor, book = act.actor, state.agreements
        public = book.get(self.name)
        if public and actor in public.terms.parties and not self.objection(public, actor):
            act.emit(*self.steps(state, public, actor, None))
            if public.status == "proposed" and not public.unsigned:
                bind(state, act, public)
        elif secret := self.secret_meant(state, actor):
            act.seal(SECRET, *self.steps(state, secret, actor, secret.proposed_in), with_order=True)
        else:
            agreement = public or secret_of(state, actor, self.name, bool) or book[self.name]
            check_party(agreement, actor)
            raise Refusal(self.objection(agreement, actor) or "")


def _not_proposed(agreement: Agreement) -> str | None:
    if agreement.status == "proposed":
        return None
    return _("{agreement} is no longer waiting for signatures.", agreement=agreement.name)


class Sign(_OnAgreement):
    VERB = "sign"
    ENGLISH = ("sign|accept {name}",)
    FRENCH = ("signe|signer|accepte|accepter|ratifie {name}",)
    WORDS = (
        "ratify, ~agree, approve, signature, countersign, ~take deal, ~take offer, ~seal, ~deal, ~say yes, "
        "~join {agreement}, ~yes {agreement}",
        "signature, approuver, valider, parapher, contresigner, ratification, acceptation, apposer sceau, "
        "apposer nom, apposer paraphe, mettre sceau, affaire conclue, accord conclu, banco, entériner, "
        "souscrire, accéder, avaliser, ~voter, ~marche pour, ~va pour, ~accord pour, ~ok pour, "
        "apposer signature, marché conclu, donner accord, dire oui, ~sceller, ~conclure, ~adhérer, "
        "~consentir, ~est oui, ~sera oui, ~est accord, ~suis accord, ~sommes accord, ~toper, "
        "apposer griffe, apposer cachet, apposer marque, mettre signature, donner aval, donner assentiment, "
        "donner feu vert, agréer, ~rejoindre {agreement}, ~entrer {agreement}, ~adopter {agreement}, "
        "~prendre {agreement}, ~oui {agreement}, mettre nom, affaire faite, ~inscrire nom, tracer nom, "
        "écrire nom",
    )
    IMPLIED = ("name",)
    HELP = N_("Sign a proposed agreement. What it hands over moves at the last signature.")
    EXAMPLE = "Brume: sign Concord"
    MAY_COME_AGAIN = True

    def objection(self, agreement: Agreement, actor: str) -> str | None:
        if agreement.status == "proposed" and actor in agreement.signed_by:
            return _("{name} has already signed {agreement}.", name=actor, agreement=agreement.name)
        return _not_proposed(agreement)

    def steps(
        self, state: AgreementState, agreement: Agreement, actor: str, secret: int | None
    ) -> list[Event]:
        steps: list[Event] = [SignatureGiven(agreement=agreement.name, party=actor, secret=secret)]
        if secret and agreement.unsigned == [actor]:
            last_turn = last_turn_of(agreement.terms, state.turn)
            steps.append(
                SecretBound(agreement=agreement.name, party=actor, secret=secret, last_turn=last_turn)
            )
        return steps

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        for agreement in own_agreements(seat):
            if cls.fits(agreement, seat.actor):
                sign, others = cls(name=agreement.name), set(agreement.unsigned) - {seat.actor}
                obstacle = seat.refusal(sign)
                why_not = [_("It can't be signed now. {reason}", reason=obstacle)] if obstacle else []
                decision = proposal_decision(seat, agreement, *why_not)
                waits = _("Still to sign after you: {names}.", names=listing(sorted(others)))
                if not obstacle:
                    yield Answer(sign, _("Sign"), waits if others else _("It binds at once."), about=decision)
                decline = Decline(name=agreement.name)
                yield Answer(decline, _("Decline"), _("The proposal falls, with no blame."), about=decision)


class Decline(_OnAgreement):
    VERB = "decline"
    ENGLISH = ("decline|refuse {name}",)
    FRENCH = ("refuse|refuser|décline|décliner|rejette {name}",)
    WORDS = (
        "reject, turn down, rejection, no deal, no thanks, ~say no, ~answer is no, ~no {agreement}",
        "refus, rejet, rejeter, repousser, non merci, sans façon, dire non, ~répondre non, ~est non, "
        "~sera non, ~déchirer, donner pas suite, ~brûler, ~écarter, opposer refus, sera sans nous, "
        "sera sans moi, fin non-recevoir, répondre négative, opposer veto, pas intéressé, "
        "~jeter {agreement}, ~non {agreement}, réponse est négative, réponse négative, "
        "aura pas {agreement}, réponse est non, réponse sera non",
    )
    IMPLIED = ("name",)
    HELP = N_("Turn a proposal down, for all its parties.")
    EXAMPLE = "Brume: decline Concord"
    MAY_COME_AGAIN = True

    def objection(self, agreement: Agreement, actor: str) -> str | None:
        return _not_proposed(agreement)

    def steps(
        self, state: AgreementState, agreement: Agreement, actor: str, secret: int | None
    ) -> list[Event]:
        how: Literal["declined", "withdrawn"] = (
            "withdrawn" if actor == agreement.terms.parties[0] else "declined"
        )
        return [ProposalDropped(agreement=agreement.name, party=actor, secret=secret, how=how)]

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        """Until the player has signed, it is offered beside the signature."""

        def has_signed(agreement: Agreement) -> bool:
            return agreement.status == "proposed" and seat.actor in agreement.signed_by[1:]

        return on_agreement(cls, seat, _("Take back a signature"), has_signed)


class Withdraw(Decline):
    VERB = "withdraw proposal"
    ENGLISH = ("withdraw (proposal) {name}",)
    FRENCH = ("retire|retirer ((la|sa|ma) proposition) {name}",)
    WORDS = (
        "retract, take back, take offer table, cancel offer, cancel proposal",
        "annuler offre, annuler proposition",
    )
    IMPLIED = ("name",)
    HELP = N_("Take back your own proposal before the last signature.")
    EXAMPLE = "Avalon: withdraw Concord"

    def objection(self, agreement: Agreement, actor: str) -> str | None:
        if actor != agreement.terms.parties[0]:
            return _(
                "Only {name}, who proposed it, withdraws it. Others decline.", name=agreement.terms.parties[0]
            )
        return _not_proposed(agreement)

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        return on_agreement(cls, seat, _("Withdraw a proposal"), lambda each: cls.fits(each, seat.actor))


class Denounce(_OnAgreement):
    VERB = "denounce"
    ENGLISH = ("denounce {name}",)
    FRENCH = ("dénonce|dénoncer {name}",)
    WORDS = ("terminate, ~end", "dénonciation, résilier, mettre fin, mettre terme")
    IMPLIED = ("name",)
    HELP = N_("End an agreement that has no term, without blame, when the next turn ends.")
    EXAMPLE = "Avalon: denounce Concord"

    def objection(self, agreement: Agreement, actor: str) -> str | None:
        if agreement.status != "active":
            return _("{agreement} is not in force.", agreement=agreement.name)
        if agreement.last_turn is not None:
            return _(
                "{agreement} already ends with turn {turn}.",
                agreement=agreement.name,
                turn=agreement.last_turn,
            )
        return None

    def steps(
        self, state: AgreementState, agreement: Agreement, actor: str, secret: int | None
    ) -> list[Event]:
        return [
            AgreementDenounced(agreement=agreement.name, party=actor, secret=secret, last_turn=state.turn + 1)
        ]

    @classmethod
    def options(cls, seat: Seat[AgreementState]) -> Iterator[Offer]:
        return on_agreement(cls, seat, _("Denounce an agreement"), lambda each: cls.fits(each, seat.actor))

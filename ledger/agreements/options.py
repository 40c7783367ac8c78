"""What a party is offered on the agreements that there are."""

from collections.abc import Callable, Iterator
from typing import Any

from ledger.agreements.book import AgreementState
from ledger.agreements.terms import WORDS, Agreement, Promise
from ledger.core.model import Order
from ledger.i18n import _, listing
from ledger.options.offers import Chosen, Decision, Field, Form, Option, Pick
from ledger.options.seat import Seat


def own_agreements(seat: Seat[AgreementState]) -> list[Agreement]:
    """The player's agreements that are unsettled, in arrears, or secret with no public namesake."""
    book = seat.state.agreements
    book.unshelve_arrears(seat.actor)
    by_name = {
        agreement.name: agreement
        for agreement in (*book.secret_agreements(), *book.live())
        if seat.actor in agreement.terms.parties and agreement.status not in ("declined", "withdrawn")
    }
    return list(by_name.values())


def proposal_decision(seat: Seat[AgreementState], agreement: Agreement, *more: str) -> Decision:
    terms = agreement.terms
    heading = _(
        "{kind} between {parties}, {term}.",
        kind=_(WORDS[terms.kind]).capitalize(),
        parties=listing(terms.parties),
        term=terms.term_text(),
    )
    facts = [
        heading,
        *(
            _("Clause {number}: {clause}.", number=n, clause=clause)
            for n, clause in enumerate(terms.clauses, 1)
        ),
        *([_("Only its parties know of it.")] if seat.state.agreements.is_secret(agreement) else []),
        *more,
    ]
    return Decision(
        _("{proposer} proposes {name}", proposer=terms.parties[0], name=terms.name), facts, may_roll=False
    )


def on_agreement(
    order: type[Order], seat: Seat[AgreementState], label: str, fits: Callable[[Agreement], bool]
) -> Iterator[Form]:
    if not seat.wants_menu:
        return
    options = [
        Option(agreement.name, agreement.name, agreement.terms.summary())
        for agreement in own_agreements(seat)
        if fits(agreement)
    ]
    if options:
        fields = {"name": Pick(_("Which agreement?"), options)}
        yield Form(order, label, fields, hint=_(order.HELP), group=_("Agreements"))


def on_clause(
    order: type[Order], seat: Seat[AgreementState], label: str, fits: Callable[[Promise], bool], **more: Field
) -> Iterator[Form]:
    options = {
        (agreement.name, promise.clause): Option(
            {"name": agreement.name, "clause": promise.clause},
            _("{agreement}, clause {number}", agreement=agreement.name, number=promise.clause),
            f"{agreement.clause_of(promise)} ({_(WORDS[promise.status])})",
        )
        for agreement in own_agreements(seat)
        for promise in agreement.promises
        if fits(promise)
    }

    def make(chosen: Chosen) -> Any:
        return order(**chosen["clause"], **{name: chosen[name] for name in more})

    if options:
        fields = {"clause": Pick(_("Which clause?"), list(options.values())), **more}
        yield Form(order, label, fields, hint=_(order.HELP), group=_("Agreements"), make=make)

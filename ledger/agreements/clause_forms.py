"""The form in which an agreement is built, clause by clause."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from ledger import limits
from ledger.agreements.book import AgreementState
from ledger.agreements.signing import duties_of
from ledger.agreements.terms import WORDS, Clause, Terms, players
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.language.patterns import slot_of
from ledger.language.slots import Listed, OneOf
from ledger.names import check_name
from ledger.options.offers import Chosen, Field, Form, Option, Parts, Pick, Quantity, Step, Words
from ledger.options.seat import Seat


def proposal(order: type[Order], seat: Seat[AgreementState]) -> Iterator[Form]:
    others = [player for player in seat.state.players() if player != seat.actor]
    slot = slot_of(order, "clauses")
    assert isinstance(slot, Listed) and isinstance(slot.item, OneOf)
    kinds = [kind for kind in slot.item.phrases if issubclass(kind, Clause)]

    def clauses(chosen: Chosen) -> Parts:
        parties = [seat.actor, *chosen["others"]]

        def forms(parts: list[Any]) -> list[Form]:
            return [
                _checked(form, seat, chosen, parts)
                for kind in kinds
                if kind.MAY_BE_SECRET or not chosen.get("secret")
                if not any(type(part) is kind for part in parts) or kind.model_fields
                for form in seat.rules.clause_forms(kind, seat, parties)
            ]

        return Parts(_("Clauses"), forms)

    secrecy = [
        Option(False, _("Everyone")),
        Option(True, _("Secret"), _("Only peace, defence and oaths. It is judged once it is disclosed.")),
    ]
    kind_words = [Option(kind, _(WORDS[kind]).capitalize()) for kind in ("treaty", "alliance", "contract")]
    fields: dict[str, Field | Step] = {
        "others": Pick(_("With whom?"), players(others), others if len(others) == 1 else None, many=True),
        "kind": Pick(_("Kind of agreement"), kind_words, "treaty"),
        "name": Words(_("Its name"), _free_name(seat.state), read=check_name),
        "turns": Quantity(
            _("Term, in turns"), 1, limits.TERM_TURNS, hint=_("Leave it empty for no term."), optional=True
        ),
        "secret": Pick(_("Who will know of it?"), secrecy, False),
        "clauses": clauses,
    }
    if others:
        label = _("Propose an agreement")
        yield Form(order, label, fields, hint=_(order.HELP), group=_("Agreements"), check=seat.refusal)


def _checked(form: Form, seat: Seat[AgreementState], chosen: Chosen, earlier: list[Any]) -> Form:
    def check(clause: Clause) -> str | None:
        parties, clauses = [seat.actor, *chosen["others"]], [*earlier, clause]
        terms = Terms(
            name="", kind=chosen["kind"], parties=parties, turns=chosen.get("turns"), clauses=clauses
        )
        try:
            duties_of(seat.state, terms)
        except Refusal as refusal:
            return str(refusal)
        return form.check(clause) if form.check else None

    return replace(form, check=check)


def _free_name(state: AgreementState) -> str:
    secret = {agreement.name for agreement in state.agreements.secret_agreements()}
    names = (_("Pact {number}", number=number) for number in count(1))
    return next(name for name in names if name not in secret and not state.agreements.is_taken(name))

"""Which functions offer the nation game's own orders, in the order in which a player wants them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ledger.core.model import Order
from ledger.options.offers import Offer
from ledger.options.seat import Seat
from ledger.rules.nations.options import army, attacks, engaged, land, money, plans, unanswered, withdrawing
from ledger.rules.nations.state import World


class _Section(NamedTuple):
    verbs: tuple[str, ...]  # it is offered once, under the first
    sources: tuple[Callable[[Seat[World]], Iterable[Offer]], ...]


_SECTIONS = (
    _Section(
        ("garrison", "recruit", "rebuy", "move", "muster", "disband"),
        (army.recruits, army.rebuys, army.garrisons, army.moves, army.musters, army.disbandings),
    ),
    _Section(
        ("attack", "cancel attack", "declare war"),
        (attacks.attacks, attacks.attacks_to_come, attacks.declarations_of_war),
    ),
    _Section(("join", "defend", "abandon", "call", "refuse call"), (unanswered.answers,)),
    _Section(("strike", "lose", "retreat"), (engaged.commands,)),
    _Section(
        ("plan", "always defend", "always abandon", "cancel standing answer"),
        (plans.standing_answers, plans.answers_to_withdraw, plans.plans),
    ),
    _Section(
        ("do", "redevelop", "govern", "police", "move capital"),
        (land.actions, land.improvements, land.capitals),
    ),
    _Section(("pay", "autopay"), (money.payments, money.standing_orders)),
    _Section(("recall", "revoke"), (withdrawing.recalls, withdrawing.revocations)),
    _Section(("pass", "resign"), (withdrawing.passing, withdrawing.resigning)),
)
_ABOUT_DECISIONS = (attacks.attacks_to_come, unanswered.answers, engaged.commands, money.payments)


def options(order: type[Order], seat: Seat[World]) -> Iterable[Offer] | None:
    for verbs, sources in _SECTIONS:
        if order.VERB in verbs:
            wanted = (each for each in sources if seat.wants_menu or each in _ABOUT_DECISIONS)
            return [offer for source in wanted for offer in source(seat)] if verbs[0] == order.VERB else []
    return order.options(seat)

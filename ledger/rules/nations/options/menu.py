"""Which function offers each of the nation game's own orders."""

from collections.abc import Callable, Iterable

from ledger.options.offers import Offer
from ledger.options.seat import Seat
from ledger.rules.nations.options import army, attacks, engaged, land, money, plans, unanswered, withdrawing
from ledger.rules.nations.state import World


def _beside_another(_seat: Seat[World]) -> list[Offer]:
    """The answers to one question come from one function, which puts the likeliest first."""
    return []


BY_VERB: dict[str, Callable[[Seat[World]], Iterable[Offer]]] = {
    "attack": attacks.attacks,
    "cancel attack": attacks.attacks_to_come,
    "declare war": attacks.declarations_of_war,
    "defend": unanswered.answers,
    **dict.fromkeys(("abandon", "call", "join"), _beside_another),
    "strike": engaged.commands,
    **dict.fromkeys(("lose", "retreat"), _beside_another),
    "plan": plans.plans,
    "always defend": plans.standing_answers,
    "always abandon": _beside_another,
    "recruit": army.recruits,
    "rebuy": army.rebuys,
    "garrison": army.garrisons,
    "muster": army.musters,
    "move": army.moves,
    "disband": army.disbandings,
    "do": land.actions,
    "redevelop": land.improvements,
    **dict.fromkeys(("govern", "police"), _beside_another),
    "move capital": land.capitals,
    "pay": money.payments,
    "autopay": money.standing_orders,
    "recall": withdrawing.recalls,
    "revoke": withdrawing.revocations,
    "pass": withdrawing.passing,
    "resign": withdrawing.resigning,
}

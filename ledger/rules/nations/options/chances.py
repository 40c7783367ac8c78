"""A battle's odds, in the few words that fit on a button."""

from functools import lru_cache

from ledger.core.packing import pack, unpack
from ledger.errors import Refusal
from ledger.i18n import _, percent
from ledger.rules.nations.battle.defence import Defend
from ledger.rules.nations.battle.state import Battle, Role
from ledger.rules.nations.odds import odds
from ledger.rules.nations.odds.battles import position_of
from ledger.rules.nations.odds.position import Odds
from ledger.rules.nations.state import World

_BUDGET = 300_000  # a page asks for several at once; `campaign odds` may take its time


def chance_of(state: World, battle: Battle, role: Role, asker: str, answer: Defend | None = None) -> str:
    """The chance that the attacker takes the cell, or that the defender keeps it, stalemates included."""
    position = position_of(state, battle, asker=asker, answer=answer)
    if not (found := _odds(pack((position, state.types, state.house_rules)))):
        return _("{number}%", number="?")
    share = found.attacker if role == "attacker" else found.defender + found.stalemate
    return percent(share) if found.exact else _("about {number}%", number=round(100 * share))


@lru_cache(500)
def _odds(question: bytes) -> Odds | None:
    """Others' orders leave a battle as it is, so each page would ask the same again."""
    position, types, house_rules = unpack(question)
    try:
        return odds(position, types, house_rules, _BUDGET)
    except Refusal:  # a fight too long to estimate must still be answered
        return None

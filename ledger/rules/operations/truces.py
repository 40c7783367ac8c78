"""Truces and oaths between sides. The agreements themselves are shared with the other games."""

from typing import Annotated

from pydantic import Field

from ledger.agreements import forming
from ledger.agreements.terms import AnyClause, Oath, Peace
from ledger.agreements.verdicts import breach
from ledger.core.act import Act
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.language.slots import Listed, OneOf
from ledger.names import fold
from ledger.rules.operations.state import Theatre


class Propose(forming.Propose):
    EXAMPLE = 'Garde: propose treaty Respite with Horde for 2 days: truce; Garde swears to Horde "no fires"'
    clauses: Annotated[
        list[AnyClause],
        Field(min_length=1),
        Listed(OneOf(N_("CLAUSE"), Peace, Oath), N_("CLAUSE; CLAUSE"), semicolons=True),
    ]


class WithdrawProposal(forming.Withdraw):
    def decide(self, state: Theatre, act: Act) -> None:  # type: ignore[override]
        # A troop's withdrawal that lacks a word reads as this order, and must not be told of agreements.
        words = f"{fold(self.name)} "
        names_troop = any(
            words.startswith((f"{fold(name)} ", f"{fold(name)},")) for _side, name in state.seen
        )
        is_secret = forming.secret_of(state, act.actor, self.name, bool)
        if (names_troop or state.encounters) and not (state.agreements.get(self.name) or is_secret):
            raise Refusal(_("Say where to: write “withdraw TROOP to CELL”."), "O20")
        super().decide(state, act)


def at_peace(state: Theatre, side: str, other: str) -> bool:
    return bool(state.agreements.open_promises(Peace.PROMISE, side, other))


def secretly_at_peace(state: Theatre, side: str, other: str) -> bool:
    return any(
        secret.binds_in(state.turn)
        and secret.agreement.terms.has(Peace.PROMISE)
        and {side, other} <= set(secret.agreement.terms.parties)
        for secret in state.agreements.secret.values()
    )


def check_truce(state: Theatre, act: Act, side: str, target: str) -> None:
    """Refuse an attack that breaks a truce, unless it ends in "anyway". It is judged once it is known."""
    if not act.anyway:
        breach(state, act, state.agreements.open_promises(Peace.PROMISE, side, target), "attacked")

"""What becomes of a player's agreements when they leave the game (N46)."""

from typing import Literal

from ledger.agreements.book import AgreementState
from ledger.agreements.forming import ProposalDropped
from ledger.agreements.standing import update_standing
from ledger.agreements.terms import Agreement
from ledger.agreements.verdicts import AgreementEnded, judge
from ledger.core.act import Act


def release(state: AgreementState, act: Act, player: str) -> None:
    """Free a player from their public agreements. For secret ones, see `Book.witness_departure`."""
    for agreement in state.agreements.live():
        parties = agreement.terms.parties
        if player in parties and agreement.status == "proposed":
            how: Literal["declined", "withdrawn"] = "withdrawn" if player == parties[0] else "declined"
            act.emit(ProposalDropped(agreement=agreement.name, party=player, how=how))
        elif player in parties:
            release_from(state, act, agreement, player, state.turn)


def release_from(state: AgreementState, act: Act, agreement: Agreement, player: str, turn: int) -> None:
    """The agreement goes on between the other parties, as long as they owe each other something."""
    goes_on = False
    for promise in agreement.promises:
        if player not in (promise.debtor, promise.beneficiary):
            clause = agreement.clause_of(promise)
            goes_on |= promise.status == "open" or clause.owed(agreement, promise, turn + 1) > 0
            continue
        if promise.status == "open":
            judge(state, act, (agreement, promise), "void", "left")
        agreement.clause_of(promise).release(state, act, agreement, promise)
    if agreement.status == "active" and not goes_on:
        act.emit(AgreementEnded(agreement=agreement.name, last_turn=turn, by_breach=False, left=player))
        update_standing(state, act, agreement)

"""A side's agreement that an accident hit an unrevealed token (C9), which the site asks for."""

from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.rules.civil_war.notation import TokenNumber
from ledger.rules.civil_war.state import Tabletop, Token


class LossesAllowed(Event):
    TYPE = "losses.allowed"
    side: str
    token: int

    def apply(self, state: Tabletop) -> None:
        state.allowed_losses.append((self.side, self.token))

    def tell(self) -> str:
        return _(
            "{side} agrees that token {token} takes losses this round.", side=self.side, token=self.token
        )


class AllowLosses(Order):
    VERB = "allow losses"
    ENGLISH = ("allow|accept (the) losses on {token}",)
    FRENCH = ("admet|admets|admettre|accepte|accepter [les] (des) pertes sur {token}",)
    HELP = N_(
        "Agree that a blast or a collapse hit an unrevealed token, so that the other side may enter it."
    )
    EXAMPLE = "Rebels: allow losses on 3"
    RULE = "C9"
    token: TokenNumber

    def decide(self, state: Tabletop, act: Act) -> None:
        state.check_begun()
        state.hidden_token(self.token)
        if (act.actor, self.token) in state.allowed_losses:
            raise Refusal(_("{side} has already agreed to that.", side=act.actor))
        act.emit(LossesAllowed(side=act.actor, token=self.token))


def is_allowed(state: Tabletop, actor: str, token: Token) -> bool:
    return (state.opponent(actor), token.number) in state.allowed_losses


def check_allowed(state: Tabletop, actor: str, token: Token) -> None:
    if not is_allowed(state, actor, token):
        message = _(
            "Token {token} is unrevealed. Losses on it need a shot at it first, "
            "or that {other} agrees, with “allow losses on {token}”.",
            token=token.number,
            other=state.opponent(actor),
        )
        raise Refusal(message, "C9")

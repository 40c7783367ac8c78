"""The score, point by point (C13)."""

from collections.abc import Iterator

from ledger.core.act import Act
from ledger.core.model import Event, always_stored
from ledger.i18n import N_, _
from ledger.rules.civil_war.notation import CIVILIANS, content_text
from ledger.rules.civil_war.revealing import unseal
from ledger.rules.civil_war.state import CIVILIAN_MODELS, Award, Tabletop

REASONS = {
    "rescued": N_("civilians of token {about} rescued"),
    "alive": N_("civilians of token {about} still alive"),
    "all revealed": N_("every token revealed"),
    "wiped out": N_("civilians of token {about} wiped out"),
    "unrevealed": N_("token {about} unrevealed"),
    "first blood": N_("first blood ({about})"),
    "last blood": N_("last blood ({about})"),
    "adjusted": N_("the referee's adjustment ({about})"),
}


def reason_text(reason: str, about: int | str | None) -> str:
    return _(REASONS[reason], about=about)


class TokenDisclosed(Event):
    """A token that stayed hidden to the end."""

    TYPE = "token.disclosed"
    token: int
    content: str
    models: int = always_stored(10)  # of civilians, if it held any

    def apply(self, state: Tabletop) -> None:
        state.tokens[self.token].show(self.content, self.models)

    def tell(self) -> str:
        return _(
            "Token {token} was never revealed: {content}.",
            token=self.token,
            content=content_text(self.content),
        )


class PointsScored(Event):
    TYPE = "points.scored"
    side: str
    points: int
    reason: str
    about: int | str | None = None

    def apply(self, state: Tabletop) -> None:
        state.final_score.append(Award(self.side, self.points, self.reason, self.about))

    def tell(self) -> str:
        reason = reason_text(self.reason, self.about)
        return _("{points} for {side}: {reason}.", points=f"{self.points:+}", side=self.side, reason=reason)


class GameDecided(Event):
    TYPE = "game.decided"
    DECISIVE = True
    totals: dict[str, int]
    winner: str | None = None

    def apply(self, state: Tabletop) -> None:
        state.winners = [self.winner] if self.winner else []

    def is_news_to(self, player: str) -> bool:
        return True

    def tell(self) -> str:
        low, high = sorted(self.totals.values())
        if self.winner is None:
            return _("The game is a draw, {points} all.", points=high)
        return _("Victory for {side}, by {high} to {low}.", side=self.winner, high=high, low=low)


def _blood(state: Tabletop, reason: str, unit: str) -> Award:
    side = state.attacker if state.units[unit].role == "defender" else state.defender
    return Award(side, state.points.blood, reason, unit)


def _secured(state: Tabletop) -> Iterator[Award]:
    """The points that further play can't take away."""
    for token in state.numbered_tokens():
        if token.rescued_by and token.civilians:
            yield Award(state.attacker, state.points.rescued, "rescued", token.number)
        elif token.content == CIVILIANS and not token.civilians:
            yield Award(state.defender, state.points.wiped_out, "wiped out", token.number)
    if state.tokens and all(token.revealed for token in state.tokens.values()):
        yield Award(state.attacker, state.points.all_revealed, "all revealed")
    if state.destroyed:
        yield _blood(state, "first blood", state.destroyed[0])
    yield from state.adjustments


def _won_at_the_end(state: Tabletop) -> Iterator[Award]:
    for token in state.numbered_tokens():
        if token.civilians and not token.rescued_by and not state.house_rules.rescued_only:
            yield Award(state.attacker, state.points.alive, "alive", token.number)
        if not token.revealed:
            yield Award(state.defender, state.points.unrevealed, "unrevealed", token.number)
    if state.destroyed:
        yield _blood(state, "last blood", state.destroyed[-1])


def score(state: Tabletop) -> list[Award]:
    """The final score, or while the game lasts the points that are secured."""
    return state.final_score if state.ended else list(_secured(state))


def total(awards: list[Award], side: str) -> int:
    return sum(award.points for award in awards if award.side == side)


def verdict(state: Tabletop) -> GameDecided:
    totals = {side: total(state.final_score, side) for side in state.players()}
    is_draw = totals[state.attacker] == totals[state.defender]
    return GameDecided(totals=totals, winner=None if is_draw else max(totals, key=totals.__getitem__))


def finish(state: Tabletop, act: Act) -> None:
    for token in state.hidden_tokens():
        act.emit(
            TokenDisclosed(token=token.number, content=unseal(state, act, token), models=CIVILIAN_MODELS)
        )
    awards = sorted(
        [*_secured(state), *_won_at_the_end(state)], key=lambda award: award.side != state.attacker
    )
    act.emit(*(PointsScored(**award._asdict()) for award in awards))
    act.emit(verdict(state))
    act.end_campaign()

"""Turns and rounds (C2), and what each side is waited for."""

from ledger.core import common_orders
from ledger.core.act import Act
from ledger.core.model import Event
from ledger.core.state import Awaited, TurnStarted
from ledger.i18n import N_, _, listing, ngettext
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.scoring import finish
from ledger.rules.civil_war.state import Tabletop


class TurnHandedOver(Event):
    TYPE = "turn.handed_over"
    side: str

    def apply(self, state: Tabletop) -> None:
        state.active, state.open_shot = "defender", None

    def tell(self) -> str:
        return _("It is the turn of {side}.", side=self.side)


class RoundStarted(TurnStarted):
    TYPE = "turn.started"
    side: str
    rounds: int

    def tell(self) -> str:
        return _("Round {turn} of {rounds} begins, with the turn of {side}.", **self.stored())


class EndTurn(PlayOrder):
    VERB = "end turn"
    ENGLISH = ("end (the) (my) turn",)
    FRENCH = ("fin du|de tour",)
    WORDS = (
        "finish turn, turn over, turn done, over to you",
        "terminer tour, finir tour, fin tour, tour terminé, tour fini, passer main, rendre main",
    )
    HELP = N_("Hand over to the other side. The defender's turn ends the round, and the last ends the game.")
    EXAMPLE = "Relief: end turn"
    RULE = "C2"

    def awaited_from(self, state: Tabletop) -> str:
        return state.sides[state.active or "attacker"].name

    def decide(self, state: Tabletop, act: Act) -> None:
        state.check_turn_of(act.actor)
        rounds = state.house_rules.rounds
        if state.active == "attacker":
            act.emit(TurnHandedOver(side=state.defender))
        elif state.turn < rounds:
            act.next_turn(RoundStarted(turn=state.turn + 1, side=state.attacker, rounds=rounds))
        else:
            finish(state, act)


class EndGame(PlayOrder, common_orders.EndCampaign):
    HELP = N_("End the game now: open every seal, and count the score.")
    RULE = "C13"
    WAITS_FOR_SPAWN = False

    def decide(self, state: Tabletop, act: Act) -> None:
        finish(state, act)


def awaited(state: Tabletop) -> list[Awaited]:
    if state.ended:
        return []
    answers = answers_awaited(state)
    return answers if state.active and state.unspawned() else [*answers, _next_step(state)]


def answers_awaited(state: Tabletop) -> list[Awaited]:
    answers = [
        Awaited(
            state.defender, _("spawn the unit {unit}, from token {token}", unit=unit.name, token=unit.token)
        )
        for unit in state.unspawned()
    ]
    if state.trappable:
        tokens = _(" or ").join(map(str, state.trappable))
        answers.append(Awaited(state.defender, _("spring the trap on token {token}, or pass", token=tokens)))
    if state.just_shifted:
        answers.append(
            Awaited(
                state.attacker, _("call the satellite on token {token}, or pass", token=state.just_shifted)
            )
        )
    return answers


def _next_step(state: Tabletop) -> Awaited:
    if state.active:
        what = _(
            "play round {turn} of {rounds}, then end the turn",
            turn=state.turn,
            rounds=state.house_rules.rounds,
        )
        return Awaited(state.sides[state.active].name, what)
    if missing := state.tokens_due - len(state.tokens):
        return Awaited(state.defender, ngettext("place {count} token", "place {count} tokens", missing))
    units = listing(unit.name for unit in state.army("attacker") if not unit.fielded)
    return Awaited(state.attacker, _("deploy {units}", units=units))

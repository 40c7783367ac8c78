"""Losses from the table (C9), civilians' saves (C10) and the Leadership penalty (C11)."""

from typing import Annotated

from pydantic import Field

from ledger.core.act import Act
from ledger.core.model import Event, always_stored
from ledger.errors import Refusal
from ledger.i18n import N_, _, ngettext
from ledger.language.slots import Count, Number
from ledger.rules.civil_war.consent import check_allowed
from ledger.rules.civil_war.notation import CIVILIANS, DECOY, Piece, SomeUnit, TokenNumber
from ledger.rules.civil_war.play_order import PlayOrder
from ledger.rules.civil_war.rescuing import civilians_at
from ledger.rules.civil_war.revealing import hiding_place, reveal
from ledger.rules.civil_war.shooting import refuse_firing_on_civilians
from ledger.rules.civil_war.state import Tabletop, Token, Unit

TOUGHNESS = 3
SAVE = 6
KILLS_PER_LEADERSHIP = 2
MOST_HITS = 500


class ModelsLost(Event):
    TYPE = "models.lost"
    unit: str
    lost: int
    left: int
    by: str | None = None
    trap: bool = always_stored(False)

    def apply(self, state: Tabletop) -> None:
        state.set_models(self.unit, self.left)
        if not self.trap:
            state.open_shot = None
        if state.active == "defender" and state.units[self.unit].role == "attacker" and not self.trap:
            state.defender_has_acted = True

    def tell(self) -> str:
        if not self.left:
            return ngettext(
                "The unit {unit} loses its last model, and is destroyed.",
                "The unit {unit} loses its last {count} models, and is destroyed.",
                self.lost,
                unit=self.unit,
            )
        return ngettext(
            "The unit {unit} loses {count} model ({left} left).",
            "The unit {unit} loses {count} models ({left} left).",
            self.lost,
            unit=self.unit,
            left=self.left,
        )


class CiviliansKilled(Event):
    TYPE = "civilians.killed"
    token: int
    lost: int
    left: int
    by: str | None = None
    trap: bool = always_stored(False)

    def apply(self, state: Tabletop) -> None:
        state.set_civilians(self.token, self.left)
        if not self.trap:
            state.open_shot = None
        if self.by:
            state.units[self.by].civilians_killed += self.lost

    def tell(self) -> str:
        return ngettext(
            "{count} civilian of token {token} is killed ({left} left).",
            "{count} civilians of token {token} are killed ({left} left).",
            self.lost,
            token=self.token,
            left=self.left,
        )


class LeadershipLost(Event):
    TYPE = "leadership.lost"
    unit: str
    killed: int  # over the whole game
    lost: int
    leadership: int

    def apply(self, state: Tabletop) -> None:
        state.units[self.unit].leadership = self.leadership

    def tell(self) -> str:
        return _(
            "The unit {unit} has killed {killed} civilians in all: its Leadership drops by {lost}, "
            "to {leadership}.",
            **self.stored(),
        )


class HitsRolled(Event):
    TYPE = "hits.rolled"
    token: int
    wound_on: int
    wound_dice: list[int]
    wounds: int
    save_on: int | None = None  # None where the AP leaves no save
    save_dice: list[int]
    saved: int

    def apply(self, state: Tabletop) -> None:
        state.open_shot = None

    def tell(self) -> str:
        text = _(
            "Hits on token {token}, wounding on {needed}+: {dice}. Wounds: {wounds}.",
            token=self.token,
            needed=self.wound_on,
            dice=" ".join(map(str, self.wound_dice)),
            wounds=self.wounds,
        )
        if not self.wounds:
            return text
        if self.save_on is None:
            return _("{text} The AP leaves no save.", text=text)
        dice = " ".join(map(str, self.save_dice))
        return _(
            "{text} Saves on {needed}+: {dice}. Saved: {saved}.",
            text=text,
            needed=self.save_on,
            dice=dice,
            saved=self.saved,
        )


def wound_on(strength: int) -> int:
    if strength >= 2 * TOUGHNESS:
        return 2
    if strength > TOUGHNESS:
        return 3
    if strength == TOUGHNESS:
        return 4
    return 6 if 2 * strength <= TOUGHNESS else 5


def lose_models(act: Act, unit: Unit, count: int, by: str | None = None, *, trap: bool = False) -> None:
    lost = min(count, unit.models)
    act.emit(ModelsLost(unit=unit.name, lost=lost, left=unit.models - lost, by=by, trap=trap))


def kill_civilians(
    state: Tabletop, act: Act, token: Token, count: int, by: str | None = None, *, trap: bool = False
) -> None:
    lost = min(count, token.civilians)
    act.emit(CiviliansKilled(token=token.number, lost=lost, left=token.civilians - lost, by=by, trap=trap))
    if by:
        unit = state.units[by]
        killed = unit.civilians_killed
        steps = killed // KILLS_PER_LEADERSHIP - (killed - lost) // KILLS_PER_LEADERSHIP
        if drop := min(steps, unit.leadership):
            act.emit(LeadershipLost(unit=by, killed=killed, lost=drop, leadership=unit.leadership - drop))


def _check_attacking(state: Tabletop, by: str | None) -> None:
    """Only an attacking unit is named as the cause of losses at a token."""
    if by:
        if state.units[by].role == "defender":
            refuse_firing_on_civilians()
        state.unit_in_play("attacker", by)


def _check_not_the_defenders_doing(state: Tabletop, actor: str, by: str | None) -> None:
    if actor == state.defender and by is None:
        message = _(
            "The defender never targets civilians: at a token, it enters only its own units' losses. "
            "An accident is entered by the attacker or the referee."
        )
        raise Refusal(message, "C7")


def would_end_reveals(state: Tabletop, actor: str, unit: Unit) -> bool:
    """Whether the attacker, by entering these losses, would end the defender's chance to reveal units."""
    is_the_attackers_own = actor == state.attacker and unit.role == "attacker"
    may_reveal = state.active == "defender" and not state.defender_has_acted
    return is_the_attackers_own and may_reveal and any(each.is_hidden for each in state.units.values())


class Losses(PlayOrder):
    VERB = "losses"
    ENGLISH = ("losses|loss {count} on {target} [by|from {by}]",)
    FRENCH = ("pertes|perte {count} sur|pour {target} [par {by}]",)
    WORDS = ("lose, casualty", "perdre")
    HELP = N_("Enter the models that a unit or a token lost on the table. An unrevealed token is revealed.")
    EXAMPLE = "Relief: losses 5 on 3 by Bravo"
    RULE = "C9"
    GIVEN_BY = "anyone"
    count: Count
    target: Piece
    by: SomeUnit = None

    def hurts(self) -> int | str:
        return self.target

    def check_from_page(self, state: Tabletop, actor: str) -> None:
        """A shot reveals its token, so one that is still sealed has not been shot at."""
        super().check_from_page(state, actor)
        for token in state.hidden_tokens():
            if self.target == token.number or (actor == state.defender and self.target == token.secret):
                check_allowed(state, actor, token)
        if isinstance(self.target, str) and would_end_reveals(state, actor, state.units[self.target]):
            message = _(
                "These losses would end the moment in which {side} may reveal units. "
                "Enter them once that side has played.",
                side=state.defender,
            )
            raise Refusal(message, "C6")

    def decide(self, state: Tabletop, act: Act) -> None:
        state.check_begun()
        if isinstance(self.target, int):
            _check_attacking(state, self.by)
            self._strike_token(state, act, state.token(self.target))
        elif not state.units[self.target].is_hidden:
            self._strike_unit(state, act, state.units[self.target])
        elif act.actor == state.attacker:
            raise Refusal(_("The unit {unit} is not revealed: name the token that is hit.", unit=self.target))
        else:
            _check_attacking(state, self.by)
            token = hiding_place(state, self.target)
            assert token is not None
            self._strike_hidden(state, act, token)

    def _strike_token(self, state: Tabletop, act: Act, token: Token) -> None:
        if token.content is None:
            self._strike_hidden(state, act, token)
        elif token.content == DECOY:
            raise Refusal(_("Token {token} was a decoy: there is nobody to hurt.", token=token.number))
        elif token.content == CIVILIANS:
            _check_not_the_defenders_doing(state, act.actor, self.by)
            self._check_count(civilians_at(state, token.number).civilians)
            kill_civilians(state, act, token, self.count, self.by)
        else:
            self._strike_unit(state, act, state.units[token.content])

    def _strike_hidden(self, state: Tabletop, act: Act, token: Token) -> None:
        """Too high a count is cut down, since refusing it would tell what the token holds."""
        if token.secret not in state.units:
            _check_not_the_defenders_doing(state, act.actor, self.by)
        reveal(state, act, token, "losses", self.by)
        if token.content == CIVILIANS:
            kill_civilians(state, act, token, self.count, self.by)
        elif token.content in state.units:
            lose_models(act, state.units[token.content], self.count, self.by)

    def _strike_unit(self, state: Tabletop, act: Act, unit: Unit) -> None:
        state.unit_in_play(unit.role, unit.name)
        if self.by and state.units[self.by].is_hidden:
            message = _(
                "An unrevealed unit can't be named as the cause. After a hidden shot, leave it out; "
                "for any other, give “shoot” first."
            )
            raise Refusal(message, "C7")
        if self.by:
            state.unit_in_play("defender" if unit.role == "attacker" else "attacker", self.by)
        self._check_count(unit.models)
        lose_models(act, unit, self.count, self.by)

    def _check_count(self, models: int) -> None:
        if self.count > models:
            raise Refusal(
                ngettext(
                    "Only {count} model is left to lose.", "Only {count} models are left to lose.", models
                )
            )


class Hits(PlayOrder):
    VERB = "hits"
    ENGLISH = (
        "hits|hit {count} on {token} (,) (at) (with) strength|S {strength} (,) [AP {ap}] [by|from {by}]",
        "hits|hit {count} on {token} by|from {by} (,) (at) (with) strength|S {strength} (,) [AP {ap}]",
    )
    FRENCH = (
        "touches|touche {count} sur {token} (,) force|F {strength} (,) [PA {ap}] [par {by}]",
        "touches|touche {count} sur {token} par {by} (,) force|F {strength} (,) [PA {ap}]",
    )
    HELP = N_("Roll hits against revealed civilians: a D6 to wound for each hit, then a D6 for each save.")
    EXAMPLE = "Relief: hits 6 on 3 strength 4 AP 1 by Bravo"
    RULE = "C10"
    GIVEN_BY = "anyone"
    count: Annotated[int, Field(ge=1, le=MOST_HITS), Number(1, MOST_HITS)]
    token: TokenNumber
    strength: Annotated[int, Field(ge=1), Number(1, 100)]
    ap: Annotated[int, Number(-10, 10)] = 0  # rulebooks write it with either sign
    by: SomeUnit = None

    def hurts(self) -> int:
        return self.token

    def decide(self, state: Tabletop, act: Act) -> None:
        state.check_begun()
        _check_attacking(state, self.by)
        _check_not_the_defenders_doing(state, act.actor, self.by)
        token = civilians_at(state, self.token)
        stream = f"round {state.turn} hits on token {self.token}"
        needed, save = wound_on(self.strength), SAVE + abs(self.ap)
        wound_dice = [act.roll(stream, 6) for _hit in range(self.count)]
        wounds = sum(die >= needed for die in wound_dice)
        save_dice = [act.roll(stream, 6) for _wound in range(wounds if save <= 6 else 0)]
        saved = sum(die >= save for die in save_dice)
        act.emit(
            HitsRolled(
                token=self.token,
                wound_on=needed,
                wound_dice=wound_dice,
                wounds=wounds,
                save_on=save if save <= 6 else None,
                save_dice=save_dice,
                saved=saved,
            )
        )
        if wounds > saved:
            kill_civilians(state, act, token, wounds - saved, self.by)

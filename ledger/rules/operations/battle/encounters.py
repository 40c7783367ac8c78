"""Encounters, and the sealed choices made at them, by an order or by a plan (O12, O22)."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from ledger.agreements.terms import Peace
from ledger.agreements.verdicts import break_promises
from ledger.core.act import Act, Ahead
from ledger.core.model import Event, Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.slots import PLAYER
from ledger.rules.operations.battle.battles import settle
from ledger.rules.operations.reasons import Scored
from ledger.rules.operations.sight import discover
from ledger.rules.operations.slots import SCORED, STANCES, MaybeCell
from ledger.rules.operations.state import PLANS, Encounter, Intent, Stance, Theatre
from ledger.rules.operations.truces import at_peace, check_truce, secretly_at_peace
from ledger.rules.operations.waiting import encounter_for, out_of_turn, sole_awaited

_INTENTS = {
    "attack": N_("{side} chooses to attack {target} at {cell}."),
    "wait": N_("{side} chooses to wait at {cell}."),
    "flee": N_("{side} chooses to flee from {cell}."),
}


class EncounterBegan(Event):
    TYPE = "encounter.began"
    cell: str
    sides: list[str]

    def apply(self, state: Theatre) -> None:
        state.asked_in = state.entry
        state.encounters[self.cell] = Encounter(self.cell, self.sides)

    def tell(self) -> str:
        return _("Encounter at {cell}, between {sides}.", cell=self.cell, sides=listing(self.sides))


class _AboutChoice(Event):
    cell: str
    side: str


class ChoiceMade(_AboutChoice):
    """The sealed one."""

    TYPE = "choice.made"
    intent: Intent

    def apply(self, state: Theatre) -> None:
        state.encounters[self.cell].sealed[self.side] = self.intent

    def tell(self) -> str:
        return _("The choice: {stance}.", stance=STANCES.write(self.intent.stance))


class ChoiceGiven(_AboutChoice):
    TYPE = "choice.given"

    def apply(self, state: Theatre) -> None:
        state.encounters[self.cell].chosen.append(self.side)

    def tell(self) -> str:
        return _("{side} has made its choice at {cell}.", side=self.side, cell=self.cell)


class ChoicePlanned(ChoiceGiven):
    TYPE = "choice.planned"

    def apply(self, state: Theatre) -> None:
        super().apply(state)
        state.encounters[self.cell].planned[self.side] = state.plan_at(self.side, self.cell)

    def tell(self) -> str:
        return _("The plan of {side} makes its choice at {cell}.", side=self.side, cell=self.cell)


class ChoiceShown(_AboutChoice):
    TYPE = "choice.shown"
    intent: Intent

    def apply(self, state: Theatre) -> None:
        encounter = state.encounters[self.cell]
        state.asked_in = state.entry  # a peeker chooses next
        encounter.intents[self.side] = self.intent
        if self.side not in encounter.chosen:
            encounter.chosen.append(self.side)

    def tell(self) -> str:
        return intent_text(self.side, self.cell, self.intent)


class TowerUsed(_AboutChoice):
    TYPE = "tower.used"
    tower: str

    def apply(self, state: Theatre) -> None:
        state.peeked.append(self.tower)
        state.encounters[self.cell].peeker = self.side

    def tell(self) -> str:
        return _(
            "From the tower at {tower}, {side} will see the enemy's choice at {cell} before making its own.",
            tower=self.tower,
            side=self.side,
            cell=self.cell,
        )


class ChoicesMet(Event):
    TYPE = "choices.met"
    cell: str
    attacks: list[tuple[str, str]]
    fleeing: list[str]

    def apply(self, state: Theatre) -> None:
        encounter = state.encounters[self.cell]
        encounter.is_open, encounter.fleeing = True, self.fleeing
        for attacker, target in self.attacks:
            state.witness("attacked", attacker, target)
            if target not in self.fleeing and (target, attacker) not in encounter.fights:
                encounter.fights.append((attacker, target))

    def tell(self) -> str:
        if self.fleeing:
            return _("Must withdraw from {cell}: {sides}.", cell=self.cell, sides=listing(self.fleeing))
        if self.attacks:
            return _("It comes to blows at {cell}.", cell=self.cell)
        return _("Nobody attacks or flees: all stay at {cell}.", cell=self.cell)


class Choose(Order):
    VERB = "choose"
    ENGLISH = (
        "choose {stance} [at|on|in {cell}] [against {target}] (,) [favouring|favoring {favour}]",
        "choose {stance} (from) {cell}",
        "choose {stance} {target} at {cell}",
    )
    FRENCH = (
        "choisit|choisis {stance} [en|à|sur ((la) case) {cell}] [contre {target}] (,) [en favorisant "
        "{favour}]",
        "choisit|choisis {stance} {cell}",
    )
    WORDS = (
        "~attack=attack, ~charge=attack, ~wait=wait, ~flee=flee, ~run=flee",
        "~attaquer=attack, ~charger=attack, ~attendre=wait, ~fuir=flee, ~enfuir=flee",
    )
    ASKED_AS = (
        "{stance} [at|on|in|from {cell}] [against {target}]",
        "{stance} [en|à|sur ((la) case) {cell}] [contre {target}]",
    )
    HELP = N_("At an encounter, seal your choice. A strategist may add which score a win will raise.")
    EXAMPLE = "Horde: choose attack at C2"
    MAY_COME_AGAIN = True
    RULE = "O12"
    SEALED_AS = "choose"
    stance: Annotated[Stance, STANCES]
    cell: MaybeCell = None
    target: Annotated[str | None, PLAYER] = None
    favour: Annotated[Scored | None, SCORED] = None

    def decide(self, state: Theatre, act: Act) -> None:
        side = act.actor
        if self.stance == "attack" and self.cell and not state.encounters:
            _check_not_facing(state, side, self.cell)
        encounter = _awaiting_choice(state, self.cell, side)
        if side not in encounter.choosing:
            raise out_of_turn(state, _("{side} has peeked, and chooses last.", side=side))
        cell, enemies = encounter.cell, [other for other in encounter.sides if other != side]
        if self.target and (self.stance != "attack" or self.target not in enemies):
            raise Refusal(
                _(
                    "Only an attack has a target, and at {cell} that can be {sides}.",
                    cell=cell,
                    sides=listing(enemies),
                )
            )
        target = None
        if self.stance == "attack":
            target = self._target(state, side, encounter)
            check_truce(state, act, side, target)
        intent = Intent(stance=self.stance, target=target, favour=self.favour, anyway=act.anyway)
        act.seal(_topic(cell), ChoiceMade(cell=cell, side=side, intent=intent), with_order=True)
        act.emit(ChoiceGiven(cell=cell, side=side))
        _go_on(state, act, encounter)

    def cautions(self, seat: Any) -> Iterator[str]:
        state, side = seat.state, seat.actor
        if self.stance == "attack":
            target = self._target(state, side, _awaiting_choice(state, self.cell, side))
            if secretly_at_peace(state, side, target):
                yield _("It breaks your secret truce.")

    def _target(self, state: Theatre, side: str, encounter: Encounter) -> str:
        enemies = [other for other in encounter.sides if other != side]
        return self.target or min(enemies, key=lambda enemy: at_peace(state, side, enemy))

    @classmethod
    def stand_in(cls, state: Theatre, ahead: Ahead) -> Order:
        return cls(stance="wait", cell=ahead.first(ChoiceGiven)["cell"])

    def awaited_from(self, state: Theatre) -> str | None:
        return sole_awaited(state, self.cell)


class Peek(Order):
    VERB = "peek"
    ENGLISH = ("peek [at {cell}]", "peek {cell}")
    FRENCH = ("épie|observe|espionne [en|à ((la) case) {cell}]", "épie|observe|espionne {cell}")
    HELP = N_("Once a day for each tower you hold, open the enemy's choice before making your own.")
    EXAMPLE = "Horde: peek at C2"
    RULE = "O12"
    cell: MaybeCell = None

    def decide(self, state: Theatre, act: Act) -> None:
        side = act.actor
        encounter = _awaiting_choice(state, self.cell, side)
        towers = [cell for cell, holders in state.towers.items() if side in holders]
        if not towers:
            raise Refusal(_("{side} holds no tower.", side=side))
        if not (unused := [cell for cell in towers if cell not in state.peeked]):
            raise Refusal(_("Each tower of {side} has had its peek today.", side=side))
        if encounter.peeker:
            raise Refusal(_("{side} has peeked, and chooses last.", side=encounter.peeker))
        if all(other in encounter.intents for other in encounter.sides if other != side):
            raise Refusal(_("The enemy's choice is already known."))
        act.emit(TowerUsed(cell=encounter.cell, side=side, tower=unused[0]))
        _go_on(state, act, encounter)


def meet(state: Theatre, act: Act, side: str, cell: str, target: str | None = None) -> None:
    """Begin an encounter if `side` finds an enemy there. With a target, its attack is declared."""
    present = state.truth.sides_at(cell)
    if side not in present or len(present) < 2 or cell in state.encounters:
        return
    others = [other for other in state.players() if other in present and other != side]
    act.emit(EncounterBegan(cell=cell, sides=[side, *others]))
    if target:
        act.emit(
            ChoiceShown(
                cell=cell, side=side, intent=Intent(stance="attack", target=target, anyway=act.anyway)
            )
        )


def choose_by_plans(state: Theatre, act: Act, encounter: Encounter, sides: Iterable[str]) -> None:
    """Make the choice of each of these sides that owes one, if its plan holds it."""
    cell, before = encounter.cell, len(encounter.chosen)
    for side in [side for side in sides if side in encounter.choosing]:
        if ahead := act.stand_in(state.seals.newest(PLANS, [side])):
            holds_choice = ahead.read(ChoicePlanned) == ChoicePlanned(cell=cell, side=side)
        else:
            holds_choice = state.plan_at(side, cell).stance is not None
        if holds_choice:
            act.emit(ChoicePlanned(cell=cell, side=side))
    if len(encounter.chosen) > before:
        _go_on(state, act, encounter)


def intent_text(side: str, cell: str, intent: Intent) -> str:
    return _(_INTENTS[intent.stance], side=side, cell=cell, target=intent.target)


def _topic(cell: str) -> str:
    return f"choice at {cell}"


def _check_not_facing(state: Theatre, side: str, cell: str) -> None:
    present = {view.side for view in state.in_view(cell)}
    if side in present and len(present) > 1:
        raise Refusal(
            _("The encounter at {cell} is over. In your turn, say “attack {cell}”.", cell=cell),
            "O9",
        )


def _awaiting_choice(state: Theatre, cell: str | None, side: str) -> Encounter:
    encounter = encounter_for(state, cell, lambda encounter: side in encounter.choosing)
    if side not in encounter.sides or side in encounter.chosen:
        raise out_of_turn(state, _("{side} has no choice to make at {cell}.", side=side, cell=encounter.cell))
    return encounter


def _planned_intent(state: Theatre, act: Act, encounter: Encounter, side: str) -> Intent:
    """A plan never breaks a truce, even a secret one: with nobody else to attack, it waits."""
    cell, plan = encounter.cell, encounter.planned[side]
    stance, favour = plan.stance, plan.favour
    foes = [other for other in encounter.sides if other != side and not at_peace(state, side, other)]
    if ahead := act.stand_in(state.seals.newest(PLANS, [side])):
        shown = ahead.read(ChoiceShown)
        assert shown is not None
        stance, favour = shown.intent.stance, shown.intent.favour
        foes = [foe for foe in foes if foe == shown.intent.target]
    else:
        foes = [foe for foe in foes if not secretly_at_peace(state, side, foe)]
    assert stance is not None
    return Intent(
        stance="wait" if stance == "attack" and not foes else stance,
        target=foes[0] if stance == "attack" and foes else None,
        favour=favour if state.has_strategist(side, cell) else None,
        anyway=False,
    )


def _go_on(state: Theatre, act: Act, encounter: Encounter) -> None:
    """Open the choices once all are made, but for a peeker's."""
    cell = encounter.cell
    if encounter.choosing not in ([], [encounter.peeker]):
        return
    seals = state.seals.select(_topic(cell))
    act.open(seals)
    act.consult(seals)
    for seal in seals:
        act.emit(ChoiceShown(cell=cell, side=seal.owner, intent=encounter.sealed[seal.owner]))
    for side in [side for side in encounter.planned if side not in encounter.intents]:
        act.emit(ChoiceShown(cell=cell, side=side, intent=_planned_intent(state, act, encounter, side)))
    if encounter.choosing:
        return
    intents = {side: encounter.intents[side] for side in encounter.sides}
    # An attack that was sealed before a truce was signed is called off.
    attacks = [
        (side, intent.target)
        for side, intent in intents.items()
        if intent.target and (intent.anyway or not at_peace(state, side, intent.target))
    ]
    fleeing = [side for side, intent in intents.items() if intent.stance == "flee"]
    act.emit(ChoicesMet(cell=cell, attacks=attacks, fleeing=fleeing))
    discover(state, act)
    broken = [pledge for pair in attacks for pledge in state.agreements.open_promises(Peace.PROMISE, *pair)]
    break_promises(state, act, broken, "attacked", state.turn)
    settle(state, act, encounter)

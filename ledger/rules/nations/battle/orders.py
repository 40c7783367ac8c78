"""What generals and the referee order in an engaged battle (N6, N7, N11, N12, N23)."""

from typing import Annotated

from ledger.core.act import Act
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.rules.nations.battle.fight import Fight, next_to_strike
from ledger.rules.nations.battle.losses import lose_chosen
from ledger.rules.nations.battle.stages import engaged
from ledger.rules.nations.battle.standing_answers import answer_by_default
from ledger.rules.nations.battle.state import Battle, Role
from ledger.rules.nations.state import World
from ledger.rules.nations.units import DOMAIN, DOMAIN_WORDS, CellName, Domain, Units


def awaited_general(state: World, battle: Battle) -> str:
    if not battle.engaged:
        return battle.sides["defender"].nation
    return battle.sides[battle.owed[0] if battle.owed else next_to_strike(state, battle)].general


class _GeneralsOrder(Order):
    cell: CellName

    def awaited_from(self, state: World) -> str | None:
        return awaited_general(state, state.battle_at(self.cell))

    def command(self, state: World, actor: str) -> tuple[Battle, Role]:
        battle = engaged(state, self.cell)
        for role, side in battle.sides.items():
            if side.general == actor:
                return battle, role
        attacker, defender = (side.general for side in battle.sides.values())
        raise Refusal(
            _(
                "Only the generals, {attacker} and {defender}, give orders at {cell}.",
                attacker=attacker,
                defender=defender,
                cell=self.cell,
            ),
            "N23",
        )


def _check_no_losses_owed(battle: Battle) -> None:
    if battle.owed:
        general = battle.sides[battle.owed[0]].general
        raise Refusal(
            _("{general} must first pick losses at {cell}.", general=general, cell=battle.cell), "N7"
        )


class Strike(_GeneralsOrder):
    VERB = "strike"
    ENGLISH = ("strike (at) {cell} [at {domain}]",)
    FRENCH = ("frappe|frapper (en) (la) (case) {cell} [sur|en|contre|à|au (la|le|les|l') {domain}]",)
    WORDS = (
        "~hit, ~fire, ~attack, continue fight, press attack",
        "riposter, continuer combat, poursuivre combat, continuer assaut, poursuivre assaut, porter coup,"
        " ~taper, ~cogner, ~tirer, ~continuer",
    )
    IMPLIED = ("cell",)
    HELP = N_("Strike, when it is your turn in a battle. You may aim at land, naval or air units.")
    EXAMPLE = "Avalon: strike B8"
    RULE = "N6"
    domain: Annotated[Domain | None, DOMAIN] = None

    def decide(self, state: World, act: Act) -> None:
        battle, role = self.command(state, act.actor)
        _check_no_losses_owed(battle)
        if role not in (battle.to_strike, next_to_strike(state, battle)):
            general = battle.sides[battle.to_strike].general
            raise Refusal(
                _("It is the turn of {general} to strike at {cell}.", general=general, cell=self.cell), "N5"
            )
        fight = Fight(state, act, battle)
        if (
            self.domain
            and not state.house_rules.combined_arms
            and self.domain not in state.targets(battle, role)
        ):
            raise Refusal(
                _(
                    "{general} has no enemy in reach in the domain “{domain}”.",
                    general=act.actor,
                    domain=_(DOMAIN_WORDS[self.domain]),
                ),
                "N9",
            )
        while battle.to_strike != role:
            fight.strike()  # the other side passes
        fight.strike(self.domain)


class Lose(_GeneralsOrder):
    VERB = "lose"
    ENGLISH = ("lose {units} at|in|on {cell}",)
    FRENCH = ("perd|perds|perdre {units} en|à|sur|dans (la) (case) {cell}",)
    WORDS = (
        "loss, casualty, sacrifice, ~remove, ~take, ~die, ~fall, ~write off",
        "perte, sacrifier, ~retirer, ~enlever, ~mourir, ~tomber, ~périr, ~succomber, ~déplorer, ~rayer, "
        "~encaisser, ~laisser, rester carreau, rester tapis, rester champ, mordre poussière, faire frais, "
        "laisser vie, laisser peau, passer trépas, trinquer, ~supprimer, ~tuer, ~écoper, ~disparaître, "
        "~défausser, ~décompter, ~déduire, ~ôter, ~enterrer, ~subir, ~faucher, ~y passer",
    )
    IMPLIED = ("cell",)
    ASKED_AS = (
        "pick (my) losses (:) {units} at|in|on {cell}",
        "pick (my) losses at|in|on {cell} ((,) for a tally of #) (:|,) {units}",
        "choisir|choisis|choisit (ses|mes|nos|les) pertes (:) {units} en|à|sur (la) (case) {cell}",
        "choisir|choisis|choisit (ses|mes|nos|les) pertes en|à|sur (la) (case) {cell} "
        "((,) pour un cumul de # (PV)) (:|,) {units}",
    )
    HELP = N_("Pick your losses: as many hit points as fit in the tally.")
    EXAMPLE = "Brume: lose 2 militia, 1 basic at B8"
    RULE = "N7"
    units: Units

    def decide(self, state: World, act: Act) -> None:
        battle, role = self.command(state, act.actor)
        if not battle.owed or battle.owed[0] != role:
            raise Refusal(_("{general} owes no losses at {cell}.", general=act.actor, cell=self.cell))
        lose_chosen(state, act, battle, self.units)
        Fight(state, act, battle).go_on(None)


class Retreat(_GeneralsOrder):
    VERB = "retreat"
    ENGLISH = ("retreat [from|at] {cell}",)
    FRENCH = (
        "retraite [de|d'|depuis] (la) (case) {cell}",
        "bat|bats|battre en retraite de|d'|depuis|en (la) (case) {cell}",
        "se|me retire|retirer|replie|replier de|d'|depuis (la) (case) {cell}",
    )
    WORDS = (
        "fall back, pull back, pull out, break off, disengage, flee, ~withdraw",
        "repli, replier, fuir, reculer, décrocher, désengager, rompre combat, quitter champ, "
        "quitter bataille, cesser combat, abandonner combat, abandonner assaut, rebrousser chemin, "
        "faire demi-tour, lever siège, sauve qui, ~retirer, enfuir, déguerpir, détaler, décamper, "
        "prendre fuite, tourner bride, tourner talons, plier bagage, jeter éponge, rompre engagement, "
        "rompre contact, arrêter frais, arrêter combat, cesser assaut, ~quitter {cell}, ~évacuer {cell}, "
        "abandonner champ, abandonner bataille",
    )
    IMPLIED = ("cell",)
    HELP = N_("Leave a battle, after taking one more strike. A defender loses the cell.")
    EXAMPLE = "Brume: retreat from B8"
    RULE = "N11"

    def decide(self, state: World, act: Act) -> None:
        battle, role = self.command(state, act.actor)
        _check_no_losses_owed(battle)
        Fight(state, act, battle).retreat(role)


class Resolve(Order):
    VERB = "resolve"
    ENGLISH = ("resolve {cell}",)
    FRENCH = ("résout|résous|résoudre ((la) bataille) (en|de|d'|sur) (la) (case) {cell}",)
    HELP = N_(
        "Play a battle to its end, with each side's plan. A defender who hasn't answered follows their "
        "standing answer, or is marked absent."
    )
    EXAMPLE = "referee: resolve B8"
    MAY_COME_AGAIN = True
    RULE = "N12"
    GIVEN_BY = "referee"
    cell: CellName

    def decide(self, state: World, act: Act) -> None:
        battle = state.battle_at(self.cell)
        if not battle.engaged:
            answer_by_default(state, act, battle)
        Fight(state, act, battle, may_wait=False).resolve()

"""Joining either side before engagement, calling for help and refusing it (N23, N28)."""

from typing import Annotated

from ledger.core.act import Act
from ledger.core.model import Order
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.slots import Choice, Player
from ledger.rules.nations.armies import draw
from ledger.rules.nations.battle.attack import AttackDropped, enlist, send
from ledger.rules.nations.battle.coasts import check_may_stand
from ledger.rules.nations.battle.stages import (
    BattleEvent,
    check_defender,
    check_no_counter_attack,
    unanswered,
)
from ledger.rules.nations.battle.state import OTHER, Role
from ledger.rules.nations.state import World
from ledger.rules.nations.units import CellName, Troops, Units, troops_of, troops_text

_SIDE = Choice(
    {
        "attacker": ("attack|attacker", "l'attaque|attaque"),
        "defender": ("defence|defense|defend|defender", "la défense|défense|défendre"),
    }
)


class BattleJoined(BattleEvent):
    TYPE = "battle.joined"
    side: Role
    nation: str
    troops: list[Troops]

    def apply(self, state: World) -> None:
        sides = state.battles[self.cell].sides
        enlist(state, sides[self.side], self.side, self.troops)
        if self.side == "attacker":
            state.witness("attacked", self.nation, sides["defender"].nation)

    def tell(self) -> str:
        sentence = (
            N_("{nation} joins the attack on {cell} with {units}.")
            if self.side == "attacker"
            else N_("{nation} joins the defence of {cell} with {units}.")
        )
        return _(sentence, nation=self.nation, cell=self.cell, units=troops_text(self.troops, self.nation))


class AllyCalled(BattleEvent):
    TYPE = "ally.called"
    nation: str
    ally: str

    def apply(self, state: World) -> None:
        state.battles[self.cell].called.append(self.ally)

    def tell(self) -> str:
        return _(
            "{nation} calls {ally} to defend {cell}.", nation=self.nation, ally=self.ally, cell=self.cell
        )


class CallRefused(BattleEvent):
    TYPE = "call.refused"
    ally: str
    nation: str  # who called
    at_stake: list[str]  # the public agreements that it would break, were the battle engaged now

    def apply(self, state: World) -> None:
        state.battles[self.cell].refused += (self.ally,)

    def tell(self) -> str:
        text = _(
            "{ally} refuses the call of {nation} to defend {cell}.",
            ally=self.ally,
            nation=self.nation,
            cell=self.cell,
        )
        if not self.at_stake:
            return text
        return _(
            "{text} If the battle is fought without {ally}, a promise is broken ({agreements}).",
            text=text,
            ally=self.ally,
            agreements=listing(self.at_stake),
        )


class Join(Order):
    VERB = "join"
    ENGLISH = ("join (the) {side} (on|of|at) {cell} with {units}",)
    FRENCH = (
        "rejoint|rejoins|rejoindre {side} [de|d'|sur|en] (la) (case) {cell} avec {units}",
        "se|me joint|joins|joindre à {side} [de|d'|sur|en] (la) (case) {cell} avec {units}",
    )
    WORDS = (
        "help, aid, assist, support, side with, reinforce, reinforcement, rescue=defender, "
        "relieve=defender, ~back, ~enter, ~fight, ~defend=defender, ~attack with=attacker, "
        "+assault=attacker, +offensive=attacker, +defend=defender, come aid, lend hand, ~ride with {player}",
        "rejoindre, joindre, aider, aide, soutenir, soutien, appuyer, épauler, renforcer, renfort, rallier, "
        "participer, intervenir, ranger côté, main-forte, prêter main-forte, prêter main forte, "
        "prendre part, prendre parti, attaquer côtés=attacker, défendre côtés=defender, grossir rangs, "
        "unir, associer, assister, mêler, assistance, honorer alliance=defender, répondre appel=defender, "
        "~engager, ~accompagner, ~camp, ~côté, secourir=defender, secours=defender, rescousse=defender, "
        "~entrer, ~combattre, ~battre, ~côtés, ~défendre=defender, ~défense=defender, +assaut=attacker, "
        "+offensive=attacker, +assaillant=attacker, +attaquant=attacker, +défenseur=defender, "
        "+défendre=defender, ajouter attaque=attacker, ajouter assaut=attacker, ajouter défense=defender, "
        "grossir défense=defender, grossir attaque=attacker, grossir assaut=attacker, coup main, "
        "voler secours=defender, seconder, faire cause commune, choisir camp, entrer danse, "
        "~marcher avec {player}, ~charger avec {player}, apporter concours, prêter concours, "
        "apporter soutien, apporter aide, apporter renfort, ~accourir",
    )
    IMPLIED = ("cell",)
    ASKED_AS = (
        "answer (the) call to {side} {cell} with {units}",
        "répondre|répond|réponds à l' appel à {side} (la) (case) {cell} avec {units}",
    )
    HELP = N_("Add units to either side of a battle, before it is engaged.")
    EXAMPLE = "Corsairs: join defence B8 with 3 medium"
    RULE = "N23"
    side: Annotated[Role, _SIDE]
    cell: CellName
    units: Units

    def decide(self, state: World, act: Act) -> None:
        nation, battle = act.actor, unanswered(state, self.cell)
        defender, enemies = battle.sides["defender"].nation, battle.sides[OTHER[self.side]].nations
        if nation == defender:
            raise Refusal(
                _("{nation} is the one attacked, and answers with “defend” or “abandon”.", nation=nation)
            )
        if nation in enemies:
            raise Refusal(_("{nation} is on the other side of this battle.", nation=nation))
        if self.side == "defender":
            check_no_counter_attack(battle)
        force = draw(state.free_units(nation), self.units, nation, "N23")
        check_may_stand(state, self.cell, force)
        if force := send(state, act, nation, force, enemies, defender if self.side == "attacker" else None):
            act.emit(
                BattleJoined(
                    battle=battle.id, cell=self.cell, side=self.side, nation=nation, troops=troops_of(force)
                )
            )
        else:
            act.emit(AttackDropped(nation=nation, cell=self.cell))


class Call(Order):
    VERB = "call"
    ENGLISH = ("call {ally} to|at {cell}",)
    FRENCH = ("appelle|appeler {ally} (en renfort) (à l' aide) en|à|sur (la) (case) {cell}",)
    WORDS = (
        "summon, ask help, ask aid, request help, request aid, appeal, ~ask defend, call upon, "
        "invoke {agreement}",
        "appel, convoquer, demander aide, demander secours, demander renfort, demander soutien, "
        "demander venir, réclamer aide, solliciter, implorer, appeler défendre, appeler secours, "
        "demander assistance, demander intervenir, demander rejoindre, demander défendre, besoin aide, "
        "requérir, ~alerter, demander honorer, invoquer {agreement}, faire jouer {agreement}, prier venir, "
        "supplier, réclamer secours, réclamer renfort, réclamer soutien, réclamer assistance, "
        "demander appui, demander main-forte, ~mander, prier secourir, prier aider, prier défendre",
    )
    IMPLIED = ("ally", "cell")
    HELP = N_("Call a nation to defend your cell. Give it time: its promise is judged when you engage.")
    EXAMPLE = "Brume: call Corsairs to B8"
    RULE = "N28"
    ally: Player
    cell: CellName

    def decide(self, state: World, act: Act) -> None:
        battle = unanswered(state, self.cell)
        check_defender(battle, act.actor)
        check_no_counter_attack(battle)
        if self.ally in (act.actor, *battle.called):
            raise Refusal(
                _(
                    "{nation} has been called to {cell} already, or is the one attacked.",
                    nation=self.ally,
                    cell=self.cell,
                )
            )
        act.emit(AllyCalled(battle=battle.id, cell=self.cell, nation=act.actor, ally=self.ally))


class RefuseCall(Order):
    """It judges nothing: the promise is to be there at engagement, and the ally may still come (N28)."""

    VERB = "refuse call"
    ENGLISH = ("refuse|decline (the) call (to) (defend) (at|on|for) {cell}",)
    FRENCH = ("refuse|refuser|décline|décliner (l') appel (à) (défendre) (en|sur|pour) (la) (case) {cell}",)
    WORDS = (
        "refuse help, refuse aid, refuse come, refuse defend, refuse join, refuse send, decline help, "
        "reject call, ignore call, turn down call, stay out, stay neutral, stay home, send nobody, "
        "send no one, send no help, send no troops, ~not come, not help, not answer call, "
        "~refuse, ~decline, ~say no, ~answer is no, ~not count on us, ~not count on me",
        "refuser aider, refuser aide, refuser venir, refuser défendre, refuser secourir, refuser secours, "
        "refuser intervenir, refuser envoyer, refuser renfort, rejeter appel, ignorer appel, rester neutre, "
        "rester écart, rester sourd, envoyer personne, envoyer aucun renfort, envoyer pas renfort, "
        "~venir pas, aider pas, intervenir pas, répondre pas appel, ~refuser, ~décliner, ~dire non, "
        "pouvoir pas venir, pouvoir pas aider, ~est non, ~sera sans nous, ~sera sans moi, "
        "~compter pas sur moi, ~compter pas sur nous, ~impossible venir, ~impossible aider, "
        "~hors question aider, ~hors question venir",
    )
    IMPLIED = ("cell",)
    HELP = N_(
        "Say that you won't answer a call to defend. A promise to defend is broken when the battle is "
        "engaged, if you have free units then."
    )
    EXAMPLE = "Corsairs: refuse call to B8"
    RULE = "N28"
    cell: CellName

    def decide(self, state: World, act: Act) -> None:
        ally, battle = act.actor, unanswered(state, self.cell)
        if ally not in battle.allies_awaited:
            raise Refusal(
                _("No call to defend {cell} awaits an answer from {nation}.", cell=self.cell, nation=ally)
            )
        caller = battle.sides["defender"].nation
        pledges = state.agreements.open_promises("defend", ally, caller) if state.free_units(ally) else []
        at_stake = sorted({agreement.name for agreement, _promise in pledges})
        act.emit(CallRefused(battle=battle.id, cell=self.cell, ally=ally, nation=caller, at_stake=at_stake))

    def awaited_from(self, state: World) -> str | None:
        allies = state.battle_at(self.cell).allies_awaited
        return allies[0] if len(allies) == 1 else None

"""The end of a turn (N22), and of the campaign."""

from collections.abc import Iterator
from typing import Annotated

from ledger.agreements.secrecy import disclose_all
from ledger.agreements.verdicts import expire_terms
from ledger.core import common_orders
from ledger.core.act import Act
from ledger.core.model import Event, Order
from ledger.core.ruleset import Closing
from ledger.core.state import Awaited
from ledger.errors import Refusal
from ledger.i18n import N_, _, listing
from ledger.language.slots import PLAYER, Listed
from ledger.names import REFEREE
from ledger.rules.nations.battle.attack import SEALED_ATTACK
from ledger.rules.nations.battle.orders import Resolve, awaited_general
from ledger.rules.nations.battle.plans import BATTLE_PLAN
from ledger.rules.nations.battle.sealed_attacks import OpenAttacks, check_none_sealed
from ledger.rules.nations.battle.state import Battle
from ledger.rules.nations.revision.revising import bring_revisions_into_force
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.debts import judge_debts
from ledger.rules.nations.treaties.payments import make_standing_payments
from ledger.rules.nations.units import Troops, troops_of, troops_text
from ledger.rules.nations.upkeep import collect_income, grow, pay_upkeep


class UnitsCameHome(Event):
    TYPE = "units.came_home"
    nation: str
    troops: list[Troops]

    def apply(self, state: World) -> None:
        for part in self.troops:
            del state.committed[part.group]
            state.station(part.group._replace(stood=""), part.count)

    def tell(self) -> str:
        return _(
            "Back in the reserve of {nation}: {units}.",
            nation=self.nation,
            units=troops_text(self.troops, self.nation),
        )


class TurnEnded(Event):
    TYPE = "turn.ended"
    turn: int

    def tell(self) -> str:
        return _("Turn {turn} is over.", turn=self.turn)


class TurnPassed(Event):
    TYPE = "turn.passed"
    nation: str

    def tell(self) -> str:
        return _("{nation} passes.", nation=self.nation)


def awaited_in_battles(state: World) -> Iterator[Awaited]:
    for cell, battle in state.battles.items():
        if not battle.engaged:
            what = _("defend or abandon {cell}", cell=cell)
        elif battle.owed:
            role, domain = battle.owed
            what = _(
                "pick losses at {cell}, for a tally of {tally}",
                cell=cell,
                tally=battle.sides[role].tally[domain],
            )
        else:
            what = _("strike at {cell}, or retreat", cell=cell)
        if (general := awaited_general(state, battle)) in state.vacant:
            yield Awaited(REFEREE, _("resolve {cell}", cell=cell))
        else:
            yield Awaited(general, what)
        for ally in battle.allies_awaited:
            if ally not in state.vacant:
                yield Awaited(ally, _("answer the call to defend {cell}", cell=cell))


class Pass(Order):
    VERB = "pass"
    ENGLISH = ("pass",)
    FRENCH = ("passe|passer (son|mon|le) (tour)",)
    WORDS = (
        "skip turn, do nothing, no orders, nothing report, nothing this turn, sit out, no move, no action",
        "~passer, passer tour, sauter tour, rien pour moi, ras, rien signaler, faire rien, rien faire, "
        "rien tour, rien tour-ci, aucun ordre, aucune action, pas ordre, pas action, tour blanc, "
        "passer main, jouer pas tour, jouer pas tour-ci, bouger pas tour, bouger pas tour-ci, "
        "faire impasse, rien déclarer, pas mouvement, aucun mouvement, rien coup-ci, statu quo",
    )
    HELP = N_("Say that you have nothing to order this turn, so that you aren't taken for absent.")
    EXAMPLE = "Avalon: pass"

    def decide(self, state: World, act: Act) -> None:
        act.emit(TurnPassed(nation=act.actor))


class EndTurn(Order):
    VERB = "end turn"
    ENGLISH = ("end (the|of) turn",)
    FRENCH = ("fin du|de tour", "termine|terminer|finit|finir|clôt|clore [le] tour")
    HELP = N_("End the turn: standing payments, verdicts, returns, income and upkeep. Its dice are revealed.")
    EXAMPLE = "referee: end turn"
    RULE = "N22"
    GIVEN_BY = "referee"

    def decide(self, state: World, act: Act) -> None:
        check_none_sealed(state)
        if state.battles:
            owed = [
                _("{actor} must {what}", actor=owed.actor, what=owed.what)
                for owed in awaited_in_battles(state)
            ]
            raise Refusal(_("The turn can't end while a battle is open: {owed}.", owed=_("; ").join(owed)))
        make_standing_payments(state, act)
        judge_debts(state, act)
        expire_terms(state, act)
        for name in sorted({group.commander for group in state.committed}):
            away = {group: count for group, count in state.committed.items() if group.commander == name}
            act.emit(UnitsCameHome(nation=name, troops=troops_of(away)))
        collect_income(state, act)
        pay_upkeep(state, act)
        grow(state, act)
        act.open(state.seals.select(BATTLE_PLAN))
        act.emit(TurnEnded(turn=state.turn))
        bring_revisions_into_force(state, act)
        act.next_turn()


class CampaignWon(Event):
    TYPE = "campaign.won"
    DECISIVE = True
    winners: list[str]

    def apply(self, state: World) -> None:
        state.winners = self.winners

    def is_news_to(self, player: str) -> bool:
        return True

    def tell(self) -> str:
        return _("The campaign is won by {winners}.", winners=listing(self.winners))


class EndCampaign(common_orders.EndCampaign):
    ENGLISH = ("end (the) campaign|game (,) [won by {winners}]",)
    FRENCH = (
        "fin de [la] campagne|partie (,) [gagnée|remportée par {winners}] (victoire de|d'|du|des {winners})",
        "termine|terminer|clôt|clore [la] campagne|partie (,) [gagnée|remportée par {winners}]",
    )
    winners: Annotated[list[str] | None, Listed(PLAYER, N_("NATIONS"))] = None

    def decide(self, state: World, act: Act) -> None:
        disclose_all(state, act)
        if self.winners:
            act.emit(CampaignWon(winners=list(dict.fromkeys(self.winners))))
        act.end_campaign()


def closing(state: World) -> list[Closing]:
    if state.seals.select(SEALED_ATTACK):
        return [Closing(OpenAttacks())]
    return [_resolving(state, battle) for battle in state.battles.values()] or [Closing(EndTurn())]


def _resolving(state: World, battle: Battle) -> Closing:
    order, general = Resolve(cell=battle.cell), awaited_general(state, battle)
    if battle.engaged or general in state.vacant:
        return Closing(order, is_for_vacant_seat=general in state.vacant)
    # A standing answer is no answer: its giver has the same grace as any other defender.
    return Closing(order, battle.declared_in, general, battle.cell)

"""What came of a battle, and of an action."""

from collections.abc import Sequence

from ledger.core.model import Event, Json
from ledger.core.rolls import Formula
from ledger.i18n import _, ngettext
from ledger.i18n.naming import shown
from ledger.rules.nations.actions.definitions import holding_text
from ledger.rules.nations.actions.doing import ActionDone
from ledger.rules.nations.actions.effects import ActionTookEffect
from ledger.rules.nations.actions.wording import price_text, sentence
from ledger.rules.nations.battle.aftermath import BattleEnded, ShipsLeftAlone
from ledger.rules.nations.battle.allies import BattleJoined
from ledger.rules.nations.battle.defence import BattleEngaged
from ledger.rules.nations.battle.initiative import InitiativeRolled
from ledger.rules.nations.battle.losses import UnitsFell
from ledger.rules.nations.battle.retreat import RetreatOrdered
from ledger.rules.nations.battle.settlement import BattleSettled
from ledger.rules.nations.battle.state import OTHER, Role
from ledger.rules.nations.battle.strike import StrikeMade
from ledger.rules.nations.conquest import CellChanged
from ledger.rules.nations.units import Troops, troops_text
from projections.database.reader import Reader
from projections.reports.places import place_in, with_grammar
from projections.results import LATEST_ENTRY, Dice, Result, Round, Throw, Toll, battle_so_far, battle_title

_WINNER: dict[str, Role] = {"abandoned": "attacker", "conquered": "attacker", "repelled": "defender"}


def fought_by(reader: Reader, player: str, since: int) -> list[int]:
    return reader.column(
        f"""SELECT DISTINCT {LATEST_ENTRY} AS latest FROM battles
        WHERE latest > ?2 AND outcome != 'cancelled' AND (
          ?1 IN (attacker, defender)
          OR EXISTS (SELECT 1 FROM battle_units WHERE battle = battles.id AND owner = ?1)
          OR EXISTS (SELECT 1 FROM battle_entries JOIN entries ON n = entry
            WHERE battle = battles.id AND verb = 'join' AND ?1 IN (+actor, absent))
        ) ORDER BY latest DESC""",
        player,
        since,
    )


def battle_result(reader: Reader, number: int, entry: int) -> Result:
    """As it stood after an entry."""
    (battle,) = reader.rows("SELECT * FROM battles WHERE id = ?", number)
    story = battle_so_far(reader, number, entry)
    own = [(n, event) for n, event in story if getattr(event, "battle", None) == number]
    events, cell = [event for _n, event in own], battle["cell"]
    place = place_in(reader, cell)
    result = Result(entry, battle_title(reader, cell), _("The battle goes on."), battle=number)
    result.rounds = _rounds(own, Dice(reader, {n for n, _event in own}))
    end = next((event for event in events if isinstance(event, BattleEnded)), None)
    result.account = [event.tell() for n, event in own if end or n == entry]
    units = reader.rows("SELECT * FROM battle_units WHERE battle = ?", number)
    sides = {role: {battle[role]} for role in OTHER}
    for event in events:
        if isinstance(event, BattleJoined):
            sides[event.side].add(event.nation)
        elif isinstance(event, BattleEngaged):
            sides["defender"].update(event.allies or ())
    # Whoever only hired units out is told, but neither wins nor loses.
    result.players = {unit["owner"] for unit in units}.union(*sides.values())
    result.is_over = end is not None
    if end:
        result.headline = _told_at(place, end)
        if winner := _WINNER.get(end.outcome):
            result.winners, result.losers = sides[winner], sides[OTHER[winner]]
        reasons = [
            event for event in events if isinstance(event, RetreatOrdered | ShipsLeftAlone | BattleSettled)
        ]
        if taken := _taking(end, [event for _n, event in story]):
            fate, result.reworded = _told_at(place, taken), [taken.tell()]
        else:
            fate = with_grammar(_("{nation} keeps {cell}.", nation=end.defender, cell=place))
        result.facts = [fate, *(_told_at(place, each) for each in reasons)]
        if any(isinstance(event, BattleEngaged) for event in events):
            result.tolls = [_toll(battle[role], [u for u in units if u["side"] == role]) for role in OTHER]
    return result


def _told_at(place: str, event: Event) -> str:
    return with_grammar(event.but(cell=place).tell())


def _taking(end: BattleEnded, events: list[Event]) -> CellChanged | None:
    later = events[events.index(end) :] if _WINNER.get(end.outcome) == "attacker" else []
    return next((event for event in later if isinstance(event, CellChanged) and event.cell == end.cell), None)


def _toll(nation: str, units: list[Json]) -> Toll:
    def text(counts: list[int]) -> str:
        troops = [
            Troops(count=count, unit=unit["definition"], owner=unit["owner"])
            for unit, count in zip(units, counts, strict=True)
            if count
        ]
        return troops_text(troops, nation)

    lost, left = [unit["lost"] for unit in units], [unit["engaged"] - unit["lost"] for unit in units]
    return Toll.of(shown(nation), text(lost), text(left), sum(lost), sum(left))


def _rounds(events: Sequence[tuple[int, Event]], dice: Dice) -> list[Round]:
    """The attacker's die is always on the left."""
    rounds: list[Round] = []
    sides = next((event.sides for _n, event in events if isinstance(event, BattleEngaged)), 0)
    for n, event in events:
        if isinstance(event, InitiativeRolled):
            throws = [
                Throw(shown(general), [dice(n, sides, die)], _total(score + die), event.first == role)
                for role, general, die, score in zip(
                    OTHER, event.generals, event.dice, event.scores, strict=True
                )
            ]
            first = event.generals[event.first == "defender"]
            verdict = _("{general} strikes first", general=first) if event.first else _("a tie")
            rounds.append(Round(n, _("Initiative"), throws, verdict))
        elif isinstance(event, StrikeMade):
            rounds.append(_strike(n, event, dice, sides))
        elif isinstance(event, UnitsFell) and not event.attested:
            fallen = _(
                "{nation} loses {units}.", nation=event.nation, units=troops_text(event.troops, event.nation)
            )
            rounds[-1] = rounds[-1]._replace(entry=n, verdict=f"{sentence(rounds[-1].verdict)} {fallen}")
    return rounds


def _total(total: int) -> str:
    return _("total {total}", total=total)


def _strike(entry: int, strike: StrikeMade, dice: Dice, sides: int) -> Round:
    scores = (
        (_("Attack"), strike.attack, strike.damage > 0),
        (_("Defence"), strike.defence, not strike.damage),
    )
    throws = [
        Throw(label, [dice(entry, sides, die)], _total(score + die * factor), wins)
        for (label, score, wins), die, factor in zip(scores, strike.dice, strike.factors, strict=True)
    ]
    damage = ngettext("{count} point of damage", "{count} points of damage", strike.damage)
    throws = throws if strike.side == "attacker" else throws[::-1]
    return Round(entry, strike.title(), throws, damage if strike.damage else _("a miss"))


def result_of(reader: Reader, entry: int, events: list[Event]) -> Result:
    """Of an action."""
    done = next(event for event in events if isinstance(event, ActionDone))
    effects = [event for event in events if isinstance(event, ActionTookEffect)]
    gains = [gain for effect in effects for gain in effect.gains()]
    told = [effect.text for effect in effects[::-1] if effect.text]
    if gains or not told:
        told.append(sentence(_("; ").join(gains or [_("nothing")])))
    if price := price_text(done.cost, done.men):
        told.append(_("Paid: {price}.", price=price))
    deed = with_grammar(holding_text(done.action, done.cell and place_in(reader, done.cell)))
    title = f"{shown(done.nation)} · {deed}"
    result = Result(entry, title, told[0], told[1:], account=[event.tell() for event in (done, *effects)])
    if done.roll and done.dice:
        dice, formula = Dice(reader, [entry]), Formula.read(done.roll)
        faces = [dice(entry, formula.sides, die) for die in done.dice]
        total = "" if done.dice == [done.total] else _total(sum(done.dice) + formula.bonus)
        result.rounds = [Round(entry, "", [Throw(done.roll, faces, total, wins=True)], "")]
    return result

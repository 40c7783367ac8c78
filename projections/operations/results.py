"""What came of a battle."""

from collections.abc import Callable, Mapping
from functools import partial

from ledger.core.model import Event
from ledger.i18n import _, ngettext
from ledger.i18n.naming import shown
from ledger.rules.operations.battle.battles import BattleBegan, BattleEnded
from ledger.rules.operations.battle.losses import SoldiersFell
from ledger.rules.operations.battle.rounds import (
    MoraleTested,
    RoundFought,
    StrategistsVied,
    VolleyLoosed,
)
from ledger.rules.operations.battle.withdrawal import WithdrawalBegun, WithdrawalTested
from ledger.rules.operations.changes import AssetsTaken
from ledger.rules.operations.reasons import Trial
from projections.database.reader import Reader
from projections.results import (
    LATEST_ENTRY,
    Dice,
    Die,
    Result,
    Round,
    Throw,
    Toll,
    battle_so_far,
    battle_title,
)


def fought_by(reader: Reader, player: str, since: int) -> list[int]:
    sql = f"SELECT DISTINCT {LATEST_ENTRY} AS latest FROM battles WHERE latest > ?"
    return reader.column(f"{sql} AND ? IN (attacker, defender) ORDER BY latest DESC", since, player)


def battle_result(reader: Reader, number: int, entry: int) -> Result:
    """As it stood after an entry."""
    own = [(n, e) for n, e in battle_so_far(reader, number, entry) if getattr(e, "battle", None) == number]
    events, dice = [event for _n, event in own], Dice(reader, {n for n, _event in own})
    sides = reader.value("SELECT max(sides) FROM rolls WHERE entry BETWEEN ? AND ?", own[0][0], own[-1][0])
    began = next(event for event in events if isinstance(event, BattleBegan))
    end = next((event for event in events if isinstance(event, BattleEnded)), None)
    result = Result(entry, battle_title(reader, began.cell), _("The battle goes on."), battle=number)
    result.account = [event.tell() for n, event in own if end or n == entry]
    for n, event in own:
        if isinstance(event, SoldiersFell) and result.rounds:
            last = result.rounds[-1]
            result.rounds[-1] = last._replace(verdict=f"{last.verdict} {_fallen(event)}".strip())
        elif test := _test(event):
            title, trials, best, verdict = test
            die = partial(dice, n, sides)
            throws = [_throw(name, trial, name == best, die) for name, trial in trials.items()]
            result.rounds.append(Round(n, title, throws, verdict))
    result.players = began.attacker, began.defender
    if end is None:
        result.is_over = False
        return result
    result.headline = end.tell()
    if end.winner:
        result.winners, result.losers = {end.winner}, {*result.players} - {end.winner}
    result.facts = [event.tell() for event in events if isinstance(event, WithdrawalBegun | AssetsTaken)]
    for side in result.players:
        fallen = [event for event in events if isinstance(event, SoldiersFell) and event.side == side]
        result.tolls.append(_toll(side, sum(began.troops[side].values()), fallen))
    return result


def _test(event: Event) -> tuple[str, Mapping[str, Trial], str | None, str] | None:
    """Its title, who rolled what, who did best, and what followed."""
    match event:
        case RoundFought():
            winner = next((side for side in event.tests if event.loser not in (None, side)), None)
            return _("Round {round}", round=event.round), event.tests, winner, "" if winner else _("a tie")
        case StrategistsVied() if event.tests:
            return _("Strategists"), event.tests, event.winner, event.verdict()
        case VolleyLoosed():
            best = event.troop if event.test.passed else None
            return _("Archers"), {event.troop: event.test}, best, "" if event.hits else _("a miss")
        case MoraleTested():
            verdict = _("routed") if event.routed else _("holds firm")
            return _("Morale"), {event.side: event.test}, None if event.routed else event.side, verdict
        case WithdrawalTested():
            best = event.troop if event.test.passed else None
            return _("Withdrawal"), {event.troop: event.test}, best, _("in good order") if best else ""
    return None


def _throw(name: str, trial: Trial, wins: bool, die: Callable[..., Die]) -> Throw:
    failed = [die(trial.first_die, is_spent=True)] if trial.first_die else []
    margin = _("margin {margin}", margin=f"{trial.margin:+}".replace("-", "−"))
    return Throw(shown(name), [*failed, die(trial.die)], margin, wins)


def _fallen(event: SoldiersFell) -> str:
    count = event.dead + event.wounded
    return ngettext(
        "{troop} loses {count} soldier.", "{troop} loses {count} soldiers.", count, troop=event.troop
    )


def _toll(side: str, engaged: int, fallen: list[SoldiersFell]) -> Toll:
    dead, wounded = sum(each.dead for each in fallen), sum(each.wounded for each in fallen)
    left = max(engaged - dead - wounded, 0)
    losses = (
        ngettext("{count} dead", "{count} dead", dead),
        ngettext("{count} wounded", "{count} wounded", wounded),
    )
    survivors = ngettext("{count} soldier", "{count} soldiers", left)
    return Toll.of(shown(side), ", ".join(losses), survivors, dead + wounded, left)

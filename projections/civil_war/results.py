"""What came of a shot, a trap or a fight. The ledger rolls only hits on civilians, and traps."""

from collections.abc import Iterator

from ledger.core.model import Event
from ledger.i18n import _, ngettext
from ledger.rules.civil_war.losses import CiviliansKilled, HitsRolled, LeadershipLost, ModelsLost
from ledger.rules.civil_war.revealing import TokenRevealed
from ledger.rules.civil_war.shooting import BlindShotFired
from ledger.rules.civil_war.stratagems import TrapSprung
from projections.database.reader import Reader
from projections.results import Dice, Result, Round, Throw, Toll


def fought_by(reader: Reader, player: str, since: int) -> list[int]:
    """Both sides are in every fight."""
    kinds = reader.view.results
    sql = f"SELECT DISTINCT entry FROM events WHERE entry > ? AND type IN ({', '.join('?' * len(kinds))})"
    return reader.column(f"{sql} AND NOT voided ORDER BY entry DESC", since, *kinds)


def result_of(reader: Reader, entry: int, events: list[Event]) -> Result:
    fallen = [event for event in events if isinstance(event, ModelsLost | CiviliansKilled)]
    others = [event for event in events if isinstance(event, TokenRevealed | LeadershipLost)]
    cause = next((e for e in events if isinstance(e, HitsRolled | TrapSprung | BlindShotFired)), None)
    told = [event.tell() for event in (*fallen, *others)] or [_("No civilian is killed.")]
    result = Result(entry, _title(cause, fallen), told[0], told[1:], tolls=list(map(_toll, fallen)))
    result.players = reader.column("SELECT name FROM sides")
    result.rounds = list(_rounds(entry, cause, Dice(reader, [entry])))
    result.account = [cause.tell()] if cause else []
    return result


def _title(cause: Event | None, fallen: list[ModelsLost | CiviliansKilled]) -> str:
    if isinstance(cause, TrapSprung):
        return _("Trap on token {token}", token=cause.token)
    if isinstance(cause, BlindShotFired):
        return _("Blind fire of {unit}", unit=cause.unit)
    if by := next((each.by for each in fallen), None):
        return _("Attack of {unit}", unit=by)
    return _("Hits on token {token}", token=cause.token) if isinstance(cause, HitsRolled) else _("Losses")


def _toll(event: ModelsLost | CiviliansKilled) -> Toll:
    name = event.unit if isinstance(event, ModelsLost) else _civilians(event.token)
    losses, survivors = (ngettext("{count} model", "{count} models", n) for n in (event.lost, event.left))
    return Toll.of(name, losses, survivors, event.lost, event.left)


def _civilians(token: int) -> str:
    return _("Civilians of token {token}", token=token)


def _rounds(entry: int, cause: Event | None, dice: Dice) -> Iterator[Round]:
    def against(needed: int, values: list[int]) -> list[Throw]:
        faces = [dice(entry, 6, value, is_spent=value < needed) for value in values]
        return [Throw(f"{needed}+", faces, wins=True)]

    if isinstance(cause, TrapSprung):
        victims = (cause.unit, cause.unit_wounds), (_civilians(cause.token), cause.civilian_wounds)
        throws = [Throw(name, [dice(entry, 3, wounds)], wins=True) for name, wounds in victims]
        yield Round(entry, _("Mortal wounds"), throws, "")
    if isinstance(cause, HitsRolled):
        wounds = ngettext("{count} wound", "{count} wounds", cause.wounds)
        yield Round(entry, _("To wound"), against(cause.wound_on, cause.wound_dice), wounds)
        if cause.save_on and cause.save_dice:
            saved = ngettext("{count} saved", "{count} saved", cause.saved)
            yield Round(entry, _("Saves"), against(cause.save_on, cause.save_dice), saved)

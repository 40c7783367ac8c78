"""Deadlines, their recurrence, and the pause."""

from dataclasses import replace
from datetime import datetime, time

from starlette.responses import Response

from commands.desk.pages.recording import propose
from commands.desk.visit import HOME, Page, Redirect, Visit, done, go
from commands.receipts import referees_receipt
from commands.ticking import start_clock
from ledger import limits
from ledger.core import entry, times
from ledger.core.deadlines import GRACE_HOURS, Deadline, SetClock, at_the_deadline, clock_in_words
from ledger.core.times import Length, Recurrence, read_every
from ledger.core.zones import offered_zones, zone_in_words, zone_named, zone_rules
from ledger.errors import Refusal
from ledger.i18n import _

_WEEK = range(7)


def show(visit: Visit) -> Response:
    state = visit.game.state
    clock = state.schedule
    read = read_every(clock.every) if clock and clock.every else None
    every = read if isinstance(read, Recurrence) else Recurrence((), time(20))
    zone = (clock.zone if clock else state.deadline_zone) or ""
    deadline = state.deadline and times.instant(state.deadline, zone).astimezone(zone_rules(zone))
    values = {
        "zone": zone_in_words(zone),
        "when": f"{deadline:%Y-%m-%dT%H:%M}" if deadline else "",
        "at": f"{every.at:%H:%M}",
        "length": read.in_words() if isinstance(read, Length) else "",
        "early": bool(clock and clock.early),
        "auto": bool(clock and clock.auto),
        "grace": clock.grace_hours if clock and clock.auto else GRACE_HOURS,
        **{f"day-{day}": day in every.weekdays for day in _WEEK},
    }
    typed = visit.carried.get("typed", {})
    if "at" in typed:  # a box that isn't ticked isn't sent
        values = {name: values[name] for name in ("when", "grace")}
    return visit.render(
        "clock",
        state=state,
        timing=visit.ledger.timetable(visit.game).in_words(),
        at_the_deadline=at_the_deadline(state),
        words=clock_in_words(clock) if clock else [],
        days=[_(name) for name in times.DAYS],
        zones=offered_zones(),
        typed=values | typed,
    )


def take_deadline(visit: Visit) -> Redirect:
    zone = zone_named(visit.text("zone"))
    moment = times.sole_instant(visit.text("when"), zone)
    if moment <= datetime.fromisoformat(entry.now()):
        raise Refusal(_("That time has already passed."))
    return propose(visit, Deadline(when=times.stored(moment, zone)))


def take_clock(visit: Visit) -> Redirect:
    days = [name for day, name in enumerate(times.DAYS) if visit.text(f"day-{day}")]
    every = str(Recurrence.read(f"{', '.join(days)} {visit.text('at')}")) if days else None
    if length := visit.text("length"):
        if every:
            raise Refusal(_("Tick days of the week or give a length, not both."))
        every = str(read_every(f"{length} days" if length.isdigit() else length))
    auto, grace = bool(visit.text("auto")) or None, visit.number("grace")
    if grace and grace > limits.GRACE_HOURS:
        raise Refusal(_("Here a number must be from {least} to {most}.", least=0, most=limits.GRACE_HOURS))
    zone = zone_named(visit.text("zone"))
    early = bool(visit.text("early")) or None
    return propose(
        visit, SetClock(every=every, zone=zone, auto=auto, early=early, grace_hours=grace if auto else None)
    )


def start(visit: Visit) -> Redirect:
    if not visit.service.hold():
        return go(HOME)
    receipt, backup, _next_at = start_clock(visit.service)
    refusal = receipt.outcome.refusal and _(
        "The clock waits for the referee. {reason}", reason=receipt.outcome.refusal
    )
    if not receipt.outcome.records:
        return done(HOME, refusal=refusal, notice=None if refusal else _("The clock runs again."))
    return done(
        HOME, refusal=refusal, receipt=replace(referees_receipt(visit.service, receipt), backup=backup)
    )


PAGES = [Page("clock", show, take_clock), Page("deadline", take=take_deadline), Page("tick", take=start)]

"""Two properties of options: whatever is offered is accepted, and no offer tells another's secret."""

import math
import random
from dataclasses import fields, replace

from ledger.i18n import speaking
from ledger.intake.message import Message, Tap, Terms
from ledger.intake.preview import preview
from ledger.intake.seats import seat_of
from ledger.language.parser import parse_orders
from ledger.language.patterns import write_phrase
from ledger.options.offering import offers
from ledger.options.offers import Answer, Counters, Field, Parts, Pick, Place, Quantity, Spots, Words

TRIES = 40


def check_offers(ledger, actor, rng=None, samples=2):
    """Every button, and each form as it comes and filled at random, passes a preview on the whole state.

    Returns the (offer, order) pairs that were tried.
    """
    rng = rng or random.Random(0)
    with speaking(ledger.opened.language):
        seat = seat_of(ledger, actor)
        tried = [(offer, order) for offer in offers(seat) for order in orders_from(offer, rng, samples)]
        cards = [_plain(offer) for offer in offers(seat) if offer.about]
        assert list(map(_plain, offers(replace(seat_of(ledger, actor), wants_menu=False)))) == cards
        for text, order in {write_phrase(order): order for _offer, order in tried}.items():
            (draft,) = parse_orders(text, seat.rules, seat.state, actor=actor)
            assert draft.bind(seat.state).order == order, f"“{text}” is read as another order"
            assert not (refusal := preview(ledger, tapped(actor, order)).refusal), f"{text}: {refusal}"
    return tried


def give_offered(ledger, actor, order):
    """As the page would, with "anyway" if it takes that."""
    with speaking(ledger.opened.language):
        ledger.take(tapped(actor, order, anyway=(0,) * bool(seat_of(ledger, actor).trial(order).refusal)))


def tapped(actor, order, **more):
    return Message(Tap(order.stored()), actor, Terms(again=True), from_player=True, **more)


def check_twins(first, second, actor):
    """Two ledgers that differ only by others' secrets offer him the same, at every step of each form."""
    assert offered(first, actor) == offered(second, actor)


def offered(ledger, actor):
    with speaking(ledger.opened.language):
        return offered_from(seat_of(ledger, actor))


def offered_from(seat):
    seen, rng = [], random.Random(0)
    for offer in offers(seat):
        seen += [_plain(offer), *orders_from(offer, rng, 2, seen)]
    return seen


def orders_from(offer, rng, samples, seen=None):
    if isinstance(offer, Answer):
        return [offer.order]
    seen = [] if seen is None else seen
    made = [_filled(offer, rng, seen, as_it_comes=True)]
    made += [_filled(offer, rng, seen) for _sample in range(samples)]
    made = [order for order in made if order]
    made = made or [next(filter(None, (_filled(offer, rng, seen) for _try in range(TRIES))), None)]
    assert all(made), f"no way was found to fill in “{offer.label}”"
    return made


class _DeadEnd(Exception):
    pass


def _filled(form, rng, seen, *, as_it_comes=False):
    chosen = dict(form.fixed)
    for name, step in form.fields.items():
        if (field := step if isinstance(step, Field) else step(dict(chosen))) is None:
            continue
        seen.append(_plain(field))
        if field.optional and not as_it_comes and rng.random() < 0.3:
            continue
        try:
            value = _default(field) if as_it_comes else None
            if value is None and not (as_it_comes and field.optional):
                value = _random(field, rng, seen)
        except _DeadEnd:
            return None
        if value is not None:
            chosen[name] = value
    phrase = form.made(chosen)
    return None if form.check and form.check(phrase) else phrase


def _default(field):
    match field:
        case Pick() | Quantity():
            return field.default
        case Words(default=default) if default:
            return field.read(default)
        case Place(default=(x, y)):
            return field.make(x, y)
        case Counters() if any(counter.default for counter in field.counters):
            items = _counted(field, [counter.default for counter in field.counters])
            assert items, f"“{field.label}” comes filled in out of its bounds"
            return items
    return None


def _random(field, rng, seen):
    match field:
        case Pick():
            values = [option.value for option in field.options]
            assert values or field.optional, f"“{field.label}” offers nothing"
            if field.many and values:
                return rng.sample(values, rng.randint(1, min(len(values), 3)))
            return rng.choice(values) if values else None
        case Quantity():
            return rng.choice([field.least, field.most, rng.randint(field.least, field.most)])
        case Words():
            return field.read(field.default or f"L'Été {rng.randrange(10**6)}")
        case Counters():
            for _try in range(TRIES):
                counts = [rng.choice([0, 1, c.most, rng.randint(0, c.most)]) for c in field.counters]
                if items := _counted(field, counts):
                    return items
        case Place():
            left, top, right, bottom = field.bounds
            points = [(rng.randint(left, right), rng.randint(top, bottom)) for _try in range(TRIES)]
            if field.within:
                points = [point for point in points if math.dist(point, field.within[:2]) <= field.within[2]]
            if points := [*points[:3], *(option.value for option in field.suggested)]:
                return field.make(*rng.choice(points))
        case Parts():
            parts = []
            for _part in range(1 if field.single else rng.randint(1, 3)):
                forms = field.forms(list(parts))
                seen += map(_plain, forms)
                if forms and (part := _filled(rng.choice(forms), rng, seen)):
                    parts.append(part)
            if parts:
                return parts[0] if field.single else parts
    raise _DeadEnd


def _counted(field, counts):
    pairs = [
        (counter, min(count, counter.most)) for counter, count in zip(field.counters, counts, strict=True)
    ]
    total = sum(counter.weight * count for counter, count in pairs)
    fits = total >= field.least and (field.most is None or total <= field.most)
    return [counter.make(count) for counter, count in pairs if count] if fits else None


def _plain(value):
    """Without its functions, which can't be compared."""
    if hasattr(value, "__dataclass_fields__"):
        return [_plain(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | Spots):
        return [_plain(item) for item in value]
    return None if callable(value) else value

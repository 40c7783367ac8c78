"""Offers before play: decoys, the defender's tokens, and the attacker's units."""

from collections.abc import Iterator
from itertools import count, repeat
from math import dist, inf

from ledger.i18n import N_, _, listing, ngettext
from ledger.options.offers import Answer, Decision, Field, Form, Offer, Option, Pick
from ledger.options.seat import Seat
from ledger.rules.civil_war.brief import still_to_find, still_to_place
from ledger.rules.civil_war.command_points import COSTS
from ledger.rules.civil_war.deploying import Deploy, Place, unplaced
from ledger.rules.civil_war.geometry import INCH, Point, Walk
from ledger.rules.civil_war.notation import CIVILIANS, content_label, place_text
from ledger.rules.civil_war.options.pieces import models_text, point_in, range_text, unit_option
from ledger.rules.civil_war.proposal import free_spots, has_room, is_clear, placing_zone
from ledger.rules.civil_war.revealing import finds_text
from ledger.rules.civil_war.state import CIVILIAN_MODELS, Tabletop
from ledger.rules.civil_war.stratagems import DECOY_COUNTS, Decoys

_SUGGESTED = 3  # of each kind of place
_PLENTY = 100  # of spare places: with so many, no fuller layout is looked for
_REGIONS = (
    (N_("Bottom left"), N_("Bottom centre"), N_("Bottom right")),
    (N_("Middle left"), N_("In the centre"), N_("Middle right")),
    (N_("Top left"), N_("Top centre"), N_("Top right")),
)


def decoys(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    for number in () if state.tokens else DECOY_COUNTS:
        fits = not state.house_rules.measured or has_room(state, state.tokens_due + number)
        if fits and seat.accepts(order := Decoys(count=number)):
            left = state.sides["defender"].command_points - number
            consequence = _(
                "Only before the first token. Command points left: {left}; the trap costs {cost}.",
                left=left,
                cost=COSTS["trap"],
            )
            label = ngettext("Buy {count} decoy", "Buy {count} decoys", number)
            yield Answer(order, label, consequence, about=_placing(state), confirm=True)


def place(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    if len(state.tokens) >= state.tokens_due:
        return
    contents = [_content_option(state, content) for content in unplaced(state)]
    # No content comes ticked: the order of the defaults would tell the attacker what each token holds.
    fields: dict[str, Field] = {"content": Pick(_("What does it hide?"), contents)}
    if state.house_rules.measured:
        hint = _('Over 12" from every other token, and over 6" from the edges.')
        fields["at"] = point_in(placing_zone(state), _hiding_places(state), hint)
    number = next(number for number in count(1) if number not in state.tokens)
    label = _("Place token {token}", token=number)
    yield Form(Place, label, fields, fixed={"token": number}, about=_placing(state), check=seat.refusal)


def _placing(state: Tabletop) -> Decision:
    secrecy = _(
        "{side} will see each token and its number, but not what it hides: mix units and civilians.",
        side=state.attacker,
    )
    title = _("Place your tokens: {placed} of {count}", placed=len(state.tokens), count=state.tokens_due)
    facts = [*still_to_place(state), secrecy]
    if state.house_rules.measured and not has_room(state, state.tokens_due - len(state.tokens)):
        facts.append(_("The table may have no room for them all. The referee can void what is placed."))
    return Decision(title, facts)


def _content_option(state: Tabletop, content: str) -> Option:
    if unit := state.units.get(content):
        return unit_option(unit, range_text(unit))._replace(spot=None)
    note = models_text(CIVILIAN_MODELS) if content == CIVILIANS else _("an empty token")
    return Option(content, content_label(content), note)


def _hiding_places(state: Tabletop) -> list[Option]:
    """In the scenery, then far from the other tokens. Each leaves room for those that remain."""
    placed = [token.at for token in state.tokens.values() if token.at]
    left, zone = state.tokens_due - len(placed) - 1, placing_zone(state)
    free, sheltered = free_spots(state, left + _PLENTY), list[Option]()
    for piece in state.scenery if len(free) >= left else ():
        at = zone.nearest_to(Point((piece.low.x + piece.high.x) // 2, (piece.low.y + piece.high.y) // 2))
        is_wanted = len(sheltered) < _SUGGESTED and piece.area.holds(at)
        if is_wanted and is_clear(at, placed) and has_room(state, left, at):
            sheltered.append(Option(at, piece.name, place_text(at)))
    apart: list[Point] = []
    gaps = {at: min(map(dist, repeat(at), placed), default=inf) for at in free}
    while gaps and len(apart) < _SUGGESTED:
        apart.append(farthest := max(gaps, key=gaps.__getitem__))
        gaps = {at: min(gap, dist(at, farthest)) for at, gap in gaps.items() if at != farthest}
    return [*sheltered, *(Option(at, _region(state, at), place_text(at)) for at in apart)]


def _region(state: Tabletop, at: Point) -> str:
    width, depth = state.table.high
    return _(_REGIONS[3 * at.y // depth][3 * at.x // width])


def deploy(seat: Seat[Tabletop]) -> Iterator[Offer]:
    state = seat.state
    if len(state.tokens) < state.tokens_due:
        return
    units = [unit for unit in state.army("attacker") if not unit.fielded]
    facts = [
        _("Still to deploy: {units}. You play first.", units=listing(unit.name for unit in units)),
        *still_to_find(state),
    ]
    decision = Decision(_("Deploy your units"), facts)
    if not state.house_rules.measured:
        for unit in units:
            label = _("Deploy {unit}", unit=unit.name)
            yield Answer(Deploy(unit=unit.name), label, models_text(unit.models), about=decision)
        return
    options = [unit_option(unit, range_text(unit))._replace(spot=None) for unit in units]
    fields = {
        "unit": Pick(_("Which unit?"), options, units[0].name),
        "at": point_in(state.table, _edges(state), sight_hint()),
    }
    yield Form(Deploy, _("Deploy a unit"), fields, about=decision)


def sight_hint() -> str:
    return _(
        'A unit reveals the tokens that it sees within 12", any within 6", and any in a shelter it enters.'
    )


def _edges(state: Tabletop) -> list[Option]:
    width, depth = state.table.high
    edges = {
        _("The top edge"): Point(width // 2, depth - INCH),
        _("The bottom edge"): Point(width // 2, INCH),
        _("The left edge"): Point(INCH, depth // 2),
        _("The right edge"): Point(width - INCH, depth // 2),
    }
    return [Option(at, label, " ".join(finds_text(state, Walk(at, at)))) for label, at in edges.items()]


def crowding(order: Place, state: Tabletop) -> list[str]:
    left = state.tokens_due - len(state.tokens) - 1
    if order.at is None or has_room(state, left, order.at):
        return []
    return [_("With a token there, the table may have no room for all the others.")]

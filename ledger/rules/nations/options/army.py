"""Buying, placing and disbanding units (N3, N21, N38, N45)."""

from collections.abc import Iterator, Mapping
from functools import partial

from ledger import limits
from ledger.errors import passes
from ledger.i18n import _
from ledger.options.offers import Chosen, Counter, Counters, Field, Form, Pick, Step
from ledger.options.seat import Seat
from ledger.rules.nations.actions.wording import price_text
from ledger.rules.nations.armies import Garrison, Muster, check_not_surprised, standing_on
from ledger.rules.nations.moving import Disband, Move
from ledger.rules.nations.options.pickers import (
    able_on,
    cell_pick,
    own_free_units,
    scores_text,
    so_many,
    type_label,
    units_field,
)
from ledger.rules.nations.recruiting import Rebuy, Recruit, resources_at_hand
from ledger.rules.nations.state import World
from ledger.rules.nations.units import Force, force_text, people_text, type_key, type_name

Price = tuple[int, int, int]  # in UM, in men, and how many there are to buy


def recruits(seat: Seat[World]) -> Iterator[Form]:
    state, at_hand = seat.state, resources_at_hand(seat.state, seat.actor)
    keys = (type_key(state.types, name, seat.actor) for name in dict.fromkeys(map(type_name, state.types)))
    prices = {
        key: (kind.cost, kind.men, limits.NUMBER)
        for key in keys
        if (kind := state.types[key]).cost is not None
        if kind.nation in (None, seat.actor) and at_hand.issuperset(kind.requires)
    }
    return _purchase(seat, Recruit, _("Recruit units"), _("They join the reserve."), prices)


def rebuys(seat: Seat[World]) -> Iterator[Form]:
    rules, fallen = seat.state.house_rules, seat.state.nations[seat.actor].rebuyable
    prices = {key: (rules.rebuy_cost, rules.rebuy_men, count) for key, count in fallen.items()}
    return _purchase(seat, Rebuy, _("Rebuy fallen units"), _("Only in the turn after they fell."), prices)


def _purchase(
    seat: Seat[World], order: type[Recruit | Rebuy], label: str, hint: str, prices: Mapping[str, Price]
) -> Iterator[Form]:
    state, nation, counters = seat.state, seat.state.nations[seat.actor], []
    has_total = all(cost for cost, _men, _stock in prices.values())
    for key, (cost, men, stock) in prices.items():
        kind = state.types[key]
        most = min(
            stock, nation.treasury // cost if cost else stock, nation.population // men if men else stock
        )
        upkeep = [_("upkeep {upkeep}", upkeep=kind.upkeep)] if kind.upkeep else []
        note = " · ".join([price_text(cost, men) or _("costs nothing"), *upkeep, scores_text(kind)])
        if most > 0:
            make = partial(so_many, type_name(key), None)
            counters.append(Counter(make, type_label(key), most, 0, note, cost if has_total else 1))
    means = _(
        "You have {treasury} UM and {people}.",
        treasury=nation.treasury,
        people=people_text(nation.population),
    )
    total = nation.treasury if has_total else None
    if counters:
        fields = {"units": Counters(_("Which units?"), counters, "UM" * has_total, most=total, hint=means)}
        yield Form(order, label, fields, hint=hint, group=_("Army"), check=seat.refusal)


def garrisons(seat: Seat[World]) -> Iterator[Form]:
    state, actor, posted = seat.state, seat.actor, _by_cell(seat)
    reserve = posted.pop("", {})
    fits = partial(able_on, state, force=reserve)

    def note(cell: str) -> str:
        return force_text(posted[cell], actor) if cell in posted else ""

    yield Form(
        Garrison,
        _("Garrison a cell"),
        {
            "cell": cell_pick(state, _("Which cell?"), _open_cells(seat), note, fits=fits),
            "units": lambda chosen: units_field(state, actor, able_on(state, chosen["cell"], reserve)),
        },
        hint=_("From the reserve, which otherwise counts as spread over all your cells."),
        group=_("Army"),
    )


def musters(seat: Seat[World]) -> Iterator[Form]:
    state, actor, posted = seat.state, seat.actor, _by_cell(seat)
    cells = state.nations[actor].held.intersection(posted)
    if passes(check_not_surprised, state, actor, None):
        yield Form(
            Muster,
            _("Bring a garrison back to the reserve"),
            {
                "cell": cell_pick(
                    state, _("Which cell?"), cells, lambda cell: force_text(posted[cell], actor)
                ),
                "units": lambda chosen: units_field(state, actor, posted[chosen["cell"]]),
            },
            group=_("Army"),
        )


def moves(seat: Seat[World]) -> Iterator[Form]:
    state, actor, open_cells = seat.state, seat.actor, _open_cells(seat)

    def there(cell: str) -> Force:
        return standing_on(state, actor, [cell])[cell]

    def goals(start: str, force: Force) -> Iterator[str]:
        return (cell for cell in open_cells if cell != start and able_on(state, cell, force))

    def may_move(cell: str) -> bool:
        return bool(force := there(cell)) and any(goals(cell, force))

    def goal(chosen: Chosen) -> Pick:
        return cell_pick(state, _("To which cell?"), [*goals(chosen["cell"], there(chosen["cell"]))])

    def units(chosen: Chosen) -> Counters:
        return units_field(state, actor, able_on(state, chosen["to"], there(chosen["cell"])))

    if state.free_units(actor):
        held, label = state.nations[actor].held, _("From which cell?")
        start = cell_pick(state, label, held, lambda cell: force_text(there(cell), actor), fits=may_move)
        fields: dict[str, Field | Step] = {"cell": start, "to": goal, "units": units}
        yield Form(Move, _("Move units"), fields, hint=_(Move.HELP), group=_("Army"))


def disbandings(seat: Seat[World]) -> Iterator[Form]:
    if own := own_free_units(seat.state, seat.actor):
        fields = {
            "units": units_field(seat.state, seat.actor, own, _("The reserve goes before the garrisons."))
        }
        hint = _("Their men go back to the population, and their upkeep stops.")
        yield Form(Disband, _("Disband units"), fields, hint=hint, group=_("Army"))


def _by_cell(seat: Seat[World]) -> dict[str, Force]:
    posted: dict[str, Force] = {}
    for group, count in seat.state.free_units(seat.actor).items():
        posted.setdefault(group.cell, {})[group] = count
    return posted


def _open_cells(seat: Seat[World]) -> list[str]:
    """The player's cells, but for those that an unanswered attack forbids reinforcing."""
    held = seat.state.nations[seat.actor].held
    return [cell for cell in held if passes(check_not_surprised, seat.state, seat.actor, cell)]

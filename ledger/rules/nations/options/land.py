"""The setup's own actions, the care of annexed cells, and the capital (N20, N41, N45)."""

from collections.abc import Callable, Iterator
from functools import partial

from ledger.errors import passes
from ledger.i18n import N_, _
from ledger.i18n.naming import shown
from ledger.options.offers import Form
from ledger.options.seat import Seat
from ledger.rules.nations.actions.doing import Do, cells_in_reach, cost_for
from ledger.rules.nations.actions.prospects import prospect_text
from ledger.rules.nations.actions.wording import price_text
from ledger.rules.nations.armies import check_not_surprised
from ledger.rules.nations.conquest import Govern, Police, Redevelop
from ledger.rules.nations.moving import MoveCapital
from ledger.rules.nations.options.pickers import cell_pick, features
from ledger.rules.nations.state import World

IMPROVEMENTS = {
    Redevelop: N_("Redevelop a cell"),
    Govern: N_("Set up a government"),
    Police: N_("Police a cell"),
}


def actions(seat: Seat[World]) -> Iterator[Form]:
    state, actor = seat.state, seat.actor
    note = partial(_note, seat, features(state))
    for name, action in state.actions.items():
        if not passes(Do(action=name).check_means_anywhere, state, actor, action):
            continue
        form = partial(
            Form,
            Do,
            name[0].upper() + name[1:],
            fixed={"action": name},
            hint=prospect_text(state, name, cost_for(state, actor, name)),
            group=_("Land and actions"),
        )
        if action.target:
            cells, fits = cells_in_reach(state, actor, action), partial(_may_do, seat, name)
            yield form({"cell": cell_pick(state, _("Which cell?"), cells, note, fits=fits)})
        elif _may_do(seat, name):
            yield form()


def _may_do(seat: Seat[World], name: str, cell: str | None = None) -> bool:
    order, action = Do(action=name, cell=cell), seat.state.actions[name]
    return not is_in_vain(seat, order) and all(
        passes(check, seat.state, seat.actor, action) for check in (order.check_target, order.check_means)
    )


def is_in_vain(seat: Seat[World], order: Do) -> bool:
    """Whether it only brings a holding that the nation has already. The rules let it pay again."""
    action = seat.state.actions[order.action]
    has_it = (seat.actor, action.holding, order.cell or "") in seat.state.holdings
    return (
        has_it
        and not action.roll
        and not action.model_copy(update={"holding": None, "text": None}).has_effects
    )


def _note(seat: Seat[World], features_of: Callable[[str], list[str]], cell: str) -> str:
    state, holder = seat.state, seat.state.holder(cell)
    words = [shown(holder)] if holder and holder != seat.actor else []
    return " · ".join([*words, *[_("Sea")] * bool(state.board.cells[cell].sea), *features_of(cell)])


def improvements(seat: Seat[World]) -> Iterator[Form]:
    state, nation = seat.state, seat.state.nations[seat.actor]
    done = {cell: state.land[cell].improvements for cell in nation.held - nation.occupied}
    for order, label in IMPROVEMENTS.items():
        cells = [cell for cell, made in done.items() if made is not None and order.VERB not in made]
        cost, happiness = order.cost_and_happiness(state.house_rules)
        price = price_text(cost, 0) or _("costs nothing")
        hint = _("Happiness +{happiness} ({price}).", happiness=happiness, price=price)
        if not cost or cost <= nation.treasury:
            fields = {"cell": cell_pick(state, _("Which cell?"), cells)}
            yield Form(order, _(label), fields, hint=hint, group=_("Land and actions"))


def capitals(seat: Seat[World]) -> Iterator[Form]:
    state, nation = seat.state, seat.state.nations[seat.actor]
    cells = [
        cell
        for cell in nation.held - {nation.capital}
        if state.land[cell].metropole and passes(check_not_surprised, state, seat.actor, cell)
    ]
    fields = {"cell": cell_pick(state, _("To which cell?"), cells)}
    hint = _("What is left over of the reserve stands there.")
    yield Form(MoveCapital, _("Move the capital"), fields, hint=hint, group=_("Land and actions"))

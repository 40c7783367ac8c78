"""The forms for standing choices and battle plans."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ledger.i18n import _
from ledger.options.offers import Chosen, Field, Form, Offer, Option, Pick, Quantity
from ledger.options.seat import Seat
from ledger.rules.operations.battle.plans import Always, MakePlan, plan_text
from ledger.rules.operations.options.meetings import favouring
from ledger.rules.operations.options.picks import pick_cell
from ledger.rules.operations.state import Plan, Theatre


def plans(seat: Seat[Theatre]) -> Iterator[Offer]:
    state, side, group = seat.state, seat.actor, _("While you are away")
    standing = state.plans.get((side, None))
    current = standing or Plan()
    stances = [
        Option("attack", _("Attack the enemy"), _("But never against a truce.")),
        Option("wait", _("Wait"), _("You fight only if you are attacked.")),
        Option("flee", _("Flee"), _("You, or the referee, then say where to.")),
    ]
    question = _("At an encounter, what do you do?")
    habit = Pick(question, [*stances, Option("ask", _("Ask me each time"))], current.stance or "ask")
    hint = _("It is made for you in secret, so that nobody waits for you.")
    yield Form(Always, _("Choose in advance for encounters"), {"stance": habit}, hint=hint, group=group)

    tactics = _tactics(state, side, current)
    hint = (
        plan_text(side, standing)
        if standing
        else _("What your troops do in a battle that is played out for you.")
    )
    yield Form(
        MakePlan,
        _("Plan for every battle"),
        tactics,
        fixed={"stance": current.stance},
        hint=hint,
        group=group,
    )

    def way_out(chosen: Chosen) -> Field:
        ways = pick_cell(state, side, _("If you leave, where to?"), state.grid.neighbours(chosen["cell"]))
        return replace(ways, optional=True)

    fields = {
        "cell": pick_cell(state, side, _("Which cell?"), _within_reach(state, side)),
        "toward": way_out,
        "stance": Pick(question, stances, optional=True),
        **tactics,
    }
    hint = _("It comes before your standing plan, until a battle is fought there.")
    yield Form(MakePlan, _("Plan for one cell"), fields, hint=hint, group=group)


def _tactics(state: Theatre, side: str, current: Plan) -> dict[str, Any]:
    troops = state.truth.of(side)
    fields: dict[str, Any] = {
        "withdraw_below": Quantity(
            _("Withdraw when your soldiers fall below"),
            0,
            100,
            current.withdraw_below,
            "%",
            hint=_("Leave it empty to stay until routed."),
            optional=True,
        )
    }
    if any(troop.archers for troop in troops):
        options = [
            Option(False, _("No")),
            Option(True, _("Yes"), _("If your archers fail, they hit your own side.")),
        ]
        fields["shoot"] = Pick(_("Do your archers shoot into the melee?"), options, current.shoot)
    if any(troop.strategist is not None for troop in troops):
        fields["favour"] = replace(favouring(), default=current.favour or "combat")
    return fields


def _within_reach(state: Theatre, side: str) -> list[str]:
    """Where its troops stand, or can be in two moves."""
    cells = dict.fromkeys(troop.cell for troop in state.truth.of(side) if troop.soldiers)
    for _move in range(2):
        cells |= dict.fromkeys(way for cell in cells for way in state.grid.neighbours(cell))
    return sorted(cells)

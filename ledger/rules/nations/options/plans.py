"""Sealed plans and standing answers: for the battles that a nation isn't there to see (N12, N49)."""

from collections.abc import Iterator

from ledger.i18n import _
from ledger.options.offers import Chosen, Decision, Field, Form, Option, Pick, Quantity, Step
from ledger.options.seat import Seat
from ledger.rules.nations.battle.plans import MakePlan, plan_for, plan_text
from ledger.rules.nations.battle.standing_answers import (
    AlwaysAbandon,
    AlwaysDefend,
    WithdrawAnswer,
    answers_of,
)
from ledger.rules.nations.battle.state import Battle
from ledger.rules.nations.options.pickers import cell_pick, scores_text, type_label
from ledger.rules.nations.state import World
from ledger.rules.nations.units import type_name

_RANKS = ("first", "second")


def plan_facts(seat: Seat[World], battle: Battle) -> list[str]:
    plan = plan_for(seat.state, battle, seat.actor)
    return [plan_text(seat.actor, plan)] if plan else []


def battle_plan(seat: Seat[World], cell: str, decision: Decision | None) -> Form:
    return Form(
        MakePlan,
        _("Seal a plan for this battle"),
        _plan_fields(seat),
        fixed={"cell": cell},
        hint=_("It picks your losses and your retreat for you, and stays secret until the turn ends."),
        about=decision,
        make=_plan,
    )


def plans(seat: Seat[World]) -> Iterator[Form]:
    state, fields = seat.state, _plan_fields(seat)
    hint = _("For all your battles: which units fall first, and when to retreat.")
    if standing := next((plan for plan in state.plans.get(seat.actor, ()) if plan.cell is None), None):
        hint = _("{plan} A new one makes it public.", plan=plan_text(seat.actor, standing))
    yield Form(MakePlan, _("Seal a standing plan"), fields, hint=hint, group=_("War"), make=_plan)
    exposed = [cell for cell in state.nations[seat.actor].held if not state.land[cell].metropole]
    yield Form(
        MakePlan,
        _("Seal a plan for one cell"),
        {"cell": cell_pick(state, _("Which cell?"), exposed), **fields},
        hint=_("In case it is attacked this turn."),
        group=_("War"),
        make=_plan,
    )


def _plan_fields(seat: Seat[World]) -> dict[str, Field | Step]:
    state, actor = seat.state, seat.actor
    forces = [side.force for battle in state.battles.values() for side in battle.sides.values()]
    beside = [group for force in forces if any(one.commander == actor for one in force) for group in force]
    own = [group for group, _count in state.all_units() if group.commander == actor]
    kinds = {type_name(group.unit): state.types[group.unit] for group in sorted([*beside, *own])}
    options = [Option(name, type_label(name), scores_text(kind)) for name, kind in kinds.items()]
    weakest = _("Left empty, the weakest fall first.")
    fields: dict[str, Field | Step] = {}
    if len(options) > 1:
        fields["first"] = Pick(_("Lose first"), options, optional=True, hint=weakest)
    if len(options) > 2:
        fields["second"] = Pick(_("Lose next"), options, optional=True)
    share = _("Of your hit points at the start. Left empty, you fight to the end.")
    return fields | {
        "retreat_below": Quantity(_("Retreat below"), 1, 100, unit="%", hint=share, optional=True)
    }


def _plan(chosen: Chosen) -> MakePlan:
    losing = list(dict.fromkeys(chosen[rank] for rank in _RANKS if rank in chosen))
    return MakePlan(cell=chosen.get("cell"), losing=losing or None, retreat_below=chosen.get("retreat_below"))


def standing_answers(seat: Seat[World]) -> Iterator[Form]:
    state, actor = seat.state, seat.actor
    stances = [
        Option("defend from all", _("Defend with the neighbours")),
        Option("defend", _("Defend alone")),
        Option("abandon", _("Abandon the cell")),
    ]
    exposed = [cell for cell in state.nations[actor].held if not state.land[cell].metropole]
    others = [Option(name, name) for name in state.players() if name != actor]
    secrecy = [Option(False, _("Public")), Option(True, _("Sealed: the others see only that you left one"))]
    fields = {
        "answer": Pick(_("If you don't answer in time"), stances),
        "cell": Pick(_("Only for this cell"), cell_pick(state, "", exposed).options, optional=True),
        "against": Pick(_("Only against this attacker"), others, optional=True),
        "secret": Pick(_("Who may read it"), secrecy, False),
    }
    current = " ".join(answer.tell() for answer in answers_of(state, actor, with_sealed=True))
    hint = current or _("Without one, an attacked cell is defended alone when you don't answer in time.")
    label = _("Leave a standing answer to attacks")
    yield Form(AlwaysDefend, label, fields, hint=hint, group=_("War"), make=_standing_answer)


def _standing_answer(chosen: Chosen) -> AlwaysDefend | AlwaysAbandon:
    scope = {name: chosen.get(name) or None for name in ("cell", "against", "secret")}
    if chosen["answer"] == "abandon":
        return AlwaysAbandon(**scope)
    return AlwaysDefend(**scope, all_around=chosen["answer"] == "defend from all" or None)


def answers_to_withdraw(seat: Seat[World]) -> Iterator[Form]:
    """A public answer goes with the sealed one that hides it, so they are one choice."""
    told: dict[WithdrawAnswer, list[str]] = {}
    for answer in answers_of(seat.state, seat.actor, with_sealed=True):
        told.setdefault(WithdrawAnswer(cell=answer.cell, against=answer.against), []).append(answer.tell())
    options = [Option(order, " ".join(texts)) for order, texts in told.items()]
    if len(options) > 1:
        options.append(Option(WithdrawAnswer(every=True), _("All of them")))
    if options:
        yield Form(
            WithdrawAnswer,
            _("Withdraw a standing answer"),
            {"which": Pick(_("Which one?"), options)},
            hint=_(WithdrawAnswer.HELP),
            group=_("War"),
            make=lambda chosen: chosen["which"],
        )

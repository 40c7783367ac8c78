"""What a nation is told in private: its own means, its plans and its secret agreements."""

from collections.abc import Iterator
from itertools import groupby

from ledger.agreements.instalments import instalments_text
from ledger.agreements.secrecy import secret_brief
from ledger.errors import Refusal, passes
from ledger.i18n import _
from ledger.names import REFEREE
from ledger.rules.nations.accounts import check_funds
from ledger.rules.nations.actions.definitions import holding_text
from ledger.rules.nations.actions.doing import Do, cells_in_reach, cost_for
from ledger.rules.nations.actions.wording import price_text
from ledger.rules.nations.battle.attack import sealed_attack_text
from ledger.rules.nations.battle.plans import plan_text
from ledger.rules.nations.battle.standing_answers import answers_of
from ledger.rules.nations.recruiting import men_from_cells, resources_at_hand
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties.debts import agreements_text
from ledger.rules.nations.units import Group, force_text, troops_of, troops_text
from ledger.rules.nations.upkeep import income_of


def secrets_of(state: World, actor: str) -> list[str]:
    readers = list(state.nations) if actor == REFEREE else [actor]
    secrets = [plan_text(name, plan) for name in readers for plan in state.plans.get(name, ())]
    answers = (answer for name in readers for answer in answers_of(state, name, with_sealed=True))
    secrets += [answer.tell() for answer in answers if answer.secret]
    secrets += [sealed_attack_text(attack) for attack in state.sealed_attacks if attack.nation in readers]
    return secrets + secret_brief(state, None if actor == REFEREE else actor)


def brief(state: World, actor: str) -> list[str]:
    secrets = secrets_of(state, actor)
    means = [] if actor == REFEREE else _means(state, actor)
    if actor in state.nations and (turn := state.nations[actor].left_turn):
        means = [_("{nation} left the game in turn {turn}.", nation=actor, turn=turn)]
    return [*means, *_arrears(state, actor), *(secrets or [_("No sealed plan, and no secret agreement.")])]


def _means(state: World, name: str) -> list[str]:
    nation, free = state.nations[name], state.free_units(name)
    lines = [
        _(
            "Treasury {treasury} UM, income {income}, upkeep {upkeep}; population {population}; "
            "happiness {happiness}.",
            treasury=nation.treasury,
            income=income_of(state, name).amount,
            upkeep=state.upkeep(name),
            population=nation.population,
            happiness=nation.happiness,
        )
    ]
    for cell in sorted({group.cell for group in free}):
        units = force_text(state.free_units(name, cell), name)
        lines.append(
            _("Garrison of {cell}: {units}.", cell=cell, units=units)
            if cell
            else _("Reserve: {units}.", units=units)
        )
    if away := {group: count for group, count in state.committed.items() if group.commander == name}:
        lines.append(_("Committed until the turn ends: {units}.", units=force_text(away, name)))
    lines += [answer.tell() for answer in answers_of(state, name, with_sealed=False)]
    lines += _possessions(state, name)
    return lines if state.ended else [*lines, *_rebuying(state, name), *_actions(state, name)]


def _possessions(state: World, name: str) -> Iterator[str]:
    nation = state.nations[name]
    placed = [(resource, cell) for cell in sorted(nation.held) for resource in state.resources.get(cell, ())]
    resources = [*(holding_text(*place) for place in placed), *nation.resources]
    granted = sorted(resources_at_hand(state, name).difference(state.resources_held(name)))
    if resources := resources + [_("{name} (granted)", name=resource) for resource in granted]:
        yield _("Resources: {names}.", names=", ".join(resources))
    if holdings := [holding_text(holding.name, holding.cell) for holding in state.holdings_of(name)]:
        yield _("Holdings: {names}.", names=", ".join(holdings))


def _rebuying(state: World, name: str) -> Iterator[str]:
    fallen = {Group(name, name, unit): count for unit, count in state.nations[name].rebuyable.items()}
    if not (units := troops_text(troops_of(fallen)) if fallen else ""):
        return
    try:
        check_funds(state, name, state.house_rules.rebuy_cost)
        men_from_cells(state, name, state.house_rules.rebuy_men)
    except Refusal as refusal:
        yield _("Not now: {what}. {why}", what=_("rebuying {units}", units=units), why=refusal.message)
    else:
        yield _("May be rebought this turn: {units}.", units=units)


def _actions(state: World, name: str) -> list[str]:
    possible, others = [], []
    for key, action in state.actions.items():
        priced = f"{key} ({price_text(cost_for(state, name, key), action.men) or _('costs nothing')})"
        if why := _obstacle(state, name, key):
            others.append(_("Not now: {what}. {why}", what=priced, why=why))
        else:
            possible.append(priced)
    return [_("Actions left this turn: {names}.", names=", ".join(possible)), *others] if possible else others


def _obstacle(state: World, name: str, key: str) -> str | None:
    """Why an action can't be done, on any cell."""
    action, why = state.actions[key], None
    for cell in sorted(cells_in_reach(state, name, action)) if action.target else [None]:
        order = Do(action=key, cell=cell)
        try:
            order.check_target(state, name, action)
        except Refusal:
            continue
        try:
            order.check_means(state, name, action)
        except Refusal as refusal:
            why = why or refusal.message
            if not passes(order.check_means_anywhere, state, name, action):
                break
        else:
            return None
    return why or _("No cell suits it.")


def _arrears(state: World, actor: str) -> Iterator[str]:
    """Those that the nation owes, and those owed to it."""
    for pair, owed in groupby(state.agreements.arrears(state.turn), key=lambda owed: owed[:2]):
        if actor == REFEREE or actor in pair:
            debts = list(owed)
            yield _(
                "Arrears: {debtor} owes {beneficiary} {amount} UM for {agreements} ({instalments}).",
                debtor=pair[0],
                beneficiary=pair[1],
                amount=sum(debt.amount for debt in debts),
                agreements=agreements_text(debts),
                instalments=instalments_text(part for debt in debts for part in debt.instalments),
            )

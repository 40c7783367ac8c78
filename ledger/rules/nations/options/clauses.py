"""The forms of the nation game's clauses, with only what the parties have to give (N24, N25, N28)."""

from collections.abc import Callable, Iterator, Sequence

from ledger.agreements.terms import Clause, players, who
from ledger.i18n import _
from ledger.i18n.naming import shown
from ledger.options.offers import Chosen, Counters, Field, Form, Option, Pick, Quantity, Step
from ledger.options.seat import Seat
from ledger.rules.nations.options.pickers import able_on, cell_pick, own_free_units, units_field
from ledger.rules.nations.state import World
from ledger.rules.nations.treaties import clauses, money_clauses

Parties = Sequence[str]


def forms_of(clause: type[Clause], seat: Seat[World], parties: Parties) -> Iterator[Form]:
    if clause not in _FORMS:
        yield from clause.forms(seat, parties)
    elif (form := _FORMS[clause](seat.state, parties)).has_choices:
        yield form


def _pays(state: World, parties: Parties) -> Form:
    hint = _("Left empty, it is due in the turn of signing.")
    fields: dict[str, Field | Step] = {
        "amount": Quantity(_("How much?"), unit="UM"),
        "by_turn": Quantity(_("By the end of which turn?"), state.turn, hint=hint, optional=True),
    }
    return Form(money_clauses.Pays, _("One payment"), fields | who(parties))


def _pays_per_turn(_state: World, parties: Parties) -> Form:
    fields = {"amount": Quantity(_("How much each turn?"), unit="UM"), **who(parties)}
    return Form(money_clauses.PaysPerTurn, _("A payment each turn"), fields)


def _repays(_state: World, parties: Parties) -> Form:
    fields = {
        "debtor": Pick(_("Who repays?"), players(parties)),
        "price": Quantity(_("How much for each unit?"), default=money_clauses.DEFAULT_BLOOD_PRICE, unit="UM"),
    }
    hint = _("For the leased or stationed units that fall.")
    return Form(money_clauses.Repays, _("Repayment of losses"), fields, hint=hint)


def _lender(state: World, parties: Parties) -> Pick:
    return Pick(_("Whose units?"), players([party for party in parties if own_free_units(state, party)]))


def _leases(state: World, parties: Parties) -> Form:
    def units(chosen: Chosen) -> Counters:
        return units_field(state, chosen["debtor"], own_free_units(state, chosen["debtor"]))

    hint = _("The employer commands them, and they stay their owner's.")
    fields: dict[str, Field | Step] = {**who(parties), "debtor": _lender(state, parties), "units": units}
    return Form(clauses.Leases, _("Lease of units"), fields, hint=hint)


def _stations(state: World, parties: Parties) -> Form:
    def cell(chosen: Chosen) -> Pick:
        own, hosts = own_free_units(state, chosen["debtor"]), set(parties) - {chosen["debtor"]}
        cells = [cell for host in hosts for cell in state.nations[host].held if able_on(state, cell, own)]
        return cell_pick(state, _("Which cell?"), cells, lambda cell: shown(state.land[cell].holder))

    def units(chosen: Chosen) -> Counters:
        own = own_free_units(state, chosen["debtor"])
        return units_field(state, chosen["debtor"], able_on(state, chosen["cell"], own))

    fields: dict[str, Field | Step] = {"debtor": _lender(state, parties), "cell": cell, "units": units}
    return Form(clauses.Stations, _("Stationing of units"), fields, hint=_("Only between allies."))


def _spares(_state: World, parties: Parties) -> Form:
    hint = _("The employer won't send the hired units against their owner.")
    return Form(clauses.Spares, _("Sparing the lessor"), who(parties), hint=hint)


def _defends(_state: World, parties: Parties) -> Form:
    return Form(
        clauses.Defends, _("Protection"), who(parties), hint=_("One sends units when the other calls.")
    )


def _mutual_defence(_state: World, _parties: Parties) -> Form:
    return Form(clauses.MutualDefence, _("Mutual defence"), hint=_("Each sends units when another calls."))


def _cedes(state: World, parties: Parties) -> Form:
    land = state.land
    cells = [
        cell
        for cell, one in land.items()
        if one.owner in parties and not one.metropole and one.occupier in (None, *parties)
    ]

    def beneficiary(chosen: Chosen) -> Pick:
        one = land[chosen["cell"]]
        takers = [one.occupier] if one.occupier else [party for party in parties if party != one.owner]
        return Pick(_("To whom?"), players(takers))

    fields: dict[str, Field | Step] = {
        "cell": cell_pick(state, _("Which cell?"), cells, lambda cell: _standing(state, cell)),
        "beneficiary": beneficiary,
    }
    return Form(
        clauses.Cedes,
        _("Cession of a cell"),
        fields,
        hint=_(
            "An occupied cell needs a peace clause too. Under a peace, it costs {unrest} happiness.",
            unrest=state.house_rules.cession_happiness,
        ),
        make=lambda chosen: clauses.Cedes(debtor=land[chosen["cell"]].owner, **chosen),
    )


def _returns(state: World, parties: Parties) -> Form:
    cells = [
        cell
        for party in parties
        for cell in state.nations[party].occupied
        if state.land[cell].owner in parties
    ]

    def make(chosen: Chosen) -> clauses.Returns:
        land = state.land[chosen["cell"]]
        return clauses.Returns(debtor=land.holder, beneficiary=land.owner, cell=chosen["cell"])

    fields = {"cell": cell_pick(state, _("Which cell?"), cells, lambda cell: _standing(state, cell))}
    return Form(clauses.Returns, _("Return of an occupied cell"), fields, make=make)


def _standing(state: World, cell: str) -> str:
    land = state.land[cell]
    if land.occupier:
        return _("{owner}, occupied by {occupier}", owner=land.owner, occupier=land.occupier)
    return shown(land.owner)


def _grants(state: World, parties: Parties) -> Form:
    def resource(chosen: Chosen) -> Pick:
        names = sorted(set(state.resources_held(chosen["debtor"])))
        return Pick(_("Which resource?"), [Option(name, name) for name in names])

    holders = Pick(_("Who promises?"), players([party for party in parties if state.resources_held(party)]))
    fields: dict[str, Field | Step] = {**who(parties), "debtor": holders, "resource": resource}
    hint = _("Its use, for recruiting and for actions. Its income stays with its holder.")
    return Form(clauses.Grants, _("Grant of a resource"), fields, hint=hint)


_FORMS: dict[type[Clause], Callable[[World, Parties], Form]] = {
    money_clauses.Pays: _pays,
    money_clauses.PaysPerTurn: _pays_per_turn,
    money_clauses.Repays: _repays,
    clauses.Leases: _leases,
    clauses.Stations: _stations,
    clauses.Spares: _spares,
    clauses.Defends: _defends,
    clauses.MutualDefence: _mutual_defence,
    clauses.Cedes: _cedes,
    clauses.Returns: _returns,
    clauses.Grants: _grants,
}

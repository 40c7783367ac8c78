"""What a side is told in private: its own troops, and a map of what it knows (O11)."""

from collections.abc import Iterator

from ledger.agreements.secrecy import secret_brief
from ledger.i18n import _, listing, ngettext
from ledger.names import REFEREE
from ledger.rules.operations.battle.encounters import intent_text
from ledger.rules.operations.battle.plans import plan_text
from ledger.rules.operations.changes import PenaltyBlocked
from ledger.rules.operations.forces import Troop, assets_text
from ledger.rules.operations.grid import cell_name, column_name
from ledger.rules.operations.kinds import kind_name
from ledger.rules.operations.movement.travel import has_free_move
from ledger.rules.operations.scores import army_combat, battle_score, mounts
from ledger.rules.operations.sight import cells_of_note, view_of, view_text
from ledger.rules.operations.state import HALVES, Intent, Sighting, Theatre
from ledger.rules.operations.supply import feeding_place, food_of

_INDENT = "    "


def brief(state: Theatre, actor: str) -> list[str]:
    sides = state.players() if actor == REFEREE else [actor]
    own = [troop for side in sides for troop in state.truth.of(side)]
    enemies = [sighting for (side, _name), sighting in state.seen.items() if side not in sides]
    unit = state.setup.unit_size
    lines = [
        ngettext(
            "Day {day}, {half}. A unit is {count} soldier.",
            "Day {day}, {half}. A unit is {count} soldiers.",
            unit,
            day=state.turn,
            half=_(HALVES[state.half]),
        ),
        "",
        *_map(state, own, enemies),
        "",
    ]
    for number, troop in enumerate(own, start=1):
        view = view_of(state, troop).model_copy(update={"assets": list(troop.assets)})
        lines += [f"{number}. {view_text(view)}", *(_INDENT + note for note in troop_notes(state, troop))]
    for index, sighting in enumerate(enemies):
        text = view_text(sighting.view)
        if sighting.hidden:
            text = _("Hidden, as last seen in entry {entry}: {troop}", entry=sighting.entry, troop=text)
        lines.append(f"{_letter(index)}. {text}")
    return [
        *lines,
        *_ground(state, cells_of_note(state) if actor == REFEREE else {t.cell for t in own if t.soldiers}),
        *_encounters(state, sides),
        *secrets_of(state, actor),
    ]


def secrets_of(state: Theatre, actor: str) -> list[str]:
    plans = (plan_text(side, plan) for (side, _cell), plan in state.plans.items() if actor in (side, REFEREE))
    return [*plans, *secret_brief(state, None if actor == REFEREE else actor)]


def _letter(index: int) -> str:
    return column_name(index).lower()


def _map(state: Theatre, own: list[Troop], enemies: list[Sighting]) -> Iterator[str]:
    marks: dict[str, list[str]] = {}
    for number, troop in enumerate(own, start=1):
        if troop.soldiers:
            marks.setdefault(troop.cell, []).append(str(number))
    for index, sighting in enumerate(enemies):
        if sighting.view.soldiers:
            marks.setdefault(sighting.view.cell, []).append(_letter(index) + "?" * sighting.hidden)

    def drawn(cell: str, ground: str) -> str:
        return f"{ground}{'*' * (cell in state.setup.sites)} {','.join(marks.get(cell, ()))}".rstrip()

    rows = state.grid.rows
    table = [
        ["", *map(column_name, range(len(rows[0])))],
        *(
            [str(y + 1), *(drawn(cell_name(x, y), mark) for x, mark in enumerate(row))]
            for y, row in enumerate(rows)
        ),
    ]
    widths = [max(3, *map(len, column)) for column in zip(*table, strict=True)]
    for line in table:
        yield "  ".join(text.ljust(width) for text, width in zip(line, widths, strict=True)).rstrip()
    yield _(
        "(. open, u urban, # impassable, * place; numbers are your troops, letters the enemy's, "
        "? as last seen)"
    )


def troop_notes(state: Theatre, troop: Troop) -> Iterator[str]:
    if troop.soldiers and not state.ended:
        free = [
            *([_("a move")] if has_free_move(state, troop) else []),
            *([_("a mounted move")] if mounts(state, troop, fresh=True) else []),
            *([] if troop.has_attacked else [_("an attack")]),
        ]
        yield _("Still free: {actions}.", actions=", ".join(free)) if free else _("No free action left.")
        if place := feeding_place(state, troop):
            yield _("Fed tonight by the {place}.", place=kind_name(place))
        else:
            rations = sum(asset.left or 0 for asset in food_of(state, troop))
            yield _(
                "Rations: {rations}, and it needs {units} at dusk.", rations=rations, units=state.units(troop)
            )
    if troop.blocked:
        yield PenaltyBlocked(side=troop.side, troop=troop.name, penalty=troop.blocked).tell()
    for day in sorted({day for day, _count in troop.convalescents}):
        count = sum(count for its_day, count in troop.convalescents if its_day == day)
        yield ngettext(
            "{count} wounded returns on day {day}.", "{count} wounded return on day {day}.", count, day=day
        )
    last = state.seen.get(troop.key)
    if last is None:
        yield _("The enemy has never seen it.")
    elif last.hidden or last.view.cell != troop.cell:
        yield _("The enemy last saw it at {cell}.", cell=last.view.cell)


def _ground(state: Theatre, held: set[str]) -> Iterator[str]:
    """Places and what lies about: as it is on the cells `held`, and elsewhere as last seen."""
    for cell, place in state.setup.sites.items():
        notes = [kind_name(place)]
        if holders := state.towers.get(cell):
            notes.append(_("held by {sides}", sides=", ".join(holders)))
            notes.append(_("its peek is used") if cell in state.peeked else _("its peek is unused"))
        is_spent = state.ended or cell in state.truth.harvested
        if (kind := state.place(cell).yields) and cell in held and not is_spent:
            notes.append(_("1 {asset} to take today", asset=kind_name(kind)))
        yield _("{cell}: {facts}.", cell=cell, facts=", ".join(notes))
    for cell, assets in sorted(state.known_piles(held).items()):
        yield _("On the ground at {cell}: {assets}.", cell=cell, assets=assets_text(assets))


def _encounters(state: Theatre, sides: list[str]) -> Iterator[str]:
    for cell, encounter in state.encounters.items():
        if battle := encounter.battle:
            for side in battle.sides:
                morale = battle_score(state, battle, state.truth.at(cell, side), "morale")
                yield _(
                    "{side} in the battle at {cell}: combat {combat}, morale {morale}.",
                    side=side,
                    cell=cell,
                    combat=army_combat(state, battle, side),
                    morale=morale,
                )
        else:
            planned = {
                side: Intent(stance=plan.stance, target=listing(s for s in encounter.sides if s != side))
                for side, plan in encounter.planned.items()
                if plan.stance
            }
            known = {
                side: intent for side, intent in (encounter.sealed | planned).items() if side in sides
            } | encounter.intents
            yield from (intent_text(side, cell, intent) for side, intent in known.items())

"""The part of a starter that the referee's sheets give."""

from collections import Counter
from collections.abc import Iterator, Mapping

from ledger.i18n import _
from ledger.inputs.sheets.finding import NoTable, TableFinder
from ledger.inputs.sheets.grid import Grid, SheetFault
from ledger.inputs.sheets.notices import notice, noticing
from ledger.inputs.sheets.tables import Faults
from ledger.inputs.starters import StarterOptions, comment, toml_key, toml_text
from ledger.names import fold
from ledger.rules.nations.setup.sheet_layouts import ARMIES_BY_TYPE, LAYOUTS, TABLES
from ledger.rules.nations.setup.sheet_tables import resources_named, table_rows, types_in
from ledger.rules.nations.units import BUILT_IN_SCORES, Domain, Tier, unit_lexicon

_AZGAAR_TYPES: dict[str, tuple[Tier, Domain]] = {
    "infantry": ("basic", "land"),
    "archers": ("basic", "land"),
    "cavalry": ("medium", "land"),
    "artillery": ("medium", "land"),
    "fleet": ("medium", "naval"),
    "armored": ("elite", "land"),
    "aviation": ("medium", "air"),
    "magical": ("elite", "land"),
}


def find_tables(options: StarterOptions) -> dict[str, Grid]:
    """The map may be among the sheets, as when a whole folder is given."""
    finder = TableFinder(LAYOUTS)
    grids: dict[str, Grid] = {}
    for path in dict.fromkeys(options.sheets):
        try:
            found = finder.tables(path)
        except NoTable:
            if path != options.map or len(options.sheets) == 1:
                raise
            continue
        for table, grid in found.items():
            if table in grids:
                message = _("The table “{table}” is already in {file}.", table=table, file=grids[table].place)
                raise SheetFault(message, None, grid)
            grids[table] = grid
    return grids


def opening(options: StarterOptions, grids: Mapping[str, Grid]) -> str:
    paths = {str(path): options.path_to(path) for path in options.sheets}
    lines = [
        comment(
            _("A campaign already under way: the turn to play next, and the sheets that give its state.")
        ),
        "[opening]",
        f"turn = {options.turn or 1}",
    ]
    for table in TABLES:
        if grid := grids.get(table):
            source = paths[grid.file] + ("" if grid.sheet is None else f"#{grid.sheet}")
            lines.append(f"{table} = {toml_text(source)}")
        else:
            lines.append(f'# {table} = "….csv"')
    return "\n".join(lines)


def resources_in(grids: Mapping[str, Grid]) -> list[str]:
    """The commonest first."""
    rows = table_rows("territory", grids, Faults())
    names = resources_named({"territory": rows})
    spellings = {fold(name): name for name in reversed(names)}
    return [spellings[key] for key, _count in Counter(map(fold, names)).most_common()]


def azgaar_types(grids: Mapping[str, Grid]) -> Iterator[str]:
    """Its table of armies names these types, and gives them no scores."""
    declared = unit_lexicon(types_in(grids))
    headers = [*ARMIES_BY_TYPE.headers(grids["armies"])] if "armies" in grids else []
    with noticing():  # which are given when the nations are read for good, with all the types
        nations = table_rows("nations", grids, Faults(), _AZGAAR_TYPES)
    for row in nations or ():
        # A "Fleet" may also list its ships.
        headers += [text for key, (_index, text) in row.columns.items() if row[key].isdigit()]
    for name in {fold(header): header for header in headers}.values():
        if fold(name) in _AZGAAR_TYPES and not declared.knows(name):
            tier, domain = _AZGAAR_TYPES[fold(name)]
            attack, defence, initiative = BUILT_IN_SCORES[tier]
            message = _(
                "no sheet gives the scores of “{name}”, so they are a guess: "
                "attack {attack}, defence {defence}.",
                name=name,
                attack=attack,
                defence=defence,
            )
            notice(grids.get("armies") or grids["nations"], message)
            yield "\n".join(
                [
                    comment(
                        _("The armies name this type without its scores. These are a guess: check them.")
                    ),
                    f'[units.{toml_key(name)}]\ntier = "{tier}"\ndomain = "{domain}"',
                    f"attack = {attack}\ndefence = {defence}\ninitiative = {initiative}",
                ]
            )

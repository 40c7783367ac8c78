"""Changing the world from a file or from the form of prices (N40), after a look at what it changes."""

from pathlib import Path
from typing import Any

from starlette.responses import Response

from commands.desk.uploads import save_uploads, without_folder
from commands.desk.visit import HOME, Page, Redirect, Visit, done, go
from commands.forms.controls import Control, Values, control_of, keys_of
from commands.receipts import referees_receipt
from commands.revising import revise
from ledger.errors import Refusal
from ledger.i18n import _
from projections.prices import PriceRow

_TILESETS = (".tsx", ".tsj")  # which come with a Tiled map


def show(visit: Visit) -> Response:
    return visit.render("revise")


def _moved_on() -> Refusal:
    return Refusal(_("The campaign has moved on since this was shown. Nothing was recorded: look again."))


def take(visit: Visit) -> Redirect:
    if visit.text("record"):
        path, because, head = visit.kept("revision")
        if head != visit.game.head:
            raise _moved_on()
        receipt, picture = revise(visit.service, path, because)
        if not receipt.outcome.records:
            return done(HOME, notice=picture)
        return done(HOME, receipt=referees_receipt(visit.service, receipt), notice=picture)
    folder = visit.desk.scratch_folder()
    paths = save_uploads(visit, "files", folder)
    if text := visit.text("tables"):
        paths.append(folder / "revision.toml")
        paths[-1].write_text(text, encoding="utf-8")
    candidates = [path for path in paths if path.suffix.lower() == ".toml"] or paths
    candidates = [path for path in candidates if path.suffix.lower() not in _TILESETS]
    if len(candidates) != 1:
        raise Refusal(_("Give one map, one sheet of units, or one setup with the files that it names."))
    return _previewed(visit, candidates[0])


def _previewed(visit: Visit, path: Path, **carried: Any) -> Redirect:
    because, head = visit.text("because"), visit.game.head
    try:
        revision = revise(visit.service, path, because, dry_run=True)
    except Refusal as refusal:  # the referee knows no file behind the form of prices
        raise Refusal(refusal.message if carried else without_folder(refusal, path.parent)) from None
    warnings = [warning.text for warning in revision.receipt.outcome.warnings]
    if not (changes := revision.changes()):
        raise Refusal("\n".join([_("This file changes nothing, so nothing was recorded."), *warnings]))
    return go("revise", revision=(path, because, head), changes=changes, warnings=warnings, **carried)


def _prices(visit: Visit, typed: Values) -> list[tuple[PriceRow, dict[str, Control]]]:
    rows: list[PriceRow] = list(visit.game_part("prices").rows(visit.game.state))
    # Each name holds the figure that was shown, so that an old page can't undo a revision made since.
    return [
        (row, {key: control_of(f"{key}.{name}.{it.default}", it, typed) for key, it in row.fields.items()})
        for row, name in zip(rows, keys_of(row.heading for row in rows), strict=True)
    ]


def show_prices(visit: Visit) -> Response:
    groups: dict[str, list[tuple[PriceRow, dict[str, Control]]]] = {}
    for row, controls in _prices(visit, {}):
        groups.setdefault(row.group, []).append((row, controls))
    return visit.render("prices", groups=groups)


def take_prices(visit: Visit) -> Redirect:
    """The figures that were changed are written as a revision's file."""
    typed, tables = {name: visit.text(name) for name in visit.form}, []
    for row, controls in _prices(visit, typed):
        for control in controls.values():
            if control.name not in typed:
                raise _moved_on()
            if control.fault:
                raise Refusal(control.fault).at(f"{row.label}, {control.field.label}")
        changed = [key for key, control in controls.items() if control.value != row.fields[key].default]
        if changed:
            tables += [row.heading, *(f"{key} = {controls[key].value}" for key in changed)]
    if not tables:
        raise Refusal(_("No figure was changed, so nothing was recorded."))
    path = visit.desk.scratch_folder() / "prices.toml"
    path.write_text("\n".join(tables), encoding="utf-8")
    return _previewed(visit, path, typed=typed, origin="prices")


PAGES = [Page("revise", show, take), Page("prices", show_prices, take_prices)]

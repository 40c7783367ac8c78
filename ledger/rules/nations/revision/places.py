"""Places' names and landscapes, which no rule reads: a revision changes any number in one event (N40)."""

from collections.abc import Collection

from ledger.core.model import Event, Model
from ledger.i18n import _, listing, ngettext
from ledger.inputs.maps.board import Board, Landscape
from ledger.rules.nations.state import World

_MOST_TOLD = 5


class Places(Model):
    """By cell. None removes what it had."""

    labels: dict[str, str | None]
    landscapes: dict[str, Landscape | None]

    def put_on(self, board: Board) -> Board:
        changes: dict[str, dict[str, object]] = {
            name: {"label": label} for name, label in self.labels.items()
        }
        for name, landscape in self.landscapes.items():
            changes.setdefault(name, {})["landscape"] = landscape
        return board.with_changes(changes)


class PlacesRevised(Event):
    TYPE = "revision.places"
    places: Places

    def apply(self, state: World) -> None:
        for cell in self.places.labels:
            state.former_labels[cell] = (*state.former_labels.get(cell, ()), state.board.cells[cell].label)
        state.board = self.places.put_on(state.board)
        state.forget_names()

    def tell(self) -> str:
        labels, changes = self.places.labels, []
        if len(labels) > _MOST_TOLD:
            changes.append(_("new names for {cells}", cells=_few_or_count(labels)))
        else:
            changes += [
                _("{cell} is called “{name}”", cell=cell, name=label)
                if label
                else _("{cell} loses its name", cell=cell)
                for cell, label in labels.items()
            ]
        if self.places.landscapes:
            changes.append(_("new terrain for {cells}", cells=_few_or_count(self.places.landscapes)))
        return _("On the map: {changes}.", changes=_("; ").join(changes))


def _few_or_count(cells: Collection[str]) -> str:
    if len(cells) <= _MOST_TOLD:
        return listing(cells)
    return ngettext("{count} cell", "{count} cells", len(cells))

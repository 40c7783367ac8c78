"""The entry that revises the world, and the moment when its changes take hold (N40)."""

from typing import Any, get_args

from pydantic import Field, JsonValue

from ledger.core.act import Act
from ledger.core.amend import french_with_reason
from ledger.core.deadlines import clock_in_words
from ledger.core.model import Event, Model, Order
from ledger.core.state import Clock
from ledger.errors import Refusal
from ledger.i18n import N_, _
from ledger.i18n.terminal import terminal_or_page
from ledger.language.slots import Text
from ledger.rules.nations.founding import check_metropole
from ledger.rules.nations.revision.applying import foreseen, newcomers, put, use_of, value_at
from ledger.rules.nations.revision.edit import Edit, Source
from ledger.rules.nations.revision.places import Places, PlacesRevised
from ledger.rules.nations.revision.wording import edit_text, subject_of
from ledger.rules.nations.state import World
from ledger.rules.nations.units import type_name

# What is removed goes after all that could have needed it.
_REMOVAL_ORDER = {"actions": 1, "units": 2, "holdings": 3, "resources": 4}


class Rewritten(Model):
    """What a whole file says that it didn't say before."""

    source: Source
    said: list[Edit]


class WorldRevised(Event):
    TYPE = "world.revised"
    because: str
    file: Rewritten | None = None

    def apply(self, state: World) -> None:
        if self.file:
            said = {edit.place: edit.value for edit in self.file.said}
            # A setup speaks for the map and the sheet that it names.
            for source in get_args(Source) if self.file.source == "setup" else [self.file.source]:
                state.files_said[source] = state.files_said.get(source, {}) | said

    def tell(self) -> str:
        return _("The referee revises the world: “{because}”", because=self.because)


class _Edited(Event):
    edit: Edit
    before: Any = None
    people: int | None = None  # who join the cell's holder, so that it has as many as its cells

    def take_hold(self, state: World) -> None:
        put(state, self.edit)
        if self.people:
            state.nations[state.land[self.edit.name].holder].population += self.people


class EditMade(_Edited):
    TYPE = "revision.edit"
    from_turn: int | None = None  # None if it holds at once

    def apply(self, state: World) -> None:
        state.edited[self.edit.place] = self.edit
        if self.from_turn is None or self.edit.table == "house_rules":  # those wait with the amendments
            self.take_hold(state)
        else:
            state.pending_edits[self.edit.place] = self.edit

    def tell(self) -> str:
        if self.edit.table == "clock":
            return " ".join(clock_in_words(Clock.model_validate(self.edit.value)))
        change = edit_text(self.edit, self.before, self.people)
        if self.from_turn is None:
            return _("At once: {change}.", change=change)
        return _("From turn {turn}: {change}.", turn=self.from_turn, change=change)


class EditTookHold(_Edited):
    TYPE = "revision.took_hold"

    def apply(self, state: World) -> None:
        del state.pending_edits[self.edit.place]
        self.take_hold(state)

    def tell(self) -> str:
        return _("Now in force: {change}.", change=edit_text(self.edit, self.before, self.people))


class RemovalLapsed(Event):
    TYPE = "revision.lapsed"
    edit: Edit

    def apply(self, state: World) -> None:
        del state.pending_edits[self.edit.place]

    def tell(self) -> str:
        return _("Not removed after all, since it has come into use: {what}.", what=subject_of(self.edit))


class Revise(Order):
    """A revision of the world. Its edits are made from a file, by `revision.reading`."""

    VERB = "revise"
    ENGLISH = ("revise because {because}",)
    FRENCH = french_with_reason("révise|réviser")
    HELP = N_(
        "Change unit types, resources, cells, actions or house rules, with the command “campaign revise”."
    )
    EXAMPLE = 'referee: revise because "new prices"'
    RULE = "N40"
    GIVEN_BY = "referee"
    because: Text
    edits: list[Edit] = Field(default_factory=list)
    places: Places | None = None
    file: Rewritten | None = None

    def check(self, state: World) -> list[JsonValue]:
        """Refuse, or return what each edit replaces."""
        future, befores = foreseen(state), []
        for edit in self.edits:
            befores.append(value_at(future, edit.place))
            put(future, edit)
        for edit in self.edits:
            _check(future, edit)
        return befores

    def decide(self, state: World, act: Act) -> None:
        if not (self.edits or self.places or self.file):
            raise Refusal(
                terminal_or_page(
                    _("A revision is read from a file: campaign revise FILE --because TEXT"),
                    _("A revision has pages of its own, under “Rulings”."),
                )
            )
        befores = self.check(state)
        act.emit(WorldRevised(because=self.because, file=self.file))
        new_cells = {edit.name for edit in self.edits if edit.table == "cells"}
        for edit, before in zip(self.edits, befores, strict=True):
            is_new = before is None and edit.place not in state.pending_edits
            describes_new_cell = edit.table in ("sea", "population") and edit.name in new_cells
            if is_new or describes_new_cell or edit.table in ("called", "clock"):
                act.emit(EditMade(edit=edit, before=before, people=newcomers(state, edit) or None))
            else:
                act.emit(EditMade(edit=edit, before=before, from_turn=state.turn + 1))
        if self.places:
            act.emit(PlacesRevised(places=self.places))


def _check(future: World, edit: Edit) -> None:
    if use := use_of(future, edit):
        message = _("What is in use can't be removed ({what}): {use}.", what=subject_of(edit), use=use)
        raise Refusal(message, "N40", key=[edit.table, type_name(edit.name)])
    if edit.table == "borders" and not edit.value and (land := future.land.get(edit.name)) and land.metropole:
        nation = future.nations[land.owner]
        cells = [cell for cell in nation.held if future.land[cell].metropole]
        try:
            check_metropole(future.board, cells, nation.capital)
        except Refusal as refusal:
            raise Refusal(refusal.message, refusal.rule, key=["map", "borders", edit.name]) from None


def bring_revisions_into_force(state: World, act: Act) -> None:
    """Apply the edits that were waiting, as a turn ends, after its income and upkeep."""

    def rank(edit: Edit) -> int:
        return _REMOVAL_ORDER.get(edit.table, 0) if edit.value is None else 0

    for edit in sorted(state.pending_edits.values(), key=rank):
        if use_of(state, edit):
            act.emit(RemovalLapsed(edit=edit))
        else:
            before, people = value_at(state, edit.place), newcomers(state, edit) or None
            act.emit(EditTookHold(edit=edit, before=before, people=people))

"""Changing, adding and removing a draft's orders by their forms, for a player's page and the desk alike.

Every button of `draft.html` is named `edit`. The seat is the game before the draft's first order.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from commands.drafts import Draft, Editing
from commands.forms.changing import form_for
from commands.forms.filling import ROOT, Filling, filled, offers_by_key, own_inputs
from commands.forms.prefilling import Inputs
from commands.forms.rulings import title_of
from ledger.core.act import Command
from ledger.core.later import CancelLater, Later
from ledger.core.model import Json, Order, Phrase
from ledger.core.state import GameState
from ledger.core.trial import try_orders
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.intake.seats import seat_after
from ledger.language.parser import command_in
from ledger.language.writer import order_text
from ledger.names import REFEREE
from ledger.options.offering import first_words, offers
from ledger.options.offers import Answer, Chosen, Field, Form, Offer, Parts, Quantity, Step, Words
from ledger.options.seat import Seat

_AS_READ = "as read"  # in place of an offer's key: the form of what the row holds
_DICE = "table_dice"


class MenuItem(NamedTuple):
    key: str
    label: str
    note: str


def edit_draft(draft: Draft, fields: Mapping[str, str], seat: Callable[[], Seat[Any]]) -> bool:
    """Takes the answers to its questions, and the button that was pressed. False if that was another's."""
    draft.take_answers(fields)
    action, _space, target = fields.get("edit", "").partition(" ")
    if "editor" in fields and draft.editing:
        Editor(draft, seat()).take(action, target, fields)
        return True
    draft.editing, place = None, re.fullmatch(r"([0-9]{1,5}) ([0-9]{1,5})", target)
    if action == "add":
        draft.editing = Editing()
    elif place and int(place[1]) < len(draft.rows):
        editing = Editing(int(place[1]), int(place[2]))
        if action == "remove":
            draft.put(editing, "")
        else:
            draft.editing = editing
            Editor(draft, seat()).open(_AS_READ)
    return bool(action) or "editor" in fields


class Editor:
    """The open form of a draft, or else the menu of the orders that may go in that place."""

    def __init__(self, draft: Draft, seat: Seat[Any]) -> None:
        assert draft.editing is not None
        self._draft, self._editing = draft, draft.editing
        self.row = draft.row_at(self._editing)
        self.seat, self._is_sure = seat_after(seat, draft.orders_before(self._editing))
        self.is_refused = False  # known once the form is filled
        self._line = draft.line_at(self._editing)
        self._command = _command(self.seat, self._line) if self._line else None
        self._absent = self._command.absent if self._command else None

    @cached_property
    def filling(self) -> Filling | None:
        found = self._form(self._editing.offer)
        return filled(found[0], self._editing.inputs) if found else None

    @cached_property
    def menu(self) -> dict[str, list[MenuItem]]:
        """By heading. What is offered comes first; the last heading has every order, offered or not."""
        menu: dict[str, list[MenuItem]] = {}
        for key, offer in sorted(
            self._offers.items(), key=lambda pair: (not pair[1].about, not pair[1].group)
        ):
            note = offer.hint if isinstance(offer, Form) else offer.consequence
            heading = offer.about.title if offer.about else offer.group or _("Other orders")
            menu.setdefault(heading, []).append(MenuItem(key, offer.label, note))
        every = (
            MenuItem(f"verb {verb}", _title(order), _(order.HELP)) for verb, order in self._orders.items()
        )
        return menu | {_("Every order"): sorted(every, key=lambda item: item.label)}

    def take(self, action: str, key: str, fields: Mapping[str, str]) -> None:
        if action == "cancel":
            self._draft.editing = None
        elif action and action != "keep":
            self.open(key)
        elif found := self._form(self._editing.offer):
            # The draft's preview is the judge: this trial knows neither an edited post nor a later answer.
            form = replace(found[0], check=None) if action else found[0]
            self._go_on(form, {**fields, "ok": key} if action else fields)

    def open(self, key: str) -> None:
        """With a key that is no offer's, the menu."""
        self._editing.offer, self._editing.inputs = "", {}
        if found := self._form(key):
            if found[0].fields or key != _AS_READ:  # an order with no field can only be replaced
                self._editing.offer = key
                self._go_on(*found)
        elif key and isinstance(offer := self._offers.get(key), Answer):
            self._put(self._as_command(offer.order, {}))

    def _go_on(self, form: Form, sent: Mapping[str, str]) -> None:
        if isinstance(order := filled(form, sent).phrase, Order):
            self._put(self._as_command(order, sent))
        else:
            self._editing.inputs = own_inputs(sent)

    def _put(self, command: Command) -> None:
        self._draft.put(self._editing, order_text(command))
        self._draft.editing = None

    def _as_command(self, order: Order, inputs: Mapping[str, str]) -> Command:
        """Another order than the one that was shown to break a promise must be confirmed anew."""
        if not self._command or self._editing.offer != _AS_READ:
            return Command(self.seat.actor, order, absent=self._absent)
        dice = _dice_in(inputs.get(f"{ROOT}.{_DICE}", "")) or None
        anyway = self._command.anyway and order == self._command.order
        return self._command._replace(order=order, anyway=anyway, dice=dice)

    def _form(self, key: str) -> tuple[Form, Inputs] | None:
        seat, command = self._players_seat, self._command
        understood = self.row.understood if self.row and not self._line else {}
        if key == _AS_READ and command and isinstance(later := command.order, Later):
            form, inputs = form_for(seat, type(later.order), dict(later.order))
            form = _with_turn(form, later, seat.state)
        elif key == _AS_READ and command:
            form, inputs = form_for(seat, type(command.order), dict(command.order))
            if command.dice:
                form, inputs[f"{ROOT}.{_DICE}"] = _with_dice(form), " ".join(map(str, command.dice))
            elif form.fields and _may_wait(command) and not self._draft.corrects:
                form = _with_turn(form, None, seat.state)
        elif key == _AS_READ and (order := self._orders.get(understood.get("verb", ""))):
            form, inputs = form_for(seat, order, _values_in(understood, order))
        elif key.startswith("verb ") and (order := self._orders.get(key.removeprefix("verb "))):
            form, inputs = form_for(seat, order, {})
        elif key and isinstance(offer := self._offers.get(key), Form):
            form, inputs = offer, {}
        else:
            return None
        label = title_of(form.phrase) if seat.actor == REFEREE else form.label  # type: ignore[arg-type]
        if key == _AS_READ and label == first_words(form.phrase):  # a bare verb makes no title
            label = _("Change this order")
        return replace(form, label=label, check=self._refusal), inputs

    def _refusal(self, order: Order) -> str | None:
        """After dice or a secret nothing is sure, so it is left to the preview."""
        command = Command(self.seat.actor, order, True, absent=self._absent)
        refusal = self._is_sure and try_orders(self.seat.rules, self.seat.state, [command]).refusal
        self.is_refused = bool(refusal)
        return str(refusal) if refusal else None

    @cached_property
    def _players_seat(self) -> Seat[Any]:
        """That of the absent player, where the referee answers for one."""
        return replace(self.seat, actor=self._absent or self.seat.actor)

    @cached_property
    def _offers(self) -> dict[str, Offer]:
        return offers_by_key(offers(self._players_seat))

    @cached_property
    def _orders(self) -> dict[str, type[Order]]:
        other = "player" if self._players_seat.actor == REFEREE else "referee"
        orders = self.seat.rules.orders.items()
        return {verb: order for verb, order in orders if other != order.GIVEN_BY and verb != "revise"}


def _command(seat: Seat[Any], line: str) -> Command | None:
    return command_in(line, seat.rules, seat.state, seat.actor)


def _title(order: type[Order]) -> str:
    return title_of(order) if order.GIVEN_BY == "referee" else first_words(order)


def _values_in(stored: Json, order: type[Order]) -> dict[str, Any]:
    """The fields that are whole, of an order that isn't."""
    values = {}
    for name, info in order.model_fields.items():
        if name in stored:
            with suppress(ValidationError, Refusal):
                values[name] = TypeAdapter(info.rebuild_annotation()).validate_python(stored[name])
    return values


def _with_dice(form: Form) -> Form:
    box = Words(_("Dice rolled at the table"), read=_dice_in, optional=True)
    return _with_field(form, _DICE, box, lambda order, _dice: order)


def _may_wait(command: Command) -> bool:
    """K13: whether it could be left for a later turn."""
    return command.actor != REFEREE and not isinstance(command.order, CancelLater)


def _with_turn(form: Form, later: Later | None, state: GameState) -> Form:
    was_for = later.turn_in(state) if later else None

    def wrapped(order: Any, turn: int | None) -> Any:
        return Later(turn=later.turn if later and turn == was_for else turn, order=order) if turn else order

    hint = _("Left empty, it is given now.")
    box = Quantity(_("For which turn?"), state.turn + 1, default=was_for, hint=hint, optional=True)
    return _with_field(form, "later_turn", box, wrapped)


def _with_field(form: Form, name: str, field: Field, finish: Callable[[Phrase, Any], Phrase]) -> Form:
    """One that isn't the order's own. It ends the first step, so that it adds none."""

    def own(chosen: Chosen) -> Chosen:
        return {key: value for key, value in chosen.items() if key != name}

    def unaware(step: Step) -> Step:
        return lambda chosen: step(own(chosen))

    fields: dict[str, Field | Step] = {}
    for key, asked in form.fields.items():
        if isinstance(asked, Parts) or not isinstance(asked, Field):
            fields.setdefault(name, field)
        fields[key] = asked if isinstance(asked, Field) else unaware(asked)
    return replace(
        form,
        fields=fields | {name: field},
        make=lambda chosen: finish(form.made(own(chosen)), chosen.get(name)),
    )


def _dice_in(text: str) -> tuple[int, ...]:
    faces = text.replace(",", " ").split()
    if wrong := next((face for face in faces if not re.fullmatch("[0-9]{1,9}", face)), None):
        raise Refusal(_("“{text}” is not a whole number.", text=wrong[:80]))
    return tuple(map(int, faces))

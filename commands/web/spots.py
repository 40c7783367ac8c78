"""What a tap on a player's map is answered with: what is there, what can be done, and why the rest can't."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from commands.forms.filling import begun_at
from commands.web.player_view import Button, PlayerView
from ledger.errors import Refusal
from ledger.options.offers import Decision, Form, Pick
from projections.own_page import OwnPage, Spot


class Way(NamedTuple):
    """A form, and the spots that it begins with."""

    key: str
    label: str
    note: str
    spots: list[str]


@dataclass
class Tapped:
    name: str = ""
    spot: Spot = field(default_factory=lambda: Spot(""))
    fault: str = ""
    decisions: list[Decision] = field(default_factory=list)
    ways: list[Way] = field(default_factory=list)
    reasons: dict[str, list[str]] = field(default_factory=dict)  # each with what it rules out


def tapped(view: PlayerView, page: OwnPage[Any], text: str) -> Tapped:
    try:
        name = page.named(text)
    except Refusal as refusal:
        return Tapped(fault=str(refusal))
    found = Tapped(name, page.at(name))
    if view.seat.state.ended:
        return found
    found.decisions = [card.decision for card in view.cards if name in card.decision.spots]
    direct = [button.key for button in view.offers_at(name)]
    found.ways = [Way(key, view.forms[key].label, _note(view.forms[key]), [name]) for key in direct]
    for piece in found.spot.reached_from:
        buttons = (button for button in view.offers_at(piece) if button.key not in direct)
        found.ways += filter(None, (_aimed(view, each, page, piece, name) for each in buttons))
    foremost = {label for label, _reason in found.spot.obstacles}
    found.ways.sort(key=lambda way: len(way.spots) == 1 and way.label not in foremost)
    offered = {way.label for way in found.ways}
    for label, reason in found.spot.obstacles:
        if reason and label not in offered:
            found.reasons.setdefault(reason, []).extend([label] if label else [])
    return found


def _note(form: Form) -> str:
    """What it costs or brings, or else the decision that it answers."""
    first = next(iter(form.fields.values()), None)
    hint = (first.hint if isinstance(first, Pick) else "") or form.hint
    return hint or (form.about.title if form.about and form.about.spots else "")


def _aimed(view: PlayerView, button: Button, page: OwnPage[Any], piece: str, target: str) -> Way | None:
    """The form that begins with one of the player's pieces, if its next step can be the target."""
    form = view.forms[button.key]
    filling = begun_at(form, [piece])
    for control in filling.implied if filling.phrase else filling.controls:
        for box in control.boxes:
            if box.option.spot == target:
                note = " · ".join(filter(None, [box.option.note, control.field.hint or form.hint]))
                return Way(button.key, f"{form.label} · {page.spots()[piece]}", note, [piece, target])
    return None

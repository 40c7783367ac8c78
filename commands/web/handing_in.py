"""Giving the order of a form that was sent."""

from collections.abc import Mapping

from commands.service import Service
from commands.web.drafts import Draft
from commands.web.outlook import Outlook
from ledger.errors import NeedsAnyway, Refusal, Unavailable
from ledger.intake.forms import Given, Stale
from ledger.language.writer import with_anyway

LUCK_CHARACTERS = 200


def is_giving(fields: Mapping[str, str]) -> bool:
    return fields.get("action") == "give" or "tap" in fields


def hand_in(service: Service, outlook: Outlook, draft: Draft) -> Given | None:
    """The draft is left as what he should see next: refused, the next order of his post, or empty."""
    form, now = draft.form, outlook.sheet.form
    assert form is not None
    text, *rest = draft.exact or [draft.typed or ""]
    order = outlook.order_in(text)
    luck = draft.fields.get("luck", "")[:LUCK_CHARACTERS] if order and outlook.leads_to_dice(order) else ""
    if draft.fields.get("anyway") and draft.exact:  # the tick is for the order that he saw
        text = with_anyway(text)
    try:
        given = service.give(form, text, luck)
    except Unavailable:
        raise
    except Stale as stale:
        draft.form, draft.stale, draft.status = now._replace(nonce=form.nonce), str(stale), 409
    except Refusal as refusal:
        draft.status = 400
        draft.refusal = None if isinstance(refusal, NeedsAnyway) else str(refusal)  # its preview asks him
    else:
        n, head = service.ledger.head(given.n)
        turn = service.ledger.public_game(n).state.turn if rest else form.turn
        draft.form = form._replace(n=n, head=head, turn=turn)
        draft.fields, draft.given = {"exact": "\n".join(rest)} if rest else {}, n
        return given
    return None

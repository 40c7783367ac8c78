"""A sentence that gives no order, and comes back to one: a condition, a reservation, an edit."""

from typing import Any

from ledger.core.model import Order
from ledger.i18n import _
from ledger.intake.reading.accounting import strangers
from ledger.intake.reading.findings import Findings
from ledger.intake.reading.framing import secrecy
from ledger.intake.reading.tokens import Token, has, naming, says, words_of


def weigh_afterthought(tokens: list[Token], found: Findings) -> None:
    """It may make the orders that it comes back to secret. Any other word of it must be idle."""
    if not found.items or not (unread := strangers(tokens)):
        return
    words, about = [token for token in tokens if token.key[0].isalnum()] or tokens, found.about(tokens)
    opening = next((t for t in words if not t.has("filler", "and") or t.has("this")), words[0])
    is_pointing = has((token for token in words if token.key != "il"), "this", "them", "they")
    if has(unread, "if", "undone", "limiting", "secret") or (is_pointing and has(unread, "later")):
        is_near = (
            is_pointing or len(words) < 8 or naming(words) or has(words, "troops", "agreement", "undone")
        )
    else:
        is_near, about = opening.has("this", "with", "without", "by") or says(words[:1], "but mais"), []
    if (secret := secrecy(tokens)) is not False and has(tokens, "every", "label"):
        about = found.items
    is_near = has(words[:1], "note") or (found.since < 2 and (is_near or has(words[:1], "limiting")))
    for item in about or (found.recent if is_near else []):
        item.frame = item.frame.hiding(secret)
        if not all(token.has("secret", "kept") for token in unread):
            item.why = item.why or _("The post comes back to it: “{words}”", words=words_of(tokens))


def is_plain_correction(tokens: list[Token]) -> bool:
    return has(tokens, "correcting") and all(t.has("unsaid", "correcting", "not") for t in strangers(tokens))


def takes_back(tokens: list[Token]) -> bool:
    """“Just kidding”, “EDIT: 15”, “Or rather 4”."""
    words = [token for token in tokens if token.key[0].isalnum()]
    has_name = naming(words)
    if words and (words[0].has("or") or (has_name and len(words) < 9 and words[0].has("correcting"))):
        return not has(words, "self") or words[0].has("or")
    if len(words) < 7 and not has_name and has(words, "scoffing"):
        return True
    said = next((index for index, token in enumerate(words) if token.has("unsaid")), None)
    return said is not None and not says(words[max(said - 2, 0) : said], "ne not sans")


def corrected(orders: list[Order], said: list[Token], edit: list[Token]) -> list[Order] | None:
    """The orders with the one figure or name that an edit puts in place of one that was `said`."""
    olds = [token for token in said if token.kind]
    swaps = {
        (_value(old), _value(new), old.values[0] if old.count else None)
        for new in edit
        if new.kind and _value(new) not in map(_value, olds)
        for old in olds
        if (old.kind == new.kind and (not old.count or old.values == new.values))
        or (new.kind == "number" and (old.count or old.kind in ("money", "turn")))
    }
    try:
        (swap,) = swaps
        return [type(order).model_validate(_swapped(order.fields(), *swap)) for order in orders]
    except ValueError:  # no one swap, or a figure that the order can't hold
        return None


def _value(token: Token) -> Any:
    return token.count or token.values[0]


def _swapped(data: Any, old: Any, new: Any, counted: str | None) -> Any:
    if isinstance(data, list):
        return [_swapped(item, old, new, counted) for item in data]
    if isinstance(data, dict) and ("count" not in data or counted in data.values()):
        return {key: _swapped(value, old, new, counted) for key, value in data.items()}
    return new if data == old and type(data) is type(old) else data

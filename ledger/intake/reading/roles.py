"""The role that its preposition gives to each mention: a source, a target, a means."""

from ledger.intake.reading.tokens import Token, has
from ledger.intake.reading.vocabulary import ROLES


def give_roles(tokens: list[Token]) -> None:
    for index, token in enumerate(tokens):
        if token.kind:
            token.role = _role(tokens, index)
            if tokens[index + 1 :] and tokens[index + 1].key == "'s":
                token.role = "of"


def _role(tokens: list[Token], index: int) -> str:
    for position in range(index - 1, -1, -1):
        token = tokens[position]
        if token.kind:
            is_listed = token.kind == tokens[index].kind and position < index - 1
            return token.role if is_listed else ""
        if token.key in ("cible", "target", "objectif", "destination", "destinataire", "recipient"):
            return "to"
        role = next((role for role in ROLES if role in token.classes), "")
        if role and not token.has("filler"):
            before = tokens[max(position - 2, 0) : position]
            if role in ("of", "at") and has(before[-1:], "from"):
                return "from"
            is_title = role == "of" and tokens[index].kind == "player"
            if is_title and (outer := _role_of_title(tokens[:position])):
                return outer
            if role == "of" and any(t.count or t.kind == "army" for t in before[-1:]):
                return "from"
            return role
        if token.is_stop or not token.is_plain:
            break
    return ""


def _role_of_title(before: list[Token]) -> str:
    """What goes to “the queen of Avalon” goes to Avalon."""
    for token in reversed(before[-4:]):
        if token.kind or token.is_separator or token.has("agreement", "money"):
            break
        if token.has(*ROLES):
            return next(
                (role for role in ("to", "against") if token.has(role) and token is not before[-1]), ""
            )
    return ""

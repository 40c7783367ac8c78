"""Words for the referee: a question, a departure, or a newcomer's request."""

from ledger.intake.reading.result import RequestKind
from ledger.intake.reading.tokens import Token, has, naming


def request_in(tokens: list[Token], *, calls_referee: bool) -> RequestKind | None:
    """`calls_referee`: its line speaks to the referee, or out of character."""
    classes = {name for token in tokens for name in token.classes}
    said = next((index for index, token in enumerate(tokens) if token.has("leaving", "joining")), None)
    if said is not None:
        near = tokens[max(said - 4, 0) : said]
        is_own = not any(t.has("not", "if", "you", "they") for t in near[-3:] if not t.has("clitic"))
        is_brief = not classes.isdisjoint(("brief", "next")) or naming(tokens, "turn", "cell")
        if is_own and "joining" in classes and not any(t.is_quantity for t in tokens[said : said + 5]):
            return "newcomer"
        is_own |= tokens[said].key == "plus"  # « je ne peux plus jouer »
        if is_own and "leaving" in classes and not is_brief and tokens[-1].key != "?":
            return "departure"
    is_asked = tokens[-1].key == "?" or has(tokens[: None if calls_referee else 2], "asking")
    is_asked |= tokens[0].has("referee") and has(tokens, "you")
    return "question" if is_asked and (calls_referee or "rules" in classes) else None

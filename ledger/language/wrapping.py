"""An order that runs over several lines: wrapped by an editor, or with its units or clauses in a list."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ledger import limits
from ledger.core.state import GameState
from ledger.errors import Refusal
from ledger.language.diagnosis import Unfinished
from ledger.language.order_lines import OrderLine
from ledger.language.pastes import PostLine
from ledger.language.patterns import Parsed, Unbound
from ledger.language.tokens import UnclosedText

Attempt = Callable[[int, str], OrderLine | Refusal]


class OrderSoFar(NamedTuple):
    """Lines that the next one may continue."""

    number: int
    text: str
    whole: bool  # an order as it stands
    before: tuple[int, int]  # how many orders and faults came before it
    listing: bool = False  # each further line may be an item
    seam: str = ""  # the words on each side of the line end at which it was last whole


def continued(
    start: OrderSoFar, line: PostLine, attempt: Attempt, state: GameState | None
) -> Iterator[tuple[OrderSoFar, OrderLine | None]]:
    """The ways to go on with a line that is no order by itself, each with its order if it makes one."""
    above, below = start.text.rstrip(), line.text
    if not above or len(above) + len(below) >= limits.LINE_CHARACTERS - 1:
        return
    listing = start.listing or above.endswith(":") or (line.item and not start.whole)
    seam = f"{above.split()[-1]} {below.split()[0]}" if start.whole else start.seam
    for text in _joined(above, line, listing=listing, whole=start.whole):
        result = attempt(start.number, text)
        if isinstance(result, Unfinished | UnclosedText):
            yield OrderSoFar(start.number, text, False, start.before, listing, seam), None
        elif isinstance(result, OrderLine) and not (seam and _runs_across(result.order, seam, state)):
            yield OrderSoFar(start.number, text, True, start.before, listing), result


def _joined(above: str, line: PostLine, *, listing: bool, whole: bool) -> Iterator[str]:
    below = line.text
    one_number = above[-1].isdigit() and below[0].isdigit()  # 1 and 250 must not become 1 250
    if not one_number and not (line.item and whole and above[-1] != ";"):
        yield f"{above} {below}"
    if above.endswith(":"):
        yield f"{above[:-1]} {below}"
    elif listing and above[-1] not in ",;":
        yield from (f"{above}{separator} {below}" for separator in ";,")


def _runs_across(value: Any, seam: str, state: GameState | None) -> bool:
    """Whether a free name took the next line in, as "sign Concord" would take "Thanks"."""
    if isinstance(value, Unbound):
        is_free = value.kind == "agreement" or not (state and state.lexicon(value.kind).knows(value.text))
        return seam in value.text and is_free
    if isinstance(value, Parsed | list):
        items = value.fields.values() if isinstance(value, Parsed) else value
        return any(_runs_across(item, seam, state) for item in items)
    return isinstance(value, str) and seam in value

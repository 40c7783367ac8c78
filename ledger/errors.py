"""What a user is told when something can't be done."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from ledger.i18n import _

MOST_LISTED = 30


class Refusal(Exception):
    """A clear "no", already in the user's language. Nothing has changed."""

    def __init__(self, message: str, rule: str | None = None, *, key: Sequence[str | int] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.rule = rule
        self.key = tuple(key)  # the path to the faulty value, in a setup
        self.file: str | None = None
        self.line: int | None = None

    def at(self, file: str | None, line: int | None = None) -> Self:
        """Say where the fault is, unless a more precise place is already known."""
        if self.file is None:
            self.file, self.line = file, line
        return self

    def __str__(self) -> str:
        text = self.message
        if self.rule:
            text = _("{message} (rule {rule})", message=text, rule=self.rule)
        if self.file and self.line:
            return _("{file}, line {line}: {message}", file=self.file, line=self.line, message=text)
        return _("{file}: {message}", file=self.file, message=text) if self.file else text


class Refusals(Refusal):
    """Several faults, reported at once."""

    def __init__(self, faults: Sequence[Refusal]) -> None:
        super().__init__(faults[0].message, faults[0].rule)
        self.faults = list(faults)

    def at(self, file: str | None, line: int | None = None) -> Self:
        for fault in self.faults:
            fault.at(file, line)
        return self

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class NeedsAnyway(Refusal):
    """The order is taken if it ends in "anyway"."""

    position = 0  # among the orders of its message

    def __init__(self, message: str, rule: str | None, warning: str) -> None:
        super().__init__(message, rule)
        self.warning = warning  # for a page, where a box is ticked instead


class Repeated(Refusal):
    """Orders that came before. `Terms.again` takes them all and, if `may_add`, `Terms.added` the new ones."""

    def __init__(self, reason: str, *, old: list[str], new: list[str], is_edit: bool) -> None:
        """`old` are the entries that an edit changes or removes, or else those that are repeated."""
        self.reason, self.is_edit = reason, is_edit
        self.changes: dict[int, list[Any]] = {}  # of an edit: by entry, the commands that would correct it
        self.adds_orders = False  # beside those
        self.old, self.new = (some[:MOST_LISTED] + ["…"] * (len(some) > MOST_LISTED) for some in (old, new))
        self.may_add = bool(new) and not (is_edit and old)
        lines = [f"  {'-' if is_edit else '='} {text}" for text in self.old] + [
            f"  + {text}" for text in self.new
        ]
        super().__init__("\n".join([reason, *lines]))


class NeedsAdjustment(Refusal):
    """K9: the referee must say how an older entry is made up for."""


class TooLate(Refusal):
    """The deadline keeps this order out, and only the referee can let it in."""


class Unavailable(Refusal):
    """The store's fault, not the order's. For the referee's eyes: it may name their files or their server."""


class GameUnavailable(Unavailable):
    """The fault of what is installed, which says nothing against a campaign."""


class Damaged(Unavailable):
    """Stored or exported entries that can't be read as a ledger."""


def passes(check: Callable[..., object], *arguments: object) -> bool:
    """Asks one of the rules' own checks, which is far cheaper than a trial of the whole order."""
    try:
        check(*arguments)
    except Refusal:
        return False
    return True

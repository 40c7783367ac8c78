"""Arrears in words, instalment by instalment."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from ledger.i18n import _

_MOST_RUNS = 5


def instalments_text(unpaid: Iterable[tuple[int, int]]) -> str:
    """From the turn due and the amount of each. Equal sums of successive turns are told together."""
    by_turn: Counter[int] = Counter()
    for due, amount in unpaid:
        by_turn[due] += amount
    ranked = enumerate(sorted(by_turn.items()))
    runs = [
        (amount, [due for _rank, (due, _amount) in run])
        for (amount, _gap), run in groupby(ranked, lambda each: (each[1][1], each[1][0] - each[0]))
    ]
    parts = [
        _("{amount} UM due in turn {turn}", amount=amount, turn=turns[0])
        if len(turns) == 1
        else _(
            "{amount} UM due in each of turns {first} to {last}",
            amount=amount,
            first=turns[0],
            last=turns[-1],
        )
        for amount, turns in runs[:_MOST_RUNS]
    ]
    if rest := sum(amount * len(turns) for amount, turns in runs[_MOST_RUNS:]):
        parts.append(_("{amount} UM due in later turns", amount=rest))
    return ", ".join(parts)

"""The processor time that the odds take, start-up aside, beside the tests' independent calculation."""

from collections.abc import Callable
from functools import partial
from time import process_time
from typing import TypeVar

from ledger.rules.nations.house_rules import HouseRules
from ledger.rules.nations.odds import Contender, Position, odds
from ledger.rules.nations.odds.position import Odds
from ledger.rules.nations.units import built_in_types
from tests.ledger.rules.nations.odds.oracle import Oracle

_Result = TypeVar("_Result")

ATTACKER = {"elite": 6, "medium": 8, "basic": 14}
DEFENDER = {"elite": 4, "medium": 10, "basic": 4, "improvised": 2}
HORDE = {"medium": 10**12}


def _timed(work: Callable[[], _Result]) -> tuple[_Result, float]:
    start = process_time()
    return work(), process_time() - start


def _measure(
    label: str, attacker: dict[str, int], defender: dict[str, int], **rules: bool
) -> tuple[Odds, float]:
    position = Position(Contender(attacker), Contender(defender))
    found, seconds = _timed(partial(odds, position, built_in_types(), HouseRules(**rules)))
    how = "exact" if found.exact else f"± {found.error:.4f} from {found.samples} samples"
    print(f"odds, {label}: {seconds:.3f} s (attacker {found.attacker:.6f}, {how})")
    return found, seconds


def main() -> None:
    found, ours = _measure("the worked example's 28 against 20", ATTACKER, DEFENDER)
    (verdicts, _losses), theirs = _timed(Oracle(ATTACKER, DEFENDER).chances)
    if abs(verdicts["attacker"] - found.attacker) > 1e-9:
        raise SystemExit("The odds disagree with the independent calculation.")
    print(
        f"odds, the same by the independent calculation: {theirs:.3f} s ({theirs / ours:.0f} times as long)"
    )
    _measure("the same with scaled_die", ATTACKER, DEFENDER, scaled_die=True)
    _measure("28 against the same 28", ATTACKER, ATTACKER)
    _measure("10^12 a side with scaled_die", HORDE, HORDE, scaled_die=True)


if __name__ == "__main__":
    main()

"""What a void, a correction and a look at the past cost, as far from a waypoint as they can be."""

from contextlib import closing
from statistics import median

from benchmarks import campaigns
from benchmarks.processes import ORDER, Built
from benchmarks.timing import campaign, print_ratio, run, typical
from ledger.campaign import Ledger
from projections.database.waypoints import EVERY

_ROUNDS = 11


def history(large: Built) -> None:
    """It adds to the campaign, so it comes last."""
    ledger = Ledger.open(large.folder)
    more = -(ledger.head()[0] + 2 * _ROUNDS + 1) % EVERY
    last_turn = ledger.public_game().state.turn
    ledger.close()
    orders = large.folder.with_suffix(".more")
    following = campaigns.orders(large.entries + more).splitlines(keepends=True)[large.entries - 1 :]
    if following:
        orders.write_text("".join(following), encoding="utf-8")
        run(campaign(large.folder, "submit", orders))
    moments = {
        "--at": [n - 1 for n in (min(EVERY, large.entries), large.entries // 2, large.entries)],
        "--turn": [1, last_turn // 2, last_turn - 1],
    }
    looks = [["show", "nations", option, str(when)] for option in moments for when in moments[option]]
    commands = [campaign(large.folder, *words) for words in (ORDER, ["void", "--because", "a slip"], *looks)]
    order, void, *shows = (cost.seconds for cost in typical(commands, _ROUNDS))
    print_ratio(f"void at {large.entries:,} against order", void, order, 2)
    print_ratio(f"show --at at {large.entries:,} against order, worst of 3", max(shows[:3]), order, 2)
    print_ratio(f"show --turn at {large.entries:,} against order, worst of 3", max(shows[3:]), order, 2)
    _correction(large, large.entries + more)


def _correction(large: Built, played: int) -> None:
    """Of the first entry of a turn that lacks only its end."""
    script = campaigns.orders(played + 200).splitlines(keepends=True)
    ends = [n for n, order in enumerate(script) if order == "referee: end turn\n"]
    end = next(n for n in ends if n >= played - 1)
    start = ends[ends.index(end) - 1] + 1
    if end >= played:
        (orders := large.folder.with_suffix(".rest")).write_text(
            "".join(script[played - 1 : end]), encoding="utf-8"
        )
        run(campaign(large.folder, "submit", "--again", orders))
    with closing(Ledger.open(large.folder)) as ledger:
        first, costs = ledger.public_game().state.turn_began_in + 1, []
        for attempt in range(_ROUNDS):
            right = script[start].strip().replace("for 2 turns", f"for {3 + attempt} turns")
            order, newest = run(campaign(large.folder, *ORDER)).seconds, ledger.head()[0]
            words = ["correct", str(first), "--to", right, "--because", "a slip"]
            costs.append((run(campaign(large.folder, *words)).seconds, order))
            first = newest + 2
    print_ratio(f"correct at {large.entries:,} against order", *map(median, zip(*costs, strict=True)), 3)

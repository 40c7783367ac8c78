"""Timing the doors, and printing their table in Markdown."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

from benchmarks.doors import chats, programs, web
from benchmarks.doors.feature import Feature, Features
from benchmarks.generators import civil_war, long_war, operations, saga
from benchmarks.subject import Subject, copied, subject_in

# The last two give the campaign addresses for its news, which a command or a server would then write to.
DOORS: dict[str, Callable[[Subject], Features]] = {
    "command": programs.command_line,
    "API": programs.api,
    "site": web.site,
    "player": web.players_page,
    "desk": web.desk,
    "feed": web.feeds,
    "news": chats.news,
    "Discord": chats.discord,
}
_TENTH = "/10"
CAMPAIGNS: dict[str, Callable[[Path], object]] = {
    f"nations{_TENTH}": partial(long_war.write, scale=0.1),
    "nations": long_war.write,
    "saga": saga.write,
    f"operations{_TENTH}": partial(operations.write, scale=0.1),
    "operations": operations.write,
    f"civil-war{_TENTH}": partial(civil_war.write, scale=0.1),
    "civil-war": civil_war.write,
}
_MOST_RUNS, _ENOUGH_SECONDS, _LONG_SECONDS = 4, 0.5, 1.5
_BY_PROCESSOR = "processor"

_Column = dict[tuple[str, str], float]  # seconds, by door and feature


def main(scratch: Path, words: Sequence[str] = ()) -> None:
    """`words` choose doors, and campaigns by name or by folder. With none, all are timed."""
    doors = [door for door in DOORS if door in words] or list(DOORS)
    makers = {
        word: CAMPAIGNS.get(word) or partial(copied, Path(word))
        for word in words
        if word not in (*DOORS, _BY_PROCESSOR)
    }
    columns: dict[str, _Column] = {}
    for number, (name, make) in enumerate((makers or CAMPAIGNS).items()):
        make(folder := scratch / f"doors-{number}")
        with subject_in(folder) as subject:
            print(f"{name}: {subject.ledger.head()[0]:,} entries", file=sys.stderr)
            columns[name] = {
                (door, feature.name): _seconds(feature, _BY_PROCESSOR in words)
                for door in doors
                for feature in DOORS[door](subject)
            }
    _print(columns, doors)


def _seconds(feature: Feature, by_processor: bool) -> float:
    """The median of a few runs after the first, unless that one was long."""
    clock = perf_counter if not by_processor else feature.server.seconds if feature.server else _own_seconds
    runs: list[float] = []
    enough_at = perf_counter() + _ENOUGH_SECONDS
    while len(runs) < 2 or (len(runs) < _MOST_RUNS and perf_counter() < enough_at):
        if feature.before:
            feature.before()
        start = clock()
        try:
            feature.work()
        except TimeoutError:
            return inf
        runs.append(clock() - start)
        if runs[0] > _LONG_SECONDS:
            return runs[0]
    return median(runs[1:])


def _own_seconds() -> float:
    return process_time() + (times := os.times()).children_user + times.children_system


def _print(columns: dict[str, _Column], doors: list[str]) -> None:
    def cell(name: str, row: tuple[str, str]) -> str:
        if (seconds := columns[name].get(row)) is None:
            return ""
        if seconds == inf:
            return f"over {1000 * programs.MOST_SECONDS:,}"
        tenth = columns.get(name + _TENTH, {}).get(row)
        return f"{1000 * seconds:,.0f}" + (f" ({seconds / tenth:.1f} ×)" if tenth and tenth < inf else "")

    print("| door | feature, in ms |", " | ".join(columns), "|")
    print("|---|---|" + "--:|" * len(columns))
    rows = dict.fromkeys(row for column in columns.values() for row in column)
    for row in sorted(rows, key=lambda row: doors.index(row[0])):
        print("|", " | ".join([*row, *(cell(name, row) for name in columns)]), "|")

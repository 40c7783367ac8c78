"""What the commands cost as a campaign grows."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import campaigns
from benchmarks.timing import Cost, campaign, print_figure, print_ratio, python, run, typical
from ledger.campaign import Ledger

ORDER = ["order", "Avalon: pay Brume 1"]

_IMPORTS = "import click, eventsourcing.sqlite, sqlite_utils; from pydantic import BaseModel"
_PARSE_AND_HASH = """
import hashlib, json, sys
for line in open(sys.argv[1], "rb"):
    json.loads(line)
    hashlib.sha256(line).hexdigest()
"""
_OTHER_COMMANDS = (
    ["export"],
    ["log"],
    ["replay"],
    ["show", "events"],
    ["show", "events", "--json"],
    ["show", "nations", "--at", "{before_last}"],
    ["explain", "Avalon", "treasury"],
    ["report", "--format", "bbcode"],
    ["backup", "{folder}/backup"],
    ["restore", "{folder}/backup", "{folder}/restored"],
    ["void", "--because", "a slip"],
)


class Built(NamedTuple):
    entries: int
    folder: Path
    export: Path
    submit: Cost


def build(scratch: Path, entries: int) -> Built:
    folder, setup, orders, export = (
        scratch / f"{entries}{suffix}" for suffix in ("", ".toml", ".txt", ".jsonl")
    )
    setup.write_text(campaigns.setup(), encoding="utf-8")
    orders.write_text(campaigns.orders(entries), encoding="utf-8")
    run(campaign(folder, "new", "--setup", setup))
    submit = run(campaign(folder, "submit", orders))
    ledger = Ledger.open(folder)
    with export.open("wb") as file:
        file.writelines(line + b"\n" for line in ledger.published())
    ledger.close()
    return Built(entries, folder, export, submit)


def short_commands(small: Built, large: Built) -> None:
    commands = [
        campaign(built.folder, *arguments) for arguments in (ORDER, ["status"]) for built in (small, large)
    ]
    costs = typical([*commands, python("-c", _IMPORTS)], rounds=21)
    order_small, order_large, status_small, status_large, imports = (cost.seconds for cost in costs)
    print_ratio(f"order at {large.entries:,} against {small.entries:,}", order_large, order_small, 1.25)
    print_ratio(f"status at {large.entries:,} against {small.entries:,}", status_large, status_small, 1.25)
    print_ratio(f"order at {small.entries:,} against importing the libraries", order_small, imports, 1.6)


def long_commands(medium: Built, large: Built) -> dict[str, Cost]:
    """Returns their costs on the large campaign."""
    commands = [command for built in (medium, large) for command in _long(built)]
    *costs, floor = typical([*commands, python("-c", _PARSE_AND_HASH, large.export)], rounds=5)
    names = ("submit", "rebuild", "verify")
    at_medium = dict(zip(names, [medium.submit, *costs[:2]], strict=True))
    at_large = dict(zip(names, [large.submit, *costs[2:]], strict=True))
    for name, target in ("rebuild", 8), ("verify", 10):
        print_ratio(
            f"{name} at {large.entries:,} against parsing and hashing",
            at_large[name].seconds,
            floor.seconds,
            target,
        )
    for name in names:
        print_ratio(
            f"{name} at {large.entries:,} against {medium.entries:,}",
            at_large[name].seconds,
            at_medium[name].seconds,
            11,
        )
    return at_large


def peak_memory(large: Built, measured: dict[str, Cost]) -> None:
    peaks = {name: cost.megabytes for name, cost in measured.items()}
    for arguments in _OTHER_COMMANDS:
        filled = [
            argument.format(folder=large.folder, before_last=large.entries - 1) for argument in arguments
        ]
        peaks[arguments[0]] = max(run(campaign(large.folder, *filled)).megabytes, peaks.get(arguments[0], 0))
    peak = max(peaks.values())
    detail = ", ".join(f"{name} {megabytes:.0f}" for name, megabytes in peaks.items())
    print_figure(f"peak memory at {large.entries:,}", f"{peak:.0f} MB", "300 MB", peak <= 300, detail)


def _long(built: Built) -> Sequence[Sequence[str | Path]]:
    return campaign(built.folder, "rebuild"), campaign(built.folder, "verify", built.export)

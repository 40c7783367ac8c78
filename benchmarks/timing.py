"""Timing whole processes, and printing ratios beside their targets."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

Arguments = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def python(*arguments: str | Path) -> Arguments:
    return [sys.executable, *arguments]


def campaign(folder: Path, *arguments: str | Path) -> Arguments:
    return python("-m", "commands", "-C", folder, *arguments)


def run(command: Arguments) -> Cost:
    start = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _pid, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"This failed: {command}")
    return Cost(perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def typical(commands: Sequence[Arguments], rounds: int) -> list[Cost]:
    """Each command's median time. They take turns, so that a busy moment slows them all."""
    runs = [[run(command) for command in commands] for _round in range(rounds)]
    return [
        Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*runs, strict=True)
    ]


def seconds_of(work: Callable[[], object], rounds: int) -> float:
    def once() -> float:
        start = perf_counter()
        work()
        return perf_counter() - start

    return median(once() for _round in range(rounds))


def print_ratio(what: str, ours: float, against: float, target: float) -> None:
    print_figure(
        what,
        f"{ours / against:.2f} ×",
        f"{target:.3g} ×",
        ours / against <= target,
        f"{ours:.4g} / {against:.4g}",
    )


def print_size(what: str, size: float, most: int, unit: str) -> None:
    size /= {"KB": 10**3, "MB": 10**6}[unit]
    print_figure(what, f"{size:.4g} {unit}", f"{most} {unit}", size <= most)


def print_figure(what: str, figure: str, target: str = "", holds: bool = True, detail: str = "") -> None:
    verdict = target and ("within" if holds else "OVER")
    print(f"{what:<62} {figure:>9}  {verdict:<6} {target:<8} {detail}", flush=True)

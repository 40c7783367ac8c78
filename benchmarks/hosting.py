"""What a greedy visitor costs the referee, and what a published site weighs.

`python -m benchmarks.hosting` prints these rows alone.
"""

import tempfile
import threading
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode

from benchmarks import campaigns
from benchmarks.servers import site_of
from benchmarks.timing import campaign, print_ratio, print_size, run, typical
from ledger.inputs.maps.grids import grid_name

_GREEDY = "select instr(printf('%.*c',9000000,'a'), printf('%.*c',4000000,'a')||name) from campaign"
_MEGABYTE = 10**6


def main(scratch: Path) -> None:
    salt = scratch / "salt-war"
    run(campaign(salt, "demo", "salt-war", "--into", salt, "--no-serve"))
    _print_size("the published Salt War", salt, 4)
    _order_beside_a_greedy_visitor(salt)

    small, large = (_crowded(scratch, nations, 125 * nations) for nations in (8, 80))
    times = typical([campaign(folder, "publish", f"{folder}-site") for folder in (small, large)], rounds=3)
    tenfold = "80 nations and 10,000 entries against a tenth"
    print_ratio(f"published size, {tenfold}", _megabytes(large), _megabytes(small), 12)
    print_ratio(f"publishing, {tenfold}", times[1].seconds, times[0].seconds, 12)

    _print_size("published, with 6,500 cells and 30 changes", _vast(scratch), 10)


def _order_beside_a_greedy_visitor(folder: Path) -> None:
    order = campaign(folder, "order", 'Varkhal: declare "Onward"')
    with site_of(folder) as site:
        (alone,) = typical([order], rounds=9)
        with _asking_again_and_again(f"{site.address}/public.json?{urlencode({'sql': _GREEDY})}"):
            (beside,) = typical([order], rounds=9)
    print_ratio("order beside an endless query, against order", beside.seconds, alone.seconds, 3)


@contextmanager
def _asking_again_and_again(address: str) -> Iterator[None]:
    browser, enough = urllib.request.build_opener(urllib.request.ProxyHandler({})), threading.Event()

    def ask() -> None:
        while not enough.is_set():
            with suppress(HTTPError):
                browser.open(address, timeout=60).close()

    (visitor := threading.Thread(target=ask)).start()
    try:
        yield
    finally:
        enough.set()
        visitor.join()


def _print_size(what: str, folder: Path, most: int) -> None:
    run(campaign(folder, "publish", f"{folder}-site"))
    print_size(what, _megabytes(folder) * _MEGABYTE, most, "MB")


def _megabytes(folder: Path) -> float:
    return (
        sum(path.stat().st_size for path in Path(f"{folder}-site").rglob("*") if path.is_file()) / _MEGABYTE
    )


def _crowded(scratch: Path, nations: int, entries: int) -> Path:
    """The other benchmarks' turns, among any number of nations."""
    names = [f"N{number}x" for number in range(nations)]
    return _played(
        scratch / f"{nations}-nations", campaigns.setup(names), campaigns.orders(entries, nations=names)
    )


def _vast(scratch: Path) -> Path:
    """Eight nations hold 1,600 cells of a grid, and gain 30 more, one a turn."""
    lines, orders = ['name = "Vast"', 'rules = "nations"', "[map]", 'grid = "100x65"'], []
    for rank, name in enumerate(campaigns.NATIONS):
        cells = [grid_name(12 * rank + column, row) for row in range(20) for column in range(10)]
        heart = [grid_name(12 * rank, row) for row in range(7)]
        lines += [f"[nations.{name}]", f"capital = '{heart[0]}'", f"metropole = {heart}"]
        lines.append(f"cells = {[cell for cell in cells if cell not in heart]}")
    for change in range(30):
        lap, rank = divmod(change, len(campaigns.NATIONS))
        gained = grid_name(12 * rank + lap, 20)
        orders += [
            f'referee: adjust {campaigns.NATIONS[rank]} cells +{gained} because "settled"',
            "referee: end turn",
        ]
    return _played(scratch / "vast", "\n".join(lines), "\n".join(orders))


def _played(folder: Path, setup: str, orders: str) -> Path:
    for suffix, text in ((".toml", setup), (".txt", orders)):
        folder.with_suffix(suffix).write_text(text, encoding="utf-8")
    run(campaign(folder, "new", "--setup", folder.with_suffix(".toml")))
    run(campaign(folder, "submit", folder.with_suffix(".txt")))
    return folder


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))

"""Seeded nation campaigns of any length: contracts, payments, battles and turns."""

import random
from collections.abc import Iterator
from itertools import count, islice

NATIONS = ("Avalon", "Brume", "Corsairs", "Dune", "Elan", "Fjord", "Granit", "Havre")
_PAIRS = list(zip(NATIONS[::2], NATIONS[1::2], strict=True))


def setup() -> str:
    lines = ['name = "Benchmark"', 'rules = "nations"', "[units.basic]", "cost = 1", "[map.borders]"]
    for name in NATIONS:
        lines.append(f"{name[0]}1 = {[f'{name[0]}{i}' for i in range(2, 10)]}")
    for name in NATIONS:
        cells = [f"{name[0]}{i}" for i in range(1, 10)]
        lines += [
            f"[nations.{name}]",
            f"capital = '{cells[0]}'",
            f"metropole = {cells[:7]}",
            f"cells = {cells[7:]}",
        ]
        lines += ["treasury = 1000000", "population = 90000", "income = 20"]
        lines.append("reserve = { elite = 7, medium = 7, basic = 7 }")
    return "\n".join(lines) + "\n"


def orders(entries: int, seed: int = 1) -> str:
    """Orders that make a ledger of so many entries, its opening included."""
    rng = random.Random(seed)
    endless = (order for turn in count(1) for order in _turn(rng, turn))
    return "".join(f"{order}\n" for order in islice(endless, entries - 1))


def _turn(rng: random.Random, turn: int) -> Iterator[str]:
    for number in range(4):
        yield from _contract(rng, f"K{turn}-{number}", lease=number == 0)
    for _payment in range(10):
        payer, payee = rng.sample(NATIONS, 2)
        yield f"{payer}: pay {payee} {rng.randint(1, 30)}"
    for pair in _PAIRS:
        yield from _battle(pair, turn)
    yield "referee: end turn"


def _contract(rng: random.Random, name: str, *, lease: bool) -> Iterator[str]:
    supplier, buyer = rng.sample(NATIONS, 2)
    fee = rng.randint(2, 20)
    goods = (
        f"{supplier} leases {buyer} 1 medium; {buyer} repays losses"
        if lease
        else f"{supplier} pays {buyer} 1"
    )
    clauses = f"{goods}; {buyer} pays {supplier} {fee}"
    yield f"{supplier}: propose contract {name} with {buyer} for 2 turns: {clauses}"
    yield f"{buyer}: sign {name}"
    if not lease:
        yield f"{supplier}: pay {buyer} 1 for {name}"
    if rng.random() < 0.9:
        yield f"{buyer}: pay {supplier} {fee} for {name}"


def _battle(pair: tuple[str, str], turn: int) -> Iterator[str]:
    """Two neighbours take a cell from each other by turns. The attacker is too strong for dice to matter."""
    cell = f"{pair[1][0]}8"
    attacker, defender = pair if turn % 2 else pair[::-1]
    yield f"{defender}: recruit 3 basic"
    yield f"{defender}: garrison {cell} with 3 basic"
    yield f"{attacker}: attack {cell} with 3 elite"
    yield f"{defender}: defend {cell}"
    yield f"referee: resolve {cell}"

"""Seeded nation campaigns of any length: contracts, payments, battles and turns."""

import random
from collections.abc import Iterator, Sequence
from itertools import count, islice

NATIONS = ("Avalon", "Brume", "Corsairs", "Dune", "Elan", "Fjord", "Granit", "Havre")


def setup(nations: Sequence[str] = NATIONS) -> str:
    lines = ['name = "Benchmark"', 'rules = "nations"', "[units.basic]", "cost = 1", "[map.borders]"]
    for name in nations:
        lines.append(f"{_land(name)}1 = {[f'{_land(name)}{i}' for i in range(2, 10)]}")
    for name in nations:
        cells = [f"{_land(name)}{i}" for i in range(1, 10)]
        lines += [
            f"[nations.{name}]",
            f"capital = '{cells[0]}'",
            f"metropole = {cells[:7]}",
            f"cells = {cells[7:]}",
        ]
        lines += ["treasury = 1000000", "population = 90000", "income = 20"]
        lines.append("reserve = { elite = 7, medium = 7, basic = 7 }")
    return "\n".join(lines) + "\n"


def _land(nation: str) -> str:
    """How the names of its cells start."""
    return nation[0] if nation in NATIONS else nation


def orders(entries: int, seed: int = 1, nations: Sequence[str] = NATIONS) -> str:
    """Orders that make a ledger of so many entries, its opening included."""
    rng = random.Random(seed)
    endless = (order for turn in count(1) for order in _turn(rng, turn, nations))
    return "".join(f"{order}\n" for order in islice(endless, entries - 1))


def _turn(rng: random.Random, turn: int, nations: Sequence[str]) -> Iterator[str]:
    for number in range(len(nations) // 2):
        yield from _contract(rng, f"K{turn}-{number}", nations, lease=number % 4 == 0)
    for _payment in range(len(nations) * 5 // 4):
        payer, payee = rng.sample(nations, 2)
        yield f"{payer}: pay {payee} {rng.randint(1, 30)}"
    for pair in zip(nations[::2], nations[1::2], strict=True):
        yield from _battle(pair, turn)
    yield "referee: end turn"


def _contract(rng: random.Random, name: str, nations: Sequence[str], *, lease: bool) -> Iterator[str]:
    supplier, buyer = rng.sample(nations, 2)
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
    cell = f"{_land(pair[1])}8"
    attacker, defender = pair if turn % 2 else pair[::-1]
    yield f"{defender}: recruit 3 basic"
    yield f"{defender}: garrison {cell} with 3 basic"
    yield f"{attacker}: attack {cell} with 3 elite"
    yield f"{defender}: defend {cell}"
    yield f"referee: resolve {cell}"

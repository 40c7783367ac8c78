"""A small world for rule tests: four nations, each with a métropole X1–X7 around X1.

A2 - A8 - B8 - B9 - B3        B8 also touches B2 and C8; X1–X7 are unowned, and so is Y1
"""

from tests.support import Play

_BORDERS = {
    **{f"{n}1": [f"{n}{i}" for i in range(2, 8)] for n in "ABCDX"},
    "A8": ["A2", "B8"],
    "B8": ["B2", "B9", "C8"],
    "B9": ["B3"],
    "C8": ["C2"],
    "D8": ["D2"],
    "Y1": [],
}
_CELLS = {"A": ["A8"], "B": ["B8", "B9"], "C": ["C8"], "D": ["D8"]}

FLEETS = """
[units.frigate]
tier = "medium"
attack = 6
defence = 4
initiative = 2
domain = "naval"
reach = ["land"]
[units.galley]
tier = "basic"
attack = 4
defence = 3
initiative = 1
domain = "naval"
[units.wall]
tier = "basic"
attack = 0
defence = 30
"""


def setup(extra="", **nations):
    """`nations` adds TOML lines to a nation's table, as in A="reserve = { elite = 1 }"."""
    lines = ['name = "Test"', 'rules = "nations"', "table_dice = true", "[map.borders]"]
    lines += [f"{cell} = {near}" for cell, near in _BORDERS.items()]
    for name, cells in _CELLS.items():
        lines += [f"[nations.{name}]", f'capital = "{name}1"', f"cells = {cells}"]
        lines += [f"metropole = {[f'{name}{i}' for i in range(1, 8)]}", "treasury = 100", "population = 9000"]
        lines.append(nations.get(name, "reserve = { elite = 4, medium = 4, basic = 4 }"))
    return "\n".join([*lines, extra])


class Realm(Play):
    def __init__(self, extra="", **nations):
        super().__init__(setup(extra, **nations))

    def end_turns(self, count=1):
        return self(*["referee: end turn"] * count)

    def agree(self, clauses, *, name="Pact", kind="treaty", parties="A, B", turns=2):
        proposer, *others = parties.split(", ")
        term = f" for {turns} turns" if turns else ""
        proposal = f"{proposer}: propose {kind} {name} with {', '.join(others)}{term}: {clauses}"
        return self(proposal, *(f"{other}: sign {name}" for other in others))

    def take(self, cell="B8", by="A", units="1 basic"):
        holder = self.state.holder(cell)
        return self(f"{by}: attack {cell} with {units}", f"{holder}: abandon {cell}")

    def nation(self, name):
        return self.row("nations", name=name)

    def army(self, **where):
        """Counts by (unit, cell)."""
        counts = {}
        for row in self.rows("armies", **where):
            counts[row["unit"], row["cell"]] = counts.get((row["unit"], row["cell"]), 0) + row["count"]
        return counts

    def side(self, side, column="engaged", battle=1):
        counts = {}
        for row in self.rows("battle_units", battle=battle, side=side):
            if row[column]:
                counts[row["unit"]] = counts.get(row["unit"], 0) + row[column]
        return counts

    def outcome(self, battle=1):
        return self.row("battles", id=battle)["outcome"]

    def verdict(self, kind, **where):
        return self.row("promises", kind=kind, **where)["status"]

    def awaited(self):
        return [(row["actor"], row["what"]) for row in self.rows("awaited")]


def duel(attackers, defenders, extra="", dice="10 1"):
    """A has engaged the garrison of B8. Armies are TOML, as in "elite = 2, basic = 1"."""
    realm = Realm(extra, A=f"reserve = {{ {attackers} }}", B=f"garrisons.B8 = {{ {defenders} }}")
    units = ", ".join(" ".join(reversed(part.split(" = "))) for part in attackers.split(", "))
    realm(f"A: attack B8 with {units}", f"B: defend B8 dice {dice}")
    return realm


ACTIONS = """
[resources.iron]
income = 2
[holdings.survey]
[holdings.powder]
[holdings.fort]
built = true
defence = 5
upkeep = 1
[holdings.mine]
built = true
income = 3
[actions.explore]
verbs = ["pars explorer"]
target = "unowned"
near = true
cost = 2
per_turn = 1
holding = "survey"
roll = "1d100"
outcomes = [
    { upto = 10, text = "Ambushed.", treasury = -500, population = -100 },
    { upto = 60, text = "Empty hills." },
    { upto = 100, resource = "iron" },
]
[actions.colonise]
verbs = ["fonde une colonie"]
target = "unowned"
requires = ["survey"]
cost = 10
cost_step = 5
men = 100
happiness = -2
takes_cell = true
[actions.fortify]
target = "own"
cost = 8
holding = "fort"
[actions.dig]
target = "own"
requires = "iron"
holding = "mine"
[actions.research]
cost = 5
holding = "powder"
income = 1
[actions.conscript]
requires = ["powder"]
units = { militia = 2 }
"""

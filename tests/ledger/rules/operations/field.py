"""Small fields for the rule tests. Red has the fewest units unless a test says otherwise."""

import json

from ledger.rules.operations.sight import view_of
from tests.support import Play

ROWS = ("..uu.", "..uu.", "....#")


def troop(cell, soldiers=100, **more):
    return {"cell": cell, "soldiers": soldiers, **more}


def setup_text(red=None, blue=None, *, rows=ROWS, extra="", green=None):
    """A unit is 25 soldiers, thanks to Blue's reserve, unless `blue` sets "Reserve" to None."""
    blue = {
        "Reserve": troop("A3", 250 - sum(t["soldiers"] for t in (blue or {}).values() if t)),
        **(blue or {}),
    }
    sides = {"Red": red or {"Reds": troop("A1")}, "Blue": blue, "Green": green or {}}
    lines = [
        'name = "Test"',
        'rules = "operations"',
        "table_dice = true",
        "[map]",
        f"rows = {json.dumps(rows)}",
    ]
    for side, troops in sides.items():
        for name, facts in troops.items():
            if facts and facts["soldiers"]:
                lines.append(f'[sides.{side}.troops."{name}"]')
                lines += [f"{key} = {json.dumps(value)}" for key, value in facts.items()]
    return "\n".join([*lines, extra])


class Field(Play):
    def __init__(self, red=None, blue=None, *, started=True, **options):
        super().__init__(setup_text(red, blue, **options))
        if started:
            self.red_first()

    def red_first(self):
        self(f"{self.state.chooser}: let Red go first")

    def wait_for(self, side):
        while (active := self.state.active) != side:
            self(f"{active}: pass")

    def move(self, steps, side="Red", die=1):
        self.wait_for(side)
        return self(f"{side}: play dice {die}", f"{side}: move {steps}")

    def refused_move(self, steps, rule=None):
        if self.state.stealthy is None:
            self.wait_for("Red")
            self("Red: play dice 1")
        return self.refused(f"Red: move {steps}", rule)

    def end_half(self):
        clock = self.state.clock
        while (state := self.state).clock == clock and not state.ended:
            receipt = self(f"{state.active}: pass")
        if state.chooser:
            self.red_first()
        return receipt

    def end_day(self):
        if self.state.half == 0:
            self.end_half()
        return self.end_half()

    def clash(self, steps, red="attack", blue="wait"):
        self.move(steps)
        return self(f"Red: choose {red}", f"Blue: choose {blue}")

    def round(self, dice):
        """Whoever must choose stays, and the next round is fought."""
        battle = next(iter(self.state.encounters.values())).battle
        return self(*(f"{side}: stay" for side in battle.deciding), f"{battle.attacker}: fight dice {dice}")

    def true(self, name):
        return next(troop for troop in self.state.truth.troops.values() if troop.name == name)

    def view(self, name):
        return view_of(self.state, self.true(name))

    def scores(self, name):
        view = self.view(name)
        return view.combat.value, view.morale.value

    def assets(self, name):
        return sorted(asset.kind for asset in self.true(name).assets)

    def shown(self, name):
        row = self.row("troops", name=name)
        return row["cell"], row["hidden"]

    def awaited(self):
        return [f"{row['actor']}: {row['what']}" for row in self.rows("awaited")]

    def brief(self, side):
        return "\n".join(self.ledger.rules.brief(self.state, side))


def battle(red=None, blue=None, *, cell="B1", **options):
    """Reds, from A1, attack Blues at B1: 100 soldiers each, so a hit point is 10."""
    field = Field({"Reds": troop("A1", **red or {})}, {"Blues": troop(cell, **blue or {})}, **options)
    field.clash(f"Reds to {cell}")
    return field

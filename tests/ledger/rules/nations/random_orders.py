"""Plausible orders for any state of a nation game. Many are refused, which is part of the test."""

from ledger.rules.nations.battle.attack import SEALED_ATTACK
from ledger.rules.nations.battle.fight import next_to_strike
from ledger.rules.nations.battle.losses import exposed_units
from ledger.rules.nations.battle.orders import awaited_general
from ledger.rules.nations.revision.edit import Edit
from ledger.rules.nations.revision.revising import Revise
from ledger.rules.nations.units import by_type, type_name


class RandomOrders:
    def __init__(self, rng):
        self.rng = rng
        self.proposals = 0

    def next(self, state):
        self.state = state
        waiting = [agreement for agreement in self.agreements() if agreement.status == "proposed"]
        if state.battles and self.rng.random() < 0.8:
            return self.in_battle(self.rng.choice(list(state.battles.values())))
        if state.seals.select(SEALED_ATTACK) and self.rng.random() < 0.4:
            return "referee: open attacks"
        if waiting and self.rng.random() < 0.7:
            agreement = self.rng.choice(waiting)
            verb = self.rng.choice(["sign"] * 8 + ["decline", "withdraw"])
            party = agreement.terms.parties[0] if verb == "withdraw" else self.rng.choice(agreement.unsigned)
            return f"{party}: {verb} {agreement.name}"
        return self.rng.choice(
            [self.attack] * 2
            + [self.on_promise] * 4
            + [self.propose, self.at_home, self.refereeing, self.living] * 2
        )()

    def agreements(self):
        book = self.state.agreements
        return [*book.live(), *book.secret_agreements()]

    def nation(self):
        return self.rng.choice(self.state.players())

    def cell(self, nation=None):
        land = self.state.land
        cells = [cell for cell in land if not land[cell].metropole and nation in (None, land[cell].holder)]
        return self.rng.choice(cells or list(land))

    def units(self, nation, most=3):
        free = list(self.state.free_units(nation).items())
        picked = self.rng.sample(free, min(len(free), self.rng.randint(1, 2)))
        return (
            ", ".join(
                f"{self.rng.randint(1, min(count, most))} {type_name(group.unit)} of {group.owner}"
                for group, count in picked
            )
            or "1 basic"
        )

    def anyway(self):
        return self.rng.choice(["", " anyway", " anyway"])

    def attack(self):
        nation = self.nation()
        return f"{nation}: attack {self.cell()} with {self.units(nation, 6)}{self.anyway()}"

    def in_battle(self, battle):
        cell, general, other = battle.cell, awaited_general(self.state, battle), self.nation()
        if not battle.engaged:
            return self.rng.choice(
                [
                    f"{general}: abandon {cell}",
                    f"{general}: defend {cell}",
                    f"referee: defend {cell} from all",
                    f"{general}: defend {cell} with {self.units(general, 1)}{self.anyway()}",
                    f"{general}: call {other} to {cell}",
                    f"{other}: refuse call {cell}",
                    f"{other}: join attack {cell} with {self.units(other)}{self.anyway()}",
                    f"{other}: join defence {cell} with {self.units(other)}{self.anyway()}",
                    f"{general}: plan {cell} losing medium retreat below 60%",
                    f"{battle.sides['attacker'].nation}: cancel attack {cell}",
                ]
            )
        if battle.owed and self.rng.random() < 0.8:
            side = battle.sides[battle.owed[0]]
            fallen = self.state.combat.losses(
                by_type(exposed_units(self.state, battle, *battle.owed)),
                battle.owed[1],
                side.tally[battle.owed[1]],
                ["elite"],
            )
            units = ", ".join(f"{count} {type_name(unit)}" for unit, count in fallen.items())
            return f"{general}: lose {units} at {cell}"
        striker = battle.sides[next_to_strike(self.state, battle)].general
        if self.rng.random() < 0.1:
            winner = self.rng.choice(["attacker", "defender"])
            return f'referee: settle {cell} won by {winner} because "on the table"'
        return self.rng.choice(
            [f"{striker}: strike {cell}"] * 4
            + [f"{general}: retreat from {cell}", f"referee: resolve {cell}"]
        )

    def propose(self):
        parties = self.rng.sample(self.state.players(), self.rng.choice([2, 2, 3]))
        one, other = parties[:2]
        quiet = ["peace", "mutual defence", f"{one} defends {other}", f'{one} swears to {other} "yes"']
        loud = [
            f"{one} pays {other} 7",
            f"{other} pays {one} 3 per turn",
            f"{one} leases {other} {self.units(one)}; {other} repays losses; {other} spares {one}",
            f"{one} stations {self.units(one)} on {self.cell(other)}",
            f"peace; {one} cedes {self.cell(self.rng.choice(parties))} to {other}",
            f"{one} returns {self.cell(one)} to {other}",
            f"{one} grants {other} iron",
        ]
        secret = self.rng.random() < 0.2
        clauses = self.rng.sample(quiet if secret else quiet + loud * 2, 2)
        term = self.rng.choice(["", " for 2 turns", " for 4 turns"])
        self.proposals += 1
        what = f"{'secret ' * secret}alliance P{self.proposals}"
        return f"{one}: propose {what} with {', '.join(parties[1:])}{term}: {'; '.join(clauses)}"

    def on_promise(self):
        if not (agreements := self.agreements()):
            return self.propose()
        agreement = self.rng.choice(agreements)
        name = agreement.name
        if not agreement.promises:
            return f"{agreement.terms.parties[0]}: {self.rng.choice(['disclose', 'denounce'])} {name}"
        promise = self.rng.choice(agreement.promises)
        debtor, beneficiary, clause = promise.debtor, promise.beneficiary, f"{name} clause {promise.clause}"
        paying = [
            f"{debtor}: pay {beneficiary} 3 for {name}",
            f"{debtor}: autopay {name}",
            f"{beneficiary}: forgive {name}",
        ]
        by_kind = {
            "pay": paying,
            "repay": paying,
            "lease": [f"{debtor}: recall {name} anyway"],
            "station": [f"{debtor}: recall {name} anyway"],
            "grant": [f"{debtor}: revoke {name} anyway"],
            "oath": [f"{debtor}: admit {clause}", f"{beneficiary}: confirm {clause}"],
        }
        verdict = self.rng.choice(["kept", "broken", "void"])
        always = [
            f"{beneficiary}: waive {clause}",
            f'{debtor}: dispute {clause} because "no"',
            f"{debtor}: denounce {name}",
            f'referee: rule {clause} {verdict} by {debtor} because "so"',
        ]
        return self.rng.choice(by_kind.get(promise.kind, []) * 4 + always)

    def at_home(self):
        annexed = [
            (land.owner, cell) for cell, land in self.state.land.items() if land.improvements is not None
        ]
        if annexed and self.rng.random() < 0.3:
            nation, cell = self.rng.choice(annexed)
            return f"{nation}: {self.rng.choice(['redevelop', 'govern', 'police'])} {cell}"
        nation = self.nation()
        cell = self.cell(nation)
        posted = next((group for group in self.state.free_units(nation) if group.cell), None)
        fallen = next(
            (unit for unit, count in self.state.nations[nation].rebuyable.items() if count), "basic"
        )
        return f"{nation}: " + self.rng.choice(
            [
                f"garrison {cell} with {self.units(nation)}",
                f"muster 1 {type_name(posted.unit)} from {posted.cell}" if posted else "pass",
                f"rebuy 1 {type_name(fallen)}",
                "recruit 2 basic",
                f"pay {self.nation()} 9",
                f"declare war on {self.nation()}",
                self.rng.choice(
                    ['declare "hear"', 'luck "seven"', "pass", "plan losing elite retreat below 30%"]
                ),
            ]
        )

    def living(self):
        nation = self.nation()
        held = sorted(self.state.nations[nation].held)
        here, there = self.rng.choice(held), self.rng.choice(held)
        posted = next((group for group in self.state.free_units(nation) if group.cell), None)
        if len(self.state.players()) > 3 and self.rng.random() < 0.04:
            return self.rng.choice([f"{nation}: resign", f'referee: remove {nation} because "silent"'])
        wild = self.rng.choice(
            [cell for cell in self.state.board.cells if cell not in self.state.land] or held
        )
        return f"{nation}: " + self.rng.choice(
            [
                f"survey {wild}",
                f"colonise {wild}",
                f"fortify {self.cell(nation)}",
                "research",
                "conscript",
                "recruit 1 Archer",
                f"move 1 {type_name(posted.unit)} from {posted.cell} to {there}" if posted else "roll 2d6",
                f"move 1 basic from {here} to {there}",
                f"move capital to {here}",
                f"disband {self.units(nation, 1)}",
                self.rng.choice(["always defend", "secretly always defend from all", "always abandon"]),
                "cancel all standing answers",
            ]
        )

    def revision(self, state):
        unit = self.rng.choice(list(state.types))
        changed = state.types[unit].fields() | {
            "upkeep": self.rng.randint(0, 2),
            "men": self.rng.randint(0, 90),
        }
        # A figure for a cell that may be unowned would make people outside any nation.
        lasting = [cell for cell, land in state.land.items() if land.metropole]
        edits = [
            Edit(table="units", name=unit, value=changed),
            Edit(table="resources", name="iron", value=self.rng.randint(0, 4)),
            Edit(table="population", name=self.rng.choice(lasting), value=self.rng.choice([0, 700, 20000])),
            Edit(
                table="holdings",
                name="fort",
                value={"built": True, "upkeep": self.rng.randint(0, 3), "defence": 4},
            ),
            Edit(table="house_rules", name="occupation_cost", value=self.rng.randint(0, 3)),
        ]
        return Revise(because="x", edits=self.rng.sample(edits, 2))

    def refereeing(self):
        nation, sign = self.nation(), self.rng.choice("+-")
        rule = self.rng.choice([name for name, value in self.state.house_rules if isinstance(value, bool)])
        figure = self.rng.choice(["treasury", "population", "happiness"])
        rare = [
            f'adjust {nation} {figure} {sign}20 because "x"',
            f'adjust {nation} units {sign}1 basic because "x"',
            f'adjust {nation} cells +{self.cell()} because "x"',
            f'amend {rule} to {self.rng.choice(["true", "false"])} because "x"',
            "found E on X1, X2, X3, X4, X5, X6, X7 treasury 50 population 700 with 5 basic",
            f"grant Y1 to {nation}",
            f'amend growth_percent to {self.rng.randint(0, 3)} because "x"',
            f'adjust {nation} holdings {sign}powder because "x"',
            f"rename {nation} to N{self.rng.randint(1, 99)}",
            f'alias {nation} "L{self.rng.randint(1, 99)}"',
            "clock every sunday 20:00 Europe/Paris",
            "resume" if self.state.paused_at else "pause",
            "deadline 2038-01-31 20:00 anyway",
            f"successor for {self.state.vacant[0]}" if self.state.vacant else f'vacate {nation} because "x"',
            *(
                f'rename agreement {each.name} to "R{self.rng.randint(1, 99)}"'
                for each in self.agreements()[:1]
            ),
        ]
        return "referee: " + self.rng.choice(["end turn"] * 8 + rare)

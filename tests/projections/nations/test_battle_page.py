"""A reader works every figure of a battle out again, from the words on its page and nothing else."""

import random
import re
from collections import Counter
from contextlib import suppress
from unittest.mock import patch

import pytest

from ledger.errors import Refusal
from ledger.i18n import speaking
from tests.ledger.rules.nations import test_random_games
from tests.ledger.rules.nations.battle.test_coasts import Shore
from tests.projections.site.reading import page_of, words
from tests.support import Play

MORE = """
[units.hawk]
tier = "basic"
attack = 5
defence = 2
initiative = 4
domain = "air"
reach = ["land", "naval"]
[holdings.fort]
built = true
defence = 8
[actions.fortify]
target = "own"
holding = "fort"
"""
TYPES = ["elite", "medium", "basic", "militia", "frigate", "galley", "hawk"]
ARMY = f"reserve = {{ {', '.join(f'{unit} = 9' for unit in TYPES)} }}"
SWITCHES = ["combined_arms", "scaled_die", "initiative_each_round", "coasts"]
SCORES = ["attack", "defence", "initiative", "hit_points"]


def numbers(text):
    return [int(re.sub(r"\D", "", found)) for found in re.findall(r"\d+(?:,\d{3})*", text)]


def terms(text):
    """Of "2 elite × 7 + 1 basic × 3"."""
    return sorted((numbers(term)[0], numbers(term)[-1]) for term in re.findall(r"\d[^+×()]*× \d+", text))


class Reader:
    """Knows the rules that the page states, and keeps count of the units as they fall."""

    def __init__(self, page):
        self.is_scaled, self.is_combined = "Each die is multiplied" in page, "Damage has a cap" in page
        attacker, defender = re.findall(r'<table class="tight units">.*?</section>', page, re.DOTALL)
        self.armies = {"attacker": self.units(attacker), "defender": self.units(defender)}
        self.fort = sum(map(int, re.findall(r"Fortifications defence \+(\d+)", words(defender))))
        self.tallies, self.front, self.met = Counter(), None, Counter()

    def units(self, table):
        army = {}
        for body in re.findall("<tbody>.*?</tbody>", table, re.DOTALL):
            text = words(body)
            name = words(re.search(r'colspan="5">[\d,]+ ([^<]*)', body)[1])
            scores = dict(zip(SCORES, map(int, re.findall(r"× (\d+)", text)), strict=True))
            found = re.search(r"Domain: (\w+)\. Reaches: ([^.]*)\.", text)
            domain, reach = (found[1], set(found[2].split(", "))) if found else ("land", {"land"})
            key = name[:4], *scores.values(), domain
            army.setdefault(key, scores | {"count": 0, "domain": domain, "reach": reach})
            army[key]["count"] += numbers(text)[0]
        return army

    def living(self, side):
        return [unit for unit in self.armies[side].values() if unit["count"]]

    def check(self, line, units, score, more=0):
        assert terms(line) == sorted((unit["count"], unit[score]) for unit in units), line
        total = more + sum(unit["count"] * unit[score] for unit in units)
        assert numbers(line)[-1] == total, line
        return total

    def read(self, item):
        side = item.split('"')[1].split(" ")[0]
        lines = [words(line) for line in re.findall(r'class="note working">(.*?)</span>', item, re.DOTALL)]
        lines = [line.split(": ", 1) for line in lines]
        if "<b>Initiative</b>" in item:
            for role, (_general, line) in zip(self.armies, lines, strict=True):
                self.check(line, self.living(role), "initiative")
        elif 'class="throw"' in item:
            self.strike(side, item, dict(lines))
        elif lines:
            self.losses(side, words(item), dict(lines)["Hit points"])

    def strike(self, side, item, lines):
        other = "defender" if side == "attacker" else "attacker"
        own, enemies = self.living(side), self.living(other)
        aim = re.findall('"badge">(land|naval|air)<', item) or ["land"]
        aimed_at = {unit["domain"] for unit in enemies} if self.is_combined else set(aim)
        strikers = [unit for unit in own if unit["reach"] & aimed_at]
        reaches = [unit["reach"] & aimed_at for unit in strikers]
        exposed = [unit for unit in enemies if unit["domain"] in set.union(*reaches)]
        fort = self.fort * (side == "attacker")
        scores = (
            self.check(lines["Attack"], strikers, "attack"),
            self.check(lines["Defence"], exposed, "defence", fort),
        )
        assert (f"+ {fort} fortifications" in lines["Defence"]) == bool(fort)
        for label, units, taking_part in (
            ("Can't reach, and don't strike", own, strikers),
            ("Out of this strike's reach, and don't defend", enemies, exposed),
        ):
            left_out = sum(unit["count"] for unit in units) - sum(unit["count"] for unit in taking_part)
            assert sum(numbers(lines.get(label, ""))) == left_out
        totals = []
        for score, throw in zip(scores, re.findall(r'class="throw">(.*?</b>)', item), strict=True):
            shown, die, *factor, total = numbers(words(throw))
            assert (shown, factor) == (score, [-(-score // 10)] * self.is_scaled)
            assert total == score + die * (factor or [1])[0]
            totals.append(total)
        damage = max(0, totals[0] - totals[1])
        if self.is_combined:
            common = set.intersection(*reaches)
            cap = sum(unit["count"] * unit["hit_points"] for unit in enemies if unit["domain"] in common)
            cap += sum(
                unit["count"] * unit["attack"] for unit in strikers if unit["reach"] & aimed_at != common
            )
            if cap < damage or "Cap" in lines:
                assert sum(a * b for a, b in terms(lines["Cap"])) == numbers(lines["Cap"])[-1] == cap
            assert (f"cut to the cap of {cap}" in lines["Damage"]) == (cap < damage)
            self.met["cap"] += cap < damage
            damage = min(damage, cap)
        assert (f" {damage} point" if damage else "a miss") in words(item)
        self.front = other, "all" if self.is_combined else aim[0]
        before = self.tallies[self.front]
        self.tallies[self.front] += damage
        assert not damage or numbers(lines["Tally"]) == [before, damage, before + damage]
        self.met.update(
            strike=1, fort=fort, spared=len(enemies) - len(exposed), idle=len(own) - len(strikers)
        )

    def losses(self, side, text, line):
        spent = 0
        for count, name, each in re.findall(r"(\d+) ([^×]*) × (\d+)", line):
            army = self.armies[side].items()
            unit = next(unit for key, unit in army if key[0] == name[:4] and unit["hit_points"] == int(each))
            unit["count"] -= int(count)
            spent += int(count) * int(each)
        assert numbers(line)[-1] == spent
        if "on the tally" in text:
            self.tallies[self.front] -= spent
            assert f"({spent} hit points; {self.tallies[self.front]} left on the tally)" in text
        assert f"left: {sum(unit['count'] * unit['hit_points'] for unit in self.living(side))} of" in text


def worked_out(play):
    """What the reader met, over every battle. The pages are read in English, whatever the campaign speaks."""
    met = Counter()
    for number in {event["battle"] for event in play.events("strike.made")} & {
        row["id"] for row in play.rows("battles")
    }:
        reader, skip = None, 0
        while skip is not None:
            with patch("projections.site.visit.speaking", lambda _code: speaking("en")):
                page = page_of(play, "battle", number, skip=skip)
            if page.count('class="tight units"') < 2:  # a voided battle's number, taken by one with no fight
                break
            reader = reader or Reader(page)
            for item in re.findall(r"<li class=.*?</li>", page.partition('class="blows"')[2], re.DOTALL):
                reader.read(item)
            skip = next(map(int, re.findall(r'href="[^"]*skip=(\d+)', page)), None)
        met += reader.met if reader else Counter()
    return met


@pytest.mark.long_sample
@pytest.mark.parametrize(
    ("name", "kinds"),
    [("first-war", []), ("salt-war", ["spared"]), ("mer-d-ambre", ["cap"])],
)
def test_every_strike_of_a_shipped_campaign_can_be_worked_out(name, kinds):
    play = Play.example(name, played=True)
    met = worked_out(play)
    assert met["strike"] == len(play.events("strike.made")) and all(met[kind] for kind in kinds)


@pytest.mark.long_sample
@pytest.mark.parametrize("switches", [0, 1, 3, 6, 9, 12, 15])
def test_every_strike_of_a_random_war_can_be_worked_out(switches):
    pick = random.Random(switches)
    rules = "\n".join(f"{rule} = true" for bit, rule in enumerate(SWITCHES) if switches >> bit & 1)
    with patch("ledger.core.act.token_bytes", pick.randbytes):
        shore = Shore(rules + MORE, **dict.fromkeys("ABCD", ARMY))
        shore("B: fortify B8")
        for holder, cell in ("B", "B8"), ("D", "D8"), ("D", "S2"):
            units = ", ".join(f"{pick.randint(1, 3)} {unit}" for unit in pick.sample(TYPES, 4))
            shore(f"{holder}: garrison {cell} with {units}")
        for attacker, ally, cell in ("A", "C", "B8"), ("C", "B", "D8"), ("B", "A", "S2"):
            for order in f"{attacker}: attack {cell}", f"{ally}: join attack {cell}":
                units = [f"{pick.randint(1, 3)} {unit}" for unit in ("elite", *pick.sample(TYPES[1:], 2))]
                shore(f"{order} with {', '.join(units)}")
            shore(f"{shore.state.holder(cell)}: defend {cell}")
            with suppress(Refusal):
                shore(f"{attacker}: plan {cell} retreat below 50%", f"referee: resolve {cell}")
        shore.end_turns()
        shore(
            f'referee: amend scaled_die to {str(not switches & 2).lower()} because "so"', "referee: end turn"
        )
    met = worked_out(shore)
    assert met["strike"] == len(shore.events("strike.made")) and met["fort"]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_so_can_those_of_a_game_with_leases_revisions_and_voids(seed):
    assert worked_out(test_random_games.play(seed, 300))["strike"]

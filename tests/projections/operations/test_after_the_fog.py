"""Once the seals are open, the replay and the troops' pages tell what the private state was."""

import re
from contextlib import suppress

import pytest

from ledger.core.history import fold
from ledger.errors import Refusal
from projections.database.catching_up import catch_up
from projections.database.reader import Reader
from projections.drawing.cartographer import cartographer
from tests.ledger.rules.operations.field import Field, troop
from tests.ledger.rules.operations.random_play import game_in_play
from tests.projections.site.reading import page_of, words
from tests.support import Play


def drawer(play):
    catch_up(play.db, play.ledger)
    return cartographer(Reader(play.db.conn))


def drawn(drawing, entry):
    rows = [row for side in drawing.players() for row in drawing.known_troops(side, entry)]
    return {(row["side"], row["troop"]): (row["cell"], row["soldiers"]) for row in rows if row["soldiers"]}


def private_states(play):
    game, voided = None, play.ledger.voided(len(play.lines))
    for record in play.ledger.store.records(0, len(play.lines)):
        game = fold(game, [record], voided, private=True)
        yield record.n, game.state


@pytest.mark.parametrize("seed", range(3))
def test_the_replay_is_what_was_seen_until_the_end_and_the_truth_after_it(seed):
    field = game_in_play(seed, 220)
    for n, state in () if field.state.ended else private_states(field):
        views = {key: sighting.view for key, sighting in state.seen.items()}
        seen = {key: (view.cell, view.soldiers) for key, view in views.items() if view.soldiers}
        assert drawn(drawer(field), n) == seen
    with suppress(Refusal):  # it may be over already
        field("referee: end campaign")
    drawing, before = drawer(field), None
    for n, state in private_states(field):
        true = {key: (one.cell, one.soldiers) for key, one in state.truth.troops.items() if one.soldiers}
        assert drawn(drawing, n) == true, n
        assert before in (None, true) or drawing.step(n - 1, later=True) == n
        before = true
    for (side, name), one in state.truth.troops.items():
        told = words(page_of(field, "troop", name, side=side)).partition("Where it truly was ")[2]
        assert told.startswith(f"{one.cell} · {one.soldiers} soldier")


def test_a_troop_that_was_wiped_out_is_back_on_the_map_with_its_wounded():
    field = Field(
        {"Reds": troop("A1", 200)}, {"Watch": troop("B1", 20), "Wolves": troop("C2")}, rows=["uuu"] * 3
    )
    field.clash("Reds to B1")
    field("Red: fight B1 dice 10 90")
    field.move("Reds to A1")
    for _day in range(3):
        field.end_day()
    day_4 = len(field.lines)
    assert "Watch" not in page_of(field, "map", at=day_4).partition("<svg")[2].partition("</figure>")[0]
    assert "truly" not in page_of(field, "troop", "Watch")
    field("referee: end campaign")
    page = page_of(field, "map", at=day_4)
    assert "Watch (Blue), in secret at B1" in page and " 10 !" in page
    assert "B1 · 10 soldiers Day 3" in words(page_of(field, "troop", "Watch"))


def test_a_hidden_split_shows_in_the_strength_of_the_troop_that_stayed():
    drawing = drawer(Play.example("the-salt-road", played=True))
    assert {drawn(drawing, n)["Horde", "Loups"][1] for n in range(45, 50)} == {100}


def nearest(number, size):
    return (2 * number + size) // (2 * size)


@pytest.mark.parametrize("seed", range(3))
def test_every_round_of_a_battle_can_be_worked_out_from_its_page(seed):
    field, rounds = game_in_play(seed, 220), 0
    for battle in field.rows("battles"):
        page, sides, due = page_of(field, "battle", battle["id"]), {}, {}
        hit_point = int(re.search(r"A hit point is (\d+) soldier", page)[1])
        for item in re.findall("<li.*?</li>", page.partition('class="blows"')[2], re.DOTALL):
            text = words(item)
            for side, troops, points in re.findall(r"(\w+): ([^:]*) = \d+ soldiers?, (\d+) hit", text):
                sides[side] = {name: int(count) for name, count in re.findall(r"(\w+) (\d+)", troops)}
                assert int(points) == max(1, nearest(sum(sides[side].values()), hit_point))
            if fell := re.match(r"(\w+) loses (\d+) soldier", text):
                for side in [side for side in due if fell[1] in sides[side]]:
                    due[side] -= int(fell[2])
            elif "Round" in text or "tests morale" in text or "shoots" in text:
                assert not any(due.values())
                due = {}
            if not text.startswith("Round"):
                continue
            rounds += 1
            points = {side: max(1, nearest(sum(sides[side].values()), hit_point)) for side in sides}
            margins, criticals = {}, {}
            for side, throw in zip(
                (battle["attacker"], battle["defender"]), item.split('"throws">')[1:], strict=True
            ):
                reasons = words(re.findall(r'"soft small">(.*?)</span>', throw)[-1])
                score, die = map(int, re.search(r"(-?\d+) − (\d+) =", words(throw)).groups())
                assert added(re.sub(r"\[.*\]", "", reasons)) == score
                if averaged := re.match(r"(\d+) average \[(.*)\]", reasons):
                    parts = [part.split(" ", 1) for part in averaged[2].split("; ")]
                    weighted = sum(sides[side][name] * added(its) for name, its in parts)
                    assert nearest(weighted, sum(sides[side].values())) == int(averaged[1])
                lead = 2 * points[side] - sum(points.values())
                assert re.findall(r"(\d+) numbers", reasons) == [str(min(20, 5 * lead))] * (lead > 0)
                margins[side], criticals[side] = score - die, words(throw)
            loser, winner = sorted(margins, key=margins.get)
            if margins[loser] == margins[winner]:
                assert "a tie" in text
                continue
            lost = 1 + ("critical failure" in criticals[loser] or "critical success" in criticals[winner])
            assert f"{loser} loses {lost} hit point" in text
            due = {loser: min(lost * hit_point, sum(sides[loser].values()))}
        assert not any(due.values())
    assert rounds == len(field.rows("rounds"))


def added(reasons):
    return sum(
        int(term.replace("−", "-").replace(" ", "")) for term in re.findall(r"(?:^|[+−] )\d+", reasons)
    )

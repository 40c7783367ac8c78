"""The map, wherever a referee needs the board."""

import re


def rings(desk):
    return re.findall(r'class="ringed" data-spot="([^"]*)"', desk.html)


def test_it_rings_what_is_about_to_be_recorded_or_answered(desk):
    desk.get("rulings")
    desk.send("order", order="Bahamut: attack 8 with 6 elite")
    assert rings(desk) == ["8"]
    desk.send("confirm")
    desk.get("answer?player=Souricette")
    assert rings(desk) == ["8"]


def test_a_ruling_has_it_only_if_it_takes_cells(desk):
    for verb, has_map in ("grant", True), ("adjust cells", True), ("rename", False):
        desk.get(f"ruling?verb={verb}")
        assert ("<game-map" in desk.html) == has_map

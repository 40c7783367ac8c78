"""An absent ally's no, and a battle's result, on the desk."""

import re


def test_the_referee_refuses_for_an_ally_and_gets_the_result(desk):
    desk.order("Bahamut: attack 8 with 6 elite")
    desk.order("Souricette: call Condottieri to 8")
    page = desk.get("answer?player=Condottieri")
    assert "It costs you nothing" in page
    key = re.search(r'value="([^"]*)"><strong>Refuse the call', desk.html)[1]
    desk.send("answer", answer=key)
    assert "Condottieri refuses the call of Souricette" in desk.send("confirm")
    receipt = desk.order("referee: resolve 8")
    assert receipt.index("Survivors") < receipt.index("It is recorded.")


def test_a_battle_keeps_its_result_through_a_correction(desk, war):
    war("submit", "-", stdin="Bahamut: pay Souricette 8\nBahamut: attack 8 with 6 elite")
    lines = war.json("order", "referee: resolve 8")["results"][0]["lines"]
    desk.get("correct?entry=2&strike")
    receipt = desk.send("correct", because="a slip", record="correct")
    assert receipt.count("Survivors") == 2 and lines[0] in receipt


def test_the_dices_hashes_are_out_of_the_way(desk):
    for page in desk.order("referee: end turn"), desk.get("history"):
        assert "Turn 2 begins" in page and "dice are committed" not in page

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

"""An ally's no, and a battle's result, on Discord."""


def test_an_ally_refuses_and_the_battle_ends_on_its_result(world, war, nations):
    bahamut, souricette, condottieri = nations
    bahamut.order("attack 8 with 1 basic")
    souricette.order("call Condottieri to 8")
    card = condottieri.card("Refuse the call")
    assert "It costs you nothing" in card.text
    condottieri.press(card, "Refuse the call")
    assert any("Condottieri refuses the call" in each.text for each in souricette.mail)
    told = souricette.secret("abandon 8").text
    assert told.index("Bahamut occupies 8") < told.index("Entry")

    bahamut.order("attack A with 6 elite")
    condottieri.order("join defence A with 1 medium")
    world.rule("resolve A")
    for player in nations:
        assert any("Survivors" in each.text for each in player.mail)

from tests.ledger.rules.operations.field import Field, troop


def test_o23_a_new_troop_arrives_in_public_and_the_unit_size_stays():
    field = Field()
    receipt = field(
        "referee: reinforce Red with 1000 archers as Host at C1 under Ygul with 2 grain "
        'combat 60 because "allies"'
    )
    assert "Host joins Red at C1, with 1000 soldiers: “allies”" in receipt
    assert (field.shown("Host"), field.view("Host").units, field.scores("Host")) == (("C1", 0), 40, (70, 60))
    assert (field.assets("Host"), field.true("Host").archers) == (["grain", "grain"], True)
    field.move("Host to B1")
    assert field.audit().problem is None
    field("referee: end campaign")
    assert (field.audit().problem, field.audit().pending, field.shown("Host")[0]) == (None, 0, "B1")


def test_o23_arriving_on_a_hidden_enemy_is_an_encounter():
    field = Field({"Reds": troop("C1")})
    field.move("Reds to D1")
    receipt = field('arbitre : renforce Blue avec 30 soldats comme Milice en D1 car "la ville se soulève"')
    assert "Encounter at D1, between Blue and Red." in receipt
    assert field.shown("Reds") == ("D1", 0)
    assert field.audit().problem is None


def test_o23_it_needs_the_referee_a_reason_a_free_name_and_a_cell_to_stand_on():
    field = Field()
    field.refused('Red: reinforce Red with 5 as More at A1 because "so"', "O23")
    field.refused("referee: reinforce Red with 5 as More at A1")
    field.refused('referee: reinforce Red with 5 as reds at A1 because "so"', "O2")
    field.refused('referee: reinforce Red with 5 as More at E3 because "so"', "O1")

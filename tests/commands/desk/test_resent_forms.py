"""Forms that give no order, and so have no stored key."""

from ledger.intake.invitations import Invitations


def test_an_invitation_that_is_sent_twice_makes_one_link(desk):
    desk.get("players")
    form = desk.form("players")
    first, second = (desk.send("players", form=form, invite="Bahamut") for _twice in range(2))
    assert first == second and "/join/" in first
    assert len(Invitations(desk.state.service.ledger).all()) == 1


def test_a_void_that_is_sent_twice_voids_once(war, desk):
    war("submit", "-", stdin="Bahamut: pay Souricette 5\nBahamut: pay Souricette 6")
    desk.get("void")
    form = desk.form("void")
    first, second = (desk.send("void", form=form, because="slip") for _twice in range(2))
    assert first == second and desk.entries == 4


def test_a_revision_that_is_sent_twice_revises_once(desk):
    desk.get("revise")
    desk.send("revise", tables="[units.basic]\ncost = 12", because="prices")
    form = desk.form("revise")
    first, second = (desk.send("revise", form=form, record="yes") for _twice in range(2))
    assert first == second and desk.entries == 2


def test_a_turn_in_which_nobody_played_can_be_ended(desk):
    for entry in (2, 3):
        desk.get("end")
        assert f"It is recorded, as entry {entry}" in desk.send("confirm")


def test_a_form_that_was_recorded_offers_no_button_that_would_do_nothing(desk):
    desk.paste("I pay Souricette 5 UM.", "Bahamut")
    back = desk.url
    desk.record()
    assert "already been sent" in desk.get(back)
    assert 'name="record"' not in desk.html

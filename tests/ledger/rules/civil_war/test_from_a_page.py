"""What the site holds back, where no referee sees an order first; and what a brief shows."""

import pytest

from ledger.errors import Refusal
from ledger.intake.message import Message
from ledger.intake.preview import preview
from ledger.rules.civil_war.game import RULES
from tests.ledger.rules.civil_war.tabletop import begun, defending, token


def send(play, actor, text):
    play.ledger.take(Message(text, actor, from_player=True))


def held(play, actor, text):
    before = play.ledger.head()
    assert preview(play.ledger, Message(text, actor, from_player=True)).refusal
    with pytest.raises(Refusal) as caught:
        send(play, actor, text)
    assert play.ledger.head() == before
    return str(caught.value)


@pytest.mark.parametrize("order", ["end turn", "losses 2 on 3 by Bravo", "move Alpha to 34 45"])
@pytest.mark.parametrize("answer", ["trap", "pass"])
def test_c14_the_attacker_waits_for_the_trap(order, answer):
    play = begun()
    send(play, "Relief", "shoot 3 with Bravo")
    assert "waits for Rebels" in held(play, "Relief", order)
    send(play, "Relief", 'declare "Your move"')
    send(play, "Rebels", answer)
    send(play, "Relief", "end turn")


def test_c14_the_defender_waits_for_the_satellite_and_a_post_does_not():
    play = defending()
    send(play, "Rebels", "shift 5 to 14 38")
    assert "waits for Relief" in held(play, "Rebels", "end turn")
    assert [owed.actor for owed in RULES.awaited_on_page(play.state)] == ["Relief"]
    assert "satellite is not called" in play("Rebels: end turn")


@pytest.mark.parametrize(
    ("actor", "other", "order", "number"),
    [
        ("Relief", "Rebels", "losses 9 on 1", 1),
        ("Relief", "Rebels", "losses 9 on 5 by Alpha", 5),
        ("Rebels", "Relief", "losses 9 on 2 by Alpha", 2),
        ("Rebels", "Relief", "losses 1 on Snipers", 1),
    ],
)
def test_c9_losses_open_a_token_only_with_the_other_s_agreement(actor, other, order, number):
    play = begun()
    send(play, actor, f"allow losses on {number}")
    send(play, other, "allow losses on 4")
    assert f"allow losses on {number}" in held(play, actor, order)
    send(play, other, f"admet les pertes sur {number}")
    send(play, actor, order)
    assert token(play, number)["revealed"]
    assert play.audit().first_bad is None


def test_c9_an_agreement_ends_with_its_round_and_a_shot_needs_none():
    play = begun(trap=False)
    play("Rebels: allow losses on 3", "Relief: end turn", "Rebels: end turn")
    held(play, "Relief", "losses 2 on 3 by Bravo")
    send(play, "Relief", "shoot 3 with Bravo")
    send(play, "Relief", "losses 2 on 3 by Bravo")
    assert token(play, 3)["models"] == 8


def test_a_brief_shows_where_units_stand_now_and_the_scenery():
    play = defending()
    play("Rebels: reveal 4", "Rebels: spawn Militants at 57 36")
    for actor in ("Relief", "Rebels"):
        lines = RULES.brief(play.state, actor)
        (militants,) = [line for line in lines if line.startswith("Militants")]
        assert militants.endswith("at (57, 36).")
        assert not any("(60, 38)" in line for line in lines)
        assert any(line.startswith("Alpha") and "(34, 46)" in line for line in lines)
        assert any(": building, from (" in line for line in lines)
    assert "Snipers" not in str(RULES.brief(play.state, "Relief"))


def test_c6_the_attacker_s_own_losses_wait_until_the_defender_has_had_his_reveals():
    play = defending()
    assert "may reveal units" in held(play, "Relief", "losses 1 on Alpha")
    send(play, "Rebels", "reveal 4")
    send(play, "Rebels", "spawn Militants at 57 36")
    send(play, "Rebels", "move Militants to 50 36")
    send(play, "Relief", "losses 1 on Alpha")

import pytest

from commands.receipts import recorded_orders
from commands.service import Service
from commands.web.screens import PageKey
from ledger.errors import Refusal
from ledger.intake.message import Seen
from ledger.intake.preview import preview
from ledger.intake.staleness import Stale
from ledger.intake.telling import told_to
from tests.support import Play

BATTLE = ("Bahamut: attack 8 with 14 basic", "Souricette: defend 8 from 5 dice 1 10")
OFFER = "Bahamut: propose {} treaty Pact with Souricette, Condottieri: Bahamut defends Souricette"
SWITCH = "Bahamut: propose {} treaty Pact with Souricette, Condottieri: Souricette defends Bahamut"


def form_of(ledger, actor):
    seen = Seen.of(ledger.game())
    return PageKey(actor, *seen, nonce=seen.head)


def give(ledger, form, order):
    """The entry that it became."""
    return ledger.take(form.message(order, order)).records[-1].n


def preview_of(ledger, actor, order):
    return preview(ledger, form_of(ledger, actor).message(order, order))


def form_then(actor, before, meanwhile):
    play = Play.example("first-war")
    if before:
        play(*before)
    form = form_of(play.ledger, actor)
    play(*meanwhile)
    return play, form


@pytest.mark.parametrize(
    ("before", "meanwhile", "order"),
    [
        ((), ["Bahamut: pay Souricette 5"], "pay Condottieri 5"),
        ((), ['Bahamut: luck "one"'], 'luck "two"'),
        ((), ["Bahamut: plan retreat below 40%"], "plan retreat below 50%"),
        ((), ["Bahamut: attack C8 with 1 elite"], "attack B8 with 1 medium"),
        ((OFFER.format(""),), ['Bahamut: declare "Sign it"'], "sign Pact"),
        (BATTLE, ['Bahamut: luck "one"'], "strike 8"),
        (BATTLE, ["Bahamut: plan 8 retreat below 90%"], "strike 8"),
    ],
)
def test_an_order_that_still_means_the_same_is_taken(before, meanwhile, order):
    play, form = form_then("Souricette", before, meanwhile)
    assert give(play.ledger, form, order) == form.n + 2
    assert not play.audit().failed


@pytest.mark.parametrize(
    ("before", "meanwhile", "order"),
    [
        ((), ["referee: end turn"], "pay Condottieri 5"),
        ((), [OFFER.format("")], "sign Pact"),
        ((OFFER.format(""),), ["Bahamut: withdraw Pact", SWITCH.format("")], "sign Pact"),
        ((OFFER.format("secret"),), [SWITCH.format("secret")], "sign Pact"),
        (BATTLE[:1], ["Condottieri: join attack 8 with 6 medium"], "defend 8"),
        (
            ("Condottieri: attack B8 with 6 medium",),
            ["Bahamut: abandon B8"],
            "attack B8 with 1 medium",
        ),
        (BATTLE, ["Souricette: strike 8 dice 1 10", "Bahamut: strike 8 dice 1 10"], "strike 8"),
    ],
)
def test_an_order_that_would_mean_something_else_is_refused(before, meanwhile, order):
    play, form = form_then("Souricette", before, meanwhile)
    head = play.ledger.head()
    with pytest.raises(Stale):
        give(play.ledger, form, order)
    assert play.ledger.head() == head


def test_a_page_from_another_history_is_stale():
    play, form = form_then("Souricette", (), ['Bahamut: declare "Hello"'])
    with pytest.raises(Stale):
        give(play.ledger, form._replace(head="0" * 64), "pay Bahamut 1")


def test_the_check_is_made_again_if_another_writer_gets_in_first(monkeypatch):
    play = Play.example("first-war")
    form, store = form_of(play.ledger, "Souricette"), play.ledger.store

    def overtaken(records):
        monkeypatch.undo()
        play("referee: end turn")
        store.append(records)

    monkeypatch.setattr(store, "append", overtaken)
    with pytest.raises(Stale):
        give(play.ledger, form, "pay Bahamut 1")
    assert play.ledger.head()[0] == 2


def test_a_preview_is_the_same_whatever_anothers_plan_holds():
    previews = []
    for plan in ("plan 8 losing elite retreat below 99%", "plan 8"):
        play = Play.example("first-war")
        play(f"Bahamut: {plan}", *BATTLE)
        previews.append(preview_of(play.ledger, "Souricette", "strike 8"))
    assert previews[0] == previews[1]
    assert previews[0].waits_for == "Bahamut"


def test_a_preview_tells_a_player_what_he_would_seal():
    (shown,) = preview_of(Play.example("first-war").ledger, "Bahamut", "plan retreat below 40%").orders
    assert shown.sealed
    assert "retreat below 40%" in shown.events[0]


def test_a_name_that_no_longer_plays_gives_no_order():
    play = Play.example("first-war")
    with pytest.raises(Refusal, match="doesn't play"):
        give(play.ledger, form_of(play.ledger, "referee"), "end turn")


@pytest.mark.parametrize(
    ("before", "meanwhile", "order"),
    [
        (
            (),
            ["Horde: play dice 1", "Horde: move nothing", "Garde: pass", "Horde: pass", "Garde: pass"],
            "pass",
        ),
        ((), ["Horde: pass", "Garde: play dice 1", "Garde: move nothing"], "pass"),
        (
            ["Horde: play dice 1"],
            ["Horde: move Loups to C1", "Garde: pass", "Horde: play dice 4"],
            "move Loups to C2",
        ),
    ],
)
def test_an_answer_for_one_turn_of_play_is_not_taken_for_the_next(before, meanwhile, order):
    play = Play.example("the-ford")
    play("Horde: go first", *before)
    form = form_of(play.ledger, "Horde")
    play(*meanwhile)
    with pytest.raises(Stale):
        give(play.ledger, form, order)
    form = form_of(play.ledger, "Horde")
    play('Garde: declare "Hurry up"')
    assert give(play.ledger, form, order)


def test_a_receipt_tells_only_the_players_own_seals():
    play = Play.example("the-ford")
    play("Horde: go first", "Horde: pass", "Garde: pass", "Horde: pass")
    n = give(play.ledger, form_of(play.ledger, "Garde"), "pass")
    assert "Loups" in " ".join(told_to("Horde", play.ledger.store.newest(n), play.ledger.rules))
    assert "Loups" not in " ".join(recorded_orders(Service(play.ledger), [n], "Garde")[0].events)
    assert recorded_orders(Service(play.ledger), [n], "Horde") == []


@pytest.mark.parametrize(
    ("example", "actor", "meanwhile", "order"),
    [
        ("first-war", "Souricette", BATTLE[:1], "defend 8"),
        ("first-war", "Souricette", ["referee: end turn", BATTLE[0]], "defend 8"),
        ("first-war", "Souricette", BATTLE, "strike 8"),
        ("the-ford", "Garde", ["Horde: go first", "Horde: pass"], "pass"),
        ("the-ford", "Garde", ["Horde: go first", "Horde: pass"], "play"),
    ],
)
def test_an_order_that_has_come_due_is_taken_from_a_page_left_open(example, actor, meanwhile, order):
    play = Play.example(example)
    form = form_of(play.ledger, actor)
    play(*meanwhile)
    assert give(play.ledger, form, order) == form.n + len(meanwhile) + 1


def test_orders_that_stay_after_a_refusal_get_their_receipt(site):
    player, words = site.player("Bahamut"), "pay Souricette 1\nroll 1d6\npay Souricette {}"
    page = player.request("POST", "/play/send", data=player.form() | {"order": words.format(90)})
    site.orders("Bahamut: pay Condottieri 50")

    def send(action, amount):
        fields = player.form_on(page) | {"order": words.format(amount), "action": action}
        return player.request("POST", "/play/send", data=fields)

    page = send("give", "90")
    assert "as entries 3 to 4" in page.words and "nothing was recorded" not in page.words
    page = send("preview", "9")
    assert "as entry 5" in send("give", "9").words

"""K7 to K9, rule by rule."""

import pytest

from commands.forecast import Forecast, forecast
from ledger.errors import NeedsAdjustment, Refusal, Repeated
from ledger.intake.message import Terms, WouldDrop
from ledger.intake.replaying import same_outcome
from tests.ledger.rules.civil_war.tabletop import begun
from tests.ledger.rules.nations.realm import ACTIONS, Realm
from tests.ledger.rules.operations.field import Field, troop

PRICES = "[units.basic]\ncost = 5\nmen = 50\n" + ACTIONS
BATTLE = "A: attack {0} with 4 basic", "B: defend {0}"


@pytest.fixture
def realm():
    held = "garrisons.B8 = { basic = 3 }\ngarrisons.B9 = { basic = 3 }"
    return Realm(PRICES, A="reserve = { basic = 12 }", B=held)


def correct(play, n, *orders, **terms):
    return play.ledger.correct(n, *orders, because="a slip", **terms)


def standing(play):
    """The orders that count, as they are told."""
    return [row["text"] for row in play.rows("entries", voided=0)[1:] if row["verb"] != "correct"]


def dice(play, n):
    return play.entries[n - 1]["rolls"]


def kinds(play):
    audit = play.audit()
    assert audit.problem is None
    return {warning.kind for warning in audit.warnings} - {"no_luck"}


def test_k7_later_orders_are_given_again_and_name_what_they_repeat(realm):
    realm.ledger.order("A: recruit 8 basic", source="https://example.org/p1")
    realm.ledger.order("B: pay A 10", source="https://example.org/p2")
    correct(realm, 2, "recruit 3 basic")
    rows = [
        (r["n"], r["actor"], r["voided"], r["repeats"], r["corrects"], r["source"])
        for r in realm.rows("entries")
    ]
    assert rows[1:] == [
        (2, "A", 1, None, None, "https://example.org/p1"),
        (3, "B", 1, None, None, "https://example.org/p2"),
        (4, "referee", 0, None, None, None),
        (5, "A", 0, None, 2, "https://example.org/p1"),
        (6, "B", 0, 3, None, "https://example.org/p2"),
    ]
    assert (realm.nation("A")["treasury"], realm.nation("A")["population"]) == (95, 8850)
    assert [entry.get("format") for entry in realm.entries] == [1, None, None, 2, 2, 2]
    assert kinds(realm) == {"corrected"}


def test_k7_an_order_stays_as_late_as_it_was(realm, calendar):
    realm("referee: deadline 2027-03-16 20:00 UTC", "A: pay B 1", "B: pay A 2")
    calendar.at("03-17T10:00")
    realm("C: pay A 3")
    correct(realm, 3, "pay B 9")
    assert [row["actor"] for row in realm.rows("late_orders")] == ["C"]
    assert [row["late"] for row in realm.rows("entries", voided=0)[-3:]] == [0, 0, 1]


def test_k7_a_promise_follows_the_corrected_history(realm):
    realm.agree("peace")
    realm("A: attack B8 with 1 basic anyway")
    assert realm.verdict("peace", debtor="A") == "broken"
    correct(realm, 4)
    assert (realm.verdict("peace", debtor="A"), realm.nation("A")["standing"]) == ("open", 50)


@pytest.mark.parametrize(
    ("n", "orders", "reason"),
    [
        (1, (), "opens the campaign"),
        (99, (), "no entry 99"),
        (-1, (), "no entry -1"),
        (2, (), "stands now as entry 5"),
        (3, (), "stands now as entry 6"),
        (4, (), "itself a void or a correction"),
        (5, ("pay B 2",), "nothing to correct"),
        (5, ("B: pay A 2",), "B"),
        (5, ("pay B 5000",), "takes 5000"),
        (5, ("end turn",), "Only the referee"),
        (5, ("next turn: pay B 1",), "later turn"),
        (5, ("pay B 1",) * 101, "at most 100"),
    ],
)
def test_k7_what_cannot_be_corrected_is_refused_with_its_cause(realm, n, orders, reason):
    realm("A: pay B 1", "B: pay C 1")
    correct(realm, 2, "pay B 2")
    before = realm.lines
    with pytest.raises(Refusal, match=reason):
        correct(realm, n, *orders)
    assert realm.lines == before


def test_k7_no_correction_ends_the_turn(realm):
    realm('referee: declare "Hear ye"')
    with pytest.raises(Refusal, match="end the turn"):
        correct(realm, 2, "end turn")


def test_k7_a_void_from_an_old_number_starts_at_the_entry_that_stands_for_it(realm):
    realm("A: pay B 1", "B: pay C 1")
    correct(realm, 2, "pay B 2")
    realm.ledger.void("a slip", 3)
    assert standing(realm)[:-1] == ["A: pay B 2"]


def test_k8_a_refused_order_is_dropped_only_on_the_referees_word(realm):
    realm("A: pay B 50", "B: pay C 140", "C: pay D 1")
    before = realm.lines
    assert [each.entry.n for each in correct(realm, 2, "pay B 5", dry_run=True).fallen] == [3]
    with pytest.raises(WouldDrop):
        correct(realm, 2, "pay B 5")
    assert realm.lines == before
    correct(realm, 2, "pay B 5", drop=True)
    assert standing(realm) == ["A: pay B 5", "C: pay D 1"]


def test_k8_a_roll_keeps_its_die_and_the_struck_one_comes_back(realm):
    realm("A: roll 1d1000", 'B: luck "oak"', "A: roll 1d1000")
    correct(realm, 2)
    assert dice(realm, 7) == dice(realm, 4) != dice(realm, 2)
    realm("A: roll 1d1000", "A: roll 1d1000")
    assert dice(realm, 8) == dice(realm, 2)
    assert dice(realm, 9)[0]["stream"] == "free/1/A/3"
    assert kinds(realm) == {"corrected", "corrected_after_dice"}


def test_k8_a_new_roll_takes_no_later_orders_die(realm):
    realm("A: pay B 1", "A: roll 1d1000")
    correct(realm, 2, "roll 1d1000")
    assert dice(realm, 6) == dice(realm, 3)
    assert dice(realm, 5)[0]["stream"] == "free/1/A/2"


def test_k8_striking_a_phrase_changes_no_die(realm):
    realm('B: luck "oak"', "A: roll 3d1000")
    correct(realm, 2)
    assert dice(realm, 5) == dice(realm, 3)
    assert "corrected_after_dice" in kinds(realm)


def test_k8_a_phrase_that_the_referee_writes_for_a_player_is_the_referees(realm):
    realm('B: luck "oak"')
    correct(realm, 2, 'luck "elm"')
    realm("A: roll 1d6")
    assert {"referee_luck", "no_luck"} <= {warning.kind for warning in realm.audit().warnings}


@pytest.mark.parametrize("is_fought", [True, False])
def test_k8_a_battle_keeps_its_stream_when_an_earlier_one_is_struck(is_fought):
    held = "garrisons.B8 = { elite = 30 }"
    realm = Realm(A="reserve = { basic = 12 }", B=held)
    realm("A: attack B8 with 1 basic", "B: defend B8", "referee: resolve B8")
    realm("A: attack B8 with 4 basic", *["B: defend B8"] * is_fought)
    correct(realm, 2, drop=True)
    realm(*["B: defend B8"] * (not is_fought), "referee: resolve B8")
    assert {row["stream"] for row in realm.rows("rolls", voided=0)} == {"1/A/B/2"}
    assert "corrected_after_dice" in kinds(realm)


@pytest.mark.parametrize("right", [(), ("hits 1 on 2 strength 1",), ("hits 4 on 2 strength 1",)])
def test_k8_orders_that_share_a_stream_keep_their_own_dice(right):
    play = begun()
    play("Relief: move Alpha to 34 30")
    play("Relief: hits 2 on 2 strength 1", "Relief: hits 2 on 2 strength 2")
    first, own = len(play.lines) - 1, dice(play, len(play.lines))
    correct(play, first, *right)
    assert dice(play, len(play.lines)) == own
    places = [row["n"] for row in play.rows("rolls", voided=0)]
    assert len(places) == len(set(places)) and play.audit().problem is None


def test_k8_the_preview_stops_at_dice_whose_outcome_could_change(realm):
    realm("C: pay D 1", *(order.format("B8") for order in BATTLE), "referee: resolve B8", "C: pay D 2")
    assert correct(realm, 2, "pay D 5", dry_run=True).stopped is None
    preview = correct(realm, 3, "attack B8 with 9 basic", dry_run=True)
    assert "its dice could give another outcome" in preview.stopped
    assert b'"strike' not in b"".join(preview.lines)


def test_k8_the_preview_is_the_same_whatever_another_has_sealed():
    def previewed(plan):
        realm = Realm(A="reserve = { basic = 12 }", B="garrisons.B8 = { basic = 3, medium = 2 }")
        realm("C: pay D 1", f"B: plan {plan}", "A: attack B8 with 12 basic", "B: defend B8 dice 10 1")
        realm("referee: resolve B8")
        preview = correct(realm, 2, "pay D 5", dry_run=True)
        assert plan.split()[1].encode() not in preview.lines[2]
        return preview.stopped, len(preview.lines)

    assert previewed("losing medium") == previewed("retreat below 90%")
    assert "secret of B" in previewed("losing medium")[0]


@pytest.mark.parametrize("units", [4, 8])
def test_k8_only_a_trace_tells_whether_a_sealed_order_would_fall(units):
    realm = Realm(PRICES + "[house_rules]\nsealed_attacks = true", A="")
    realm("A: recruit 8 basic", f"A: attack B8 with {units} basic", "C: pay D 1")
    preview = correct(realm, 2, "recruit 5 basic", dry_run=True)
    assert (preview.fallen, preview.stopped, len(preview.lines)) == ([], None, 4)
    correct(realm, 2, "recruit 5 basic")
    assert kinds(realm) == {"corrected" if units == 4 else "correction_abandoned"}


def test_k8_a_refusal_after_a_look_leaves_a_trace_and_changes_nothing(realm):
    realm("A: pay B 1", "A: pay B 99")
    outcome = correct(realm, 2, "roll 1d6", "pay B 2")
    assert isinstance(outcome.refusal, WouldDrop)
    assert standing(realm)[:2] == ["A: pay B 1", "A: pay B 99"]
    assert (kinds(realm), realm.rows("rolls")) == ({"correction_abandoned"}, [])


def test_k8_a_sealed_order_is_carried_over_and_opens_with_its_original(realm):
    realm("A: pay B 1", "B: plan B8 losing basic retreat below 37%")
    correct(realm, 2, "pay B 2")
    correct(realm, 5, "pay B 3")
    assert b"retreat_below" not in b"".join(realm.lines[1:])
    realm.end_turns()
    assert [(row["entry"], row["voided"]) for row in realm.rows("openings")] == [(9, 0), (6, 1), (3, 1)]
    assert (realm.audit().problem, realm.audit().pending) == (None, 0)


def test_k8_why_a_sealed_order_falls_is_not_told(realm):
    realm("A: propose secret treaty Hush with B: peace", "B: sign Hush")
    (fallen,) = correct(realm, 2, drop=True).fallen
    assert "Hush" not in fallen.reason and b"Hush" not in b"".join(realm.lines)


def test_k9_the_difference_is_worked_out_in_one_entry_and_no_past_figure_moves(realm):
    realm("A: recruit 8 basic")
    realm.end_turns()
    past, before = realm.rows("nations", turn_ended=1), realm.nation("A")
    correct(realm, 2, "recruit 3 basic")
    now = realm.nation("A")
    assert (now["treasury"] - before["treasury"], now["population"] - before["population"]) == (25, 250)
    assert realm.army(owner="A") == {("basic", None): 15}
    assert [(row["n"], row["corrects"]) for row in realm.rows("entries", voided=0)][1:] == [
        (2, None),
        (3, None),
        (4, 2),
    ]
    assert realm.rows("nations", turn_ended=1) == past
    assert {"corrected"} <= kinds(realm)


def test_k9_a_second_correction_starts_from_the_first(realm):
    realm("A: pay B 50")
    realm.end_turns()
    before = realm.nation("A")["treasury"]
    correct(realm, 2, "pay B 5")
    with pytest.raises(Refusal, match="nothing to correct"):
        correct(realm, 2, "pay B 5")
    correct(realm, 2, "pay C 10")
    assert [realm.nation(name)["treasury"] - before for name in "ABC"] == [40, 50, 60]
    correct(realm, 2)
    assert realm.nation("A")["treasury"] == before + 50
    assert realm.audit().problem is None


def test_k9_a_holding_moves(realm):
    realm("B: fortify B8")
    realm.end_turns()
    correct(realm, 2, "fortify B9")
    assert [row["cell"] for row in realm.rows("holdings")] == ["B9"]


@pytest.mark.parametrize("filled_in", ["adjust A treasury +7", 'referee: adjust A treasury +7 because "so"'])
def test_k9_anything_else_is_filled_in_by_the_referee(realm, filled_in):
    realm.take("B8")
    realm.end_turns()
    before = realm.nation("A")["treasury"]
    with pytest.raises(NeedsAdjustment):
        correct(realm, 2)
    correct(realm, 2, filled_in)
    assert (realm.nation("A")["treasury"], realm.rows("entries")[-1]["corrects"]) == (before + 7, 2)
    assert {"corrected", "adjustment"} <= kinds(realm)


def test_k9_an_adjustment_is_itself_given_again_after_an_earlier_correction(realm):
    realm("A: pay B 50")
    realm.end_turns()
    realm("C: pay D 1")
    correct(realm, 2, "pay B 5")
    correct(realm, 4, "pay D 2")
    assert [row["corrects"] for row in realm.rows("entries", voided=0)[-2:]] == [4, 2]
    assert realm.audit().problem is None


def test_a_post_is_still_known_once_a_correction_has_renumbered_it(realm):
    realm("A: pay B 1")
    realm.ledger.submit("pay C 2\npay D 3", actor="B")
    correct(realm, 2, "pay B 9")
    assert realm.ledger.submit("pay C 2\npay D 3", actor="B").already == [(7, 8)]


def test_an_edit_says_which_entries_it_would_correct(realm):
    terms = Terms(source="https://example.org/p1")
    realm.ledger.submit('pay C 2\nrecruit 5 basic\ndeclare "Hail"', terms, actor="A")
    with pytest.raises(Repeated) as edit:
        realm.ledger.submit("recruit 6 basic\npay C 2", terms, actor="A")
    assert {n: [each.order.VERB for each in new] for n, new in edit.value.changes.items()} == {
        3: ["recruit"],
        4: [],
    }


def test_what_an_edit_adds_above_a_changed_order_is_given_before_it(realm):
    terms = Terms(source="https://example.org/p1")
    realm.ledger.submit("garrison A8 with 12 basic", terms, actor="A")
    with pytest.raises(Repeated) as edit:
        realm.ledger.submit("recruit 2 basic\ngarrison A8 with 14 basic\npay B 1", terms, actor="A")
    assert edit.value.adds_orders
    correct(realm, 2, *edit.value.changes[2])
    assert realm.army(owner="A") == {("basic", "A8"): 14}


def test_k9_a_worked_out_difference_is_put_right_through_its_own_entry(realm):
    realm("A: pay B 50")
    realm.end_turns()
    correct(realm, 2, "pay B 5")
    with pytest.raises(Refusal, match="makes up for entry 2"):
        correct(realm, 4, "pay B 7")
    correct(realm, 2, "pay B 10")
    with pytest.raises(Refusal, match="makes up for entry 2"):
        correct(realm, 4)
    correct(realm, 5)
    assert realm.nation("A")["treasury"] == 95
    realm.end_turns()
    with pytest.raises(Refusal, match="makes up for entry 2"):
        correct(realm, 4)


def test_k9_moved_units_are_told_with_their_cell(realm):
    realm("A: garrison A8 with 5 basic")
    realm.end_turns()
    correct(realm, 2, "garrison A2 with 5 basic")
    told = " ".join(row["summary"] for row in realm.rows("events", entry=4))
    assert "−5 basic on A8" in told and "+5 basic on A2" in told


def test_k9_the_end_of_the_last_turn_points_to_reopening(realm):
    realm.end_turns()
    with pytest.raises(NeedsAdjustment, match="reopen the turn"):
        correct(realm, 2)


def test_k9_the_preview_of_an_adjustment_stops_at_a_secret():
    field = Field({"Reds": troop("C1")})
    field.move("Reds to D1")
    field.end_day()
    arrival = 'referee: reinforce Blue with 30 as Militia at D1 because "forgotten"'
    preview = correct(field, 2, arrival, dry_run=True)
    assert "depends on a secret" in preview.stopped
    assert forecast(field.ledger.public, preview) == Forecast(None, [], notes=[preview.stopped])
    correct(field, 2, arrival)
    assert "corrected" in kinds(field)


def test_the_preview_shows_table_dice_that_were_mistyped(realm):
    realm("A: roll 1d6 dice 2")
    (change,) = forecast(realm.ledger.public, correct(realm, 2, "roll 1d6 dice 5", dry_run=True)).changes
    assert change.heading == "Entry 2, “A: roll 1d6 dice 2”, becomes “A: roll 1d6 dice 5”."


def test_an_event_from_before_one_of_its_fields_has_the_same_outcome(realm):
    realm(*(order.format("B8") for order in BATTLE))
    (now,) = realm.events("battle.engaged")
    then = {key: value for key, value in now.items() if key != "sides"}
    assert then != now and same_outcome(realm.ledger.rules, [now], [then])


def test_the_preview_warns_of_a_signature_under_a_corrected_text(realm):
    realm.agree("B pays A 10 per turn", kind="contract")
    preview = correct(
        realm, 2, "propose contract Pact with B for 2 turns: B pays A 90 per turn", dry_run=True
    )
    assert "B had signed the first text of Pact" in forecast(realm.ledger.public, preview).notes[0]

"""Who is told what. Messages are taken from the outbox, and never sent."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest

from commands.news.gathering import gather
from commands.news.outbox import Channel, Outbox
from commands.service import Service
from commands.ticking import start_clock
from ledger import Ledger
from ledger.intake.invitations import PUBLIC_ADDRESS, Invitations

ATTACK = "Bahamut: attack 8 with 6 elite"
OFFER = 'Bahamut: propose contract "Toll" to Souricette for 3 turns: Bahamut pays Souricette 5 per turn'
DEADLINE = "referee: deadline 2099-01-31 20:00 Europe/Paris"


class Listeners:
    def __init__(self, ledger, markup="text", room=2000):
        self.ledger, self.service, self.outbox = ledger, Service(ledger), Outbox(ledger)
        for actor in (None, "referee", *ledger.public_game().state.players()):
            self.outbox.add("unused://", actor, Channel("Test", markup, room), ledger.head())

    def __call__(self, *orders, at=None):
        """What each hears after these orders."""
        self.queue(*orders, at=at)
        heard = {}
        for address in self.outbox.addresses():
            while message := self.outbox.oldest(address):
                heard.setdefault(address.actor, []).append(message[1])
                self.outbox.sent(address, message[0])
        return heard

    def queue(self, *orders, at=None):
        for order in orders:
            assert self.ledger.order(order).refusal is None
        gather(self.service, at and datetime.fromisoformat(f"2099-01-{at}+01:00"))


@pytest.fixture
def ledger(war):
    with closing(Ledger.open(war.folder)) as ledger:
        yield ledger


@pytest.fixture
def hear(ledger):
    return Listeners(ledger)


def test_only_the_attacked_hears_and_only_once(hear):
    heard = hear(ATTACK)
    assert list(heard) == ["Souricette"]
    assert "Bahamut attacks" in heard["Souricette"][0] and "defend or abandon 8" in heard["Souricette"][0]
    assert hear() == hear("Condottieri: pass") == {}


def test_an_offer_comes_with_its_clauses_and_its_signing_is_told(hear):
    (offer,) = hear(OFFER)["Souricette"]
    assert "pays Souricette 5" in offer and "sign or decline Toll" in offer
    assert "pay Souricette 5 UM for Toll" in hear("Souricette: sign Toll")["Bahamut"][0]
    assert "5 UM" in hear("Bahamut: pay Souricette 5 for Toll")["Souricette"][0]


def test_what_is_already_answered_is_not_asked(hear):
    assert "Awaited from you" not in hear(OFFER, "Souricette: decline Toll")["Souricette"][0]


def test_a_secret_sends_nothing(hear):
    assert hear('Bahamut: propose secret treaty "Pact" to Souricette: peace', "Souricette: sign Pact") == {}


def test_a_voided_attack_is_untold_or_taken_back(hear):
    hear.ledger.order(ATTACK)
    hear.service.void("a slip")
    assert hear() == {}
    hear(ATTACK)
    hear.service.void("a slip")
    assert "is void: “a slip”" in hear()["Souricette"][0]


def test_the_common_channel_gets_each_ended_turn_with_the_newest_hash(hear):
    heard = hear("Bahamut: pass", "referee: end turn", "referee: end turn")
    assert len(heard[None]) == 2 and hear.ledger.head()[1] in heard[None][1]
    assert "Turn 3 begins." in heard["Bahamut"][0]


@pytest.mark.parametrize("markup", ["text", "markdown"])
def test_a_players_text_pings_nobody_and_fits(ledger, markup):
    hear = Listeners(ledger, markup, room=500)
    pings = "@everyone @here <@123> <@&456> <!channel>"
    heard = hear(OFFER.replace("Toll", pings), f'Bahamut: declare "{pings}"', "referee: end turn")
    for texts in (heard[None], heard["Souricette"]):
        assert "everyone" in "".join(texts)
        assert not any(re.search(r"@[\w&]|<[@!]", text) or len(text) > 500 for text in texts)


def test_reminders_come_a_day_and_two_hours_before_to_whoever_still_owes(hear):
    hear(ATTACK, "Condottieri: pass", DEADLINE)
    assert hear(at="30T19:59") == {}
    heard = hear(at="30T20:00")
    assert list(heard) == ["Souricette"] and "31 January 2099 at 20:00" in heard["Souricette"][0]
    assert hear(at="31T17:59") == {}
    assert "a reminder for Souricette" in hear(at="31T18:30")["Souricette"][0]
    assert hear(at="31T19:30") == hear(at="31T20:30") == {}


def test_no_reminder_comes_in_a_pause_for_a_standing_order_or_too_late(hear):
    hear(OFFER, "Souricette: sign Toll", "Bahamut: autopay Toll", ATTACK, "Condottieri: pass", DEADLINE)
    hear("referee: pause")
    assert hear(at="31T10:00") == {}
    hear("referee: resume")
    hear.queue(at="31T10:00")
    assert [each.actor for each in hear.outbox.addresses() if each.waiting] == ["Souricette"]
    assert hear(at="31T20:01") == {}


def test_the_referee_is_not_urged_to_open_attacks_before_the_deadline(hear):
    hear('referee: amend sealed_attacks to true because "fairer"', "referee: end turn", ATTACK, DEADLINE)
    assert sorted(hear(at="31T19:00")) == ["Condottieri", "Souricette"]


def test_a_player_with_no_order_is_reminded_until_they_give_one(hear):
    hear("Bahamut: pass", "Condottieri: pass", DEADLINE)
    (reminder,) = hear(at="30T21:00").pop("Souricette")
    assert "You have given no order" in reminder and "31 January 2099 at 20:00" in reminder
    assert hear("Souricette: pass", at="31T19:00") == {}


def test_a_defender_is_not_told_to_pass(hear):
    hear(ATTACK, DEADLINE)
    (reminder,) = hear(at="31T19:00")["Souricette"]
    assert "defend or abandon 8" in reminder and "pass." not in reminder


@pytest.mark.parametrize(
    ("before", "order", "hearer", "words"),
    [
        ([], "Bahamut: withdraw Pact", "Souricette", "withdraws Pact"),
        ([], "Souricette: decline Pact", "Bahamut", "declines Pact"),
        (["Souricette: sign Pact"], "Souricette: denounce Pact", "Bahamut", "denounces Pact"),
    ],
)
@pytest.mark.parametrize("secret", ["", "secret"])
def test_the_other_party_hears_that_a_public_agreement_is_off(hear, secret, before, order, hearer, words):
    hear(f'Bahamut: propose {secret} treaty "Pact" to Souricette: peace', *before)
    heard = {actor: words in text for actor, (text,) in hear(order).items()}
    assert heard == ({} if secret else {hearer: True})


def test_an_attacker_hears_that_a_sealed_attack_is_dropped(hear):
    hear('referee: amend sealed_attacks to true because "fairer"', "referee: end turn", ATTACK)
    hear('Bahamut: propose treaty "Pact" to Souricette: peace', "Souricette: sign Pact")
    assert "is dropped" in hear("referee: open attacks")["Bahamut"][0]


def test_a_standing_order_that_would_fall_short_is_told_and_recalled(hear):
    hear(OFFER, "Souricette: sign Toll", "Bahamut: autopay Toll", DEADLINE)
    treasury = hear.ledger.game().state.nations["Bahamut"].treasury
    assert "Bahamut" not in hear(f"Bahamut: pay Condottieri {treasury - 5}")
    assert "can't cover" in hear("Bahamut: pay Condottieri 1")["Bahamut"][0]
    assert "5 UM for Toll" in hear(at="31T19:00")["Bahamut"][0]
    assert "5 UM of arrears" not in hear.service.report().parts[0]
    assert "Bahamut, overdue: pay Souricette 1 UM of arrears" in hear("referee: end turn")[None][0]


@pytest.mark.parametrize(
    ("before", "order", "words"),
    [
        ([], DEADLINE, "due by Saturday 31 January 2099"),
        ([DEADLINE], DEADLINE.replace("31", "29"), "due by Thursday 29 January 2099"),
        ([DEADLINE], "referee: pause", "paused"),
        ([DEADLINE, "referee: pause"], "referee: resume", "runs again"),
        ([DEADLINE], "referee: clock Paris auto", "ends by itself"),
        (["referee: deadline 2001-01-31 anyway"], "referee: clock Paris auto", "no deadline"),
    ],
)
def test_everyone_hears_once_of_a_change_to_the_clock(hear, before, order, words):
    hear(*before)
    heard = hear(order)
    assert set(heard) == {None, "Bahamut", "Condottieri", "Souricette"}
    assert all(len(texts) == 1 and words in texts[0] for texts in heard.values())
    assert hear() == {}


def test_a_voided_deadline_or_payment_is_taken_back(hear):
    hear(DEADLINE)
    hear(DEADLINE.replace("01-31", "02-07"))
    hear.service.void("a slip")
    assert "31 January 2099" in hear()["Bahamut"][0]
    hear("Bahamut: pay Souricette 1")
    hear.service.void("another")
    assert "is void: “another”" in hear()["Souricette"][0]


def test_a_defender_is_told_when_the_grace_ends_and_reminded_of_it(hear, calendar):
    hear("referee: clock UTC auto grace 48 hours", "referee: deadline 2027-03-16 20:00")
    calendar.at("03-16T10:00")
    until = "Souricette has until Thursday 18 March 2027 at 10:00 (UTC) to answer at 8."
    assert until in hear(ATTACK)["Souricette"][0]
    for moment, is_reminded in (
        ("17T09:59", False),
        ("17T10:00", True),
        ("18T07:59", False),
        ("18T08:00", True),
    ):
        calendar.at(f"03-{moment}")
        texts = hear().get("Souricette", [])
        assert [until in text and "due by" not in text for text in texts] == [True] * is_reminded


def test_gatherings_that_overlap_queue_one_message(hear):
    hear.ledger.order(ATTACK)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(gather, [hear.service] * 4))
    assert len(hear()["Souricette"]) == 1


def test_a_player_gets_the_sites_address_but_not_his_link(hear):
    Invitations(hear.ledger).remember(PUBLIC_ADDRESS, "https://example.org")
    assert hear(ATTACK)["Souricette"][0].endswith("\nhttps://example.org/play")


def test_addresses_carried_to_a_restored_campaign_go_on(hear, war, tmp_path):
    war("backup", tmp_path / "early.backup")
    hear("Bahamut: pass", "referee: end turn")
    war("restore", tmp_path / "early.backup", tmp_path / "restored", "--links-from", war.folder)
    with closing(Ledger.open(tmp_path / "restored")) as ledger:
        hear.ledger, hear.service, hear.outbox = ledger, Service(ledger), Outbox(ledger)
        assert hear() == {}
        assert list(hear(ATTACK)) == ["Souricette"]


@pytest.mark.parametrize(
    ("orders", "words"), [([], "report on turn 1"), ([DEADLINE], "due by Saturday 31 January 2099")]
)
def test_addresses_that_outlive_a_backup_hear_how_it_starts(calendar, hear, war, tmp_path, orders, words):
    hear("referee: clock UTC auto", "referee: deadline 2027-03-16 20:00")
    war("backup", tmp_path / "early.backup")
    hear("Bahamut: pass")
    calendar.at("03-17T10:00")
    war("restore", tmp_path / "early.backup", tmp_path / "restored", "--links-from", war.folder)
    with closing(Ledger.open(tmp_path / "restored")) as ledger:
        hear.ledger, hear.service, hear.outbox = ledger, Service(ledger), Outbox(ledger)
        for order in orders:
            hear.ledger.order(order)
        start_clock(hear.service)
        heard = hear()
        assert words in heard[None][0] and len(heard[None]) == len(heard["Bahamut"]) == 1


def test_a_side_hears_when_it_is_its_turn(cli):
    cli("new", cli.folder, "--rules", "operations")
    cli("new", cli.folder)
    with closing(Ledger.open(cli.folder)) as ledger:
        hear = Listeners(ledger)
        for _ in range(4):
            (owed,) = ledger.rules.awaited(ledger.public_game().state)
            heard = hear(f"{owed.actor}: {'go first' if 'first' in owed.what else 'pass'}")
            (following,) = ledger.rules.awaited(ledger.public_game().state)
            assert following.what in heard[following.actor][0]

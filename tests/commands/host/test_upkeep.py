"""What a host does unasked: clocks, news, backups, and going on when one campaign can't."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from commands.host import backups
from commands.news.outbox import Channel, Outbox
from tests.ledger.store.conftest import postgres  # noqa: F401


@pytest.fixture
def anne(calendar, club, monkeypatch):
    monkeypatch.setattr("commands.host.rounds.IDLE_SECONDS", 0)
    anne = club.referee("Anne", "first-war")
    anne.order("clock every sunday 20:00 UTC auto")
    anne.order("deadline 2027-03-21 20:00")
    club.go_round()
    return anne


def kept(club):
    return sorted(path.name[:24] for path in backups.backups_of(club.root).glob("first-war/*.backup"))


def test_a_closed_campaign_is_reminded_and_its_deadline_falls(anne, club, calendar, monkeypatch):
    campaign = club.host.campaigns["first-war"]
    monkeypatch.setattr("commands.host.rounds._MOST_SENDERS", 0)
    monkeypatch.setattr("commands.host.backups.EVERY", timedelta(days=1000))
    with campaign.in_use() as service:
        Outbox(service.ledger).add(
            "json://hook.example", "Bahamut", Channel("x", "text", 999), service.ledger.head()
        )
    calendar.at("03-20T19:59")
    club.go_round()
    assert (club.go_round(), campaign.is_open) == (0, False)
    calendar.at("03-20T20:00")
    assert club.go_round() == 1
    with campaign.in_use() as service:
        assert [each.waiting for each in Outbox(service.ledger).addresses()] == [1]
    calendar.at("03-21T19:59")
    club.go_round()
    assert (campaign.record.turn, campaign.is_open) == (1, False)
    calendar.at("03-21T20:00")
    club.go_round()
    assert (campaign.record.turn, campaign.is_open, campaign.fault) == (2, False, "")


def test_only_the_host_that_holds_a_campaign_runs_its_clock(anne, club, calendar):
    calendar.at("03-21T20:00")
    for holds, turn in ((False, 1), (True, 2)):
        club.rounds.holds = lambda campaign, holds=holds: holds
        club.go_round()
        assert club.records.campaign("first-war").turn == turn


def test_a_backup_is_made_each_day_and_each_turn_and_old_ones_go(anne, club, calendar):
    for moment in ("03-21T10:00", "03-21T11:00", "03-21T20:00", "03-22T19:00", "03-22T20:00"):
        calendar.at(moment)
        club.go_round()
    assert kept(club)[1:] == [
        "2027-03-21-100000-turn-1",
        "2027-03-21-200000-turn-2",
        "2027-03-22-200000-turn-2",
    ]
    for hours in range(12, 3000, 12):
        moment = datetime(2027, 3, 21, tzinfo=UTC) - timedelta(hours=hours)
        (backups.backups_of(club.root) / f"first-war/{moment:%Y-%m-%d-%H%M%S}-turn-1-0.backup").touch()
    calendar.at("03-23T20:00")
    club.go_round()
    assert 15 <= len(kept(club)) <= 25
    assert (kept(club)[0][:10], kept(club)[-1][:10]) == ("2027-02-07", "2027-03-23")


def test_one_command_restores_the_host_with_its_links(anne, club, open_club, cli, calendar, tmp_path):
    bahamut, keeper = club.player(anne, "Bahamut"), club.keeper()
    calendar.at("03-21T20:00")
    club.go_round()
    copy = shutil.copytree(backups.backups_of(club.root), tmp_path / "copy")
    (copy / "first-war/2027-03-22-000000-turn-2-0.backup").write_text("cut short")
    (row,) = cli.json("host", tmp_path / "new", "--restore", copy)
    assert "2027-03-21-200000" in row["backup"]
    assert "already there" in cli("host", tmp_path / "new", "--restore", copy).output
    assert "not a host's backups" in cli("host", tmp_path / "new", "--restore", tmp_path, status=1).output
    new = open_club("new")
    assert "restored from a backup" in anne.get(f"{new.address}/first-war/desk/")
    assert "Turn 2" in bahamut.get(f"{new.address}/first-war/play")
    assert "Anne" in keeper.get(f"{new.address}/-/keeper/")


@pytest.mark.parametrize("harm", [lambda path: path.write_bytes(b"x" * 9000), lambda path: path.unlink()])
def test_a_damaged_campaign_takes_no_other_down_and_the_keeper_mends_it(anne, club, harm):
    boris, keeper = club.referee("Boris", "the-ford"), club.keeper()
    harm(club.root / "first-war/ledger.db")
    assert (anne.status("/first-war/"), boris.status("./")) == (503, 200)
    club.go_round()
    health = anne.client.get(f"{club.address}/-/health")
    assert (health.status_code, health.json()["faulty"]) == (200, 1)
    assert "First war damaged or stopped" in keeper.get("./")
    assert str(club.root) not in keeper.html
    assert "damaged or stopped" in anne.get("/-/referee/")
    assert "It is restored" in keeper.send("campaign", mend="yes")
    assert anne.status("/first-war/desk/") == 200


def test_two_hosts_share_their_records_and_campaigns(postgres, open_club):  # noqa: F811
    first, second = (open_club(name, postgres) for name in ("first", "second"))
    anne = first.referee("Anne", "first-war")
    anne.get("rulings")
    anne.send("order", order='declare "Hear ye"')
    second.go_round()
    anne.url = anne.url.copy_with(port=int(second.address.rpartition(":")[2]))
    assert "entry 2" in anne.send("confirm")
    assert "entry 2" in anne.get(anne.url.copy_with(port=int(first.address.rpartition(":")[2])))
    assert first.go_round() == 1
    anne.get("online")
    anne.send("online", remove="yes", sure="yes")
    second.go_round()
    assert second.host.campaigns == {}

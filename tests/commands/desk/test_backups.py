"""Backups download and restore from the desk, and a restore loses nothing."""

import re
from contextlib import closing

import pytest

from ledger.campaign import Ledger
from ledger.intake.invitations import Invitations
from ledger.store.hold import Hold, hold_on


@pytest.fixture
def played(desk, war):
    """With one turn ended, and an entry since."""
    desk.get("end")
    desk.send("confirm")
    war("order", 'Bahamut: declare "later"')
    return desk


def listed(desk):
    desk.get("files")
    return re.findall(r'name="name" value="([^"]*)"', desk.html)


def test_a_restore_keeps_what_it_replaces_and_can_be_undone(played, war):
    desk, before = played, war("export").stdout
    Invitations(desk.state.service.ledger).invite("Bahamut")
    desk.state.service.ledger.store.private.set("some setting", "kept")
    (name,) = listed(desk)
    assert desk.client.get(f"backup?name={name}").content == (war.folder / "backups" / name).read_bytes()
    assert "That undoes 1 entry." in desk.send("backup", name=name)
    assert desk.entries == 3
    form = desk.form("restoring")
    for _twice in range(2):
        assert "The backup is restored" in desk.send("restoring", form=form)
    assert str(war.folder) not in desk.html and not desk.state.troubles
    private = desk.state.service.ledger.store.private
    assert (desk.entries, hold_on(private.for_play)[0]) == (2, Hold.RESTORED)
    assert private.setting("some setting") == "kept"
    assert private.shared.read("SELECT actor FROM campaign_invitations") == [("Bahamut",)]
    assert len(war.json("show", "entries")) == 2
    war("order", 'Bahamut: declare "otherwise"')
    desk.send("backup", name=listed(desk)[0])
    desk.send("restoring")
    assert war("export").stdout == before
    assert len(listed(desk)) == 3
    war("verify")


def test_a_downloaded_backup_is_restored(desk, war):
    backup = desk.client.get("backup").content
    war("order", 'Bahamut: declare "later"')
    desk.get("files")
    desk.send("backup", files={"backup": ("mine (1).backup", backup)})
    desk.send("restoring")
    assert (desk.entries, desk.state.folder) == (1, war.folder)


def test_a_wrong_file_changes_nothing_and_shows_no_path(played, war, tmp_path):
    desk, other = played, type(war)(tmp_path / "other")
    other("new", other.folder, "--example", "first-war")
    other("backup", tmp_path / "other.backup")
    for data, words in [
        ((tmp_path / "other.backup").read_bytes(), "of another campaign"),
        (b"a letter", "not a campaign's backup"),
        (desk.client.get("backup").content, "already as this backup has it"),
    ]:
        desk.get("files")
        assert words in desk.send("backup", files={"backup": ("x.backup", data)})
    cut = desk.client.get(f"backup?name={listed(desk)[0]}").content[:-30]
    desk.send("backup", files={"backup": ("x.backup", cut)})
    assert "> x.backup: This backup is damaged or cut short" in desk.send("restoring")
    assert "no longer there" in desk.get("backup?name=../ledger.db")
    assert (desk.entries, len(listed(desk))) == (3, 1)


def test_a_campaign_that_another_program_holds_is_left_alone(played, war):
    played.send("backup", name=listed(played)[0])
    with closing(Ledger.open(war.folder)) as elsewhere:
        assert "Another program has this campaign open" in played.send("restoring")
        assert elsewhere.head()[0] == played.entries == 3

import json
import stat
from contextlib import closing
from hashlib import sha256

import pytest

from campaigns import shipped
from ledger.campaign import Ledger
from ledger.store.backup import heading_of
from ledger.store.going_back import go_back
from tests.ledger.store.support import PAY, beside, check_sound, entries, public_rows

PLAN = "Bahamut: plan retreat below 37%"


@pytest.fixture
def saved(war, tmp_path):
    war("submit", "-", stdin=f"{PAY}\n{PLAN}\n{PAY}")
    war("backup", tmp_path / "saved")
    return tmp_path / "saved"


@pytest.mark.long_sample
@pytest.mark.parametrize("name", shipped())
def test_every_shipped_campaign_comes_back_the_same(cli, store, tmp_path, name):
    cli("new", cli.folder, "--example", name)
    cli("submit", shipped()[name] / "orders.txt")
    cli("backup", tmp_path / "saved")
    copy = beside(cli, "copy")
    copy("restore", tmp_path / "saved", copy.folder, *store)
    assert public_rows(copy) == public_rows(cli)
    copy("backup", tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "saved").read_bytes()


def test_a_new_referee_plays_on_with_the_same_secrets_and_dice(war, saved, store):
    heir = beside(war, "heir")
    heir("restore", saved, heir.folder, *store)
    assert heir("brief", "Bahamut").stdout == war("brief", "Bahamut").stdout
    assert "37" in heir("brief", "Bahamut").stdout
    assert "already taken" in heir("submit", "-", stdin=f"{PAY}\n{PLAN}\n{PAY}").stdout
    battle = "Bahamut: declare war on Souricette\nBahamut: attack 8 with 6 elite\nSouricette: defend 8"
    for referee in (war, heir):
        referee("submit", "-", stdin=battle)
    assert heir.json("show", "rolls") == war.json("show", "rolls") != []
    heir("void", "--from", 5, "--because", "a rehearsal")
    heir("order", "referee: end campaign")
    assert heir.json("verify")["pending"] == 0
    check_sound(heir)


def test_a_backup_and_its_restored_ledger_are_private(war, saved, tmp_path):
    saved.chmod(0o644)
    war("backup", saved)
    war("restore", saved, tmp_path / "copy")
    assert {stat.S_IMODE(path.stat().st_mode) for path in (saved, tmp_path / "copy" / "ledger.db")} == {0o600}


def test_a_backup_survives_windows_line_ends(war, saved, tmp_path):
    saved.write_bytes(saved.read_bytes().replace(b"\n", b"\r\n"))
    assert war.json("restore", saved, tmp_path / "copy")["head"] == war.json("status")["head"]


def test_a_backup_replaces_only_an_earlier_one_of_the_same_history(war, saved, tmp_path):
    fork = beside(war, "fork")
    fork("restore", saved, fork.folder)
    war("order", PAY)
    assert war.json("backup", saved)["entries"] == 5
    (tmp_path / "notes.txt").write_text("my notes")
    refused = [(war, tmp_path / "notes.txt"), (war, tmp_path), (fork, saved)]
    refused += [(war, war.folder / name) for name in ("ledger.db", "public.db", "ledger.db-wal")]
    for cli, path in refused:
        assert "Choose another name" in cli("backup", path, status=1).stderr
    fork("order", 'Bahamut: declare "another history"')
    assert "Choose another name" in fork("backup", saved, status=1).stderr
    assert (tmp_path / "notes.txt").read_text() == "my notes"
    assert war.json("restore", saved, tmp_path / "copy")["head"] == war.json("status")["head"]


def test_restore_never_overwrites_a_campaign(war, saved):
    war("order", PAY)
    assert "already holds" in war("restore", saved, war.folder, status=1).stderr
    assert len(entries(war)) == 5


def resealed(lines):
    """With the checksum made right again, as if the damage had come before the backup."""
    body = b"".join(lines[:-1])
    return [body, json.dumps({"sha256": sha256(body).hexdigest()}, separators=(",", ":")).encode()]


def edited(lines, n, old, new):
    assert old in lines[n]
    return [*lines[:n], lines[n].replace(old, new), *lines[n + 1 :]]


FAULTS = {
    "empty": (lambda lines: [], "not a campaign's backup"),
    "garbage": (lambda lines: [b"\xff\x00" * 9000], "not a campaign's backup"),
    "an export": (lambda lines: [line.split(b"\t")[0] + b"\n" for line in lines[1:-1]], "public export"),
    "cut at a line": (lambda lines: lines[:3], "cut short"),
    "no checksum": (lambda lines: lines[:-1], "cut short"),
    "two in one": (lambda lines: lines + lines, "damaged"),
    "newest edited": (lambda lines: edited(lines, 4, b"Souricette", b"Condottieri"), "damaged"),
    "newer backup": (lambda lines: edited(lines, 0, b'backup":1', b'backup":2'), "newer version"),
    "newer format": (lambda lines: resealed(edited(lines, 1, b'"format":1', b'"format":2')), "format 2"),
    "broken chain": (lambda lines: resealed(edited(lines, 2, b"Souricette", b"Condottieri")), "Entry 3"),
    "wrong seed": (lambda lines: resealed(edited(lines, 1, b'ages":["', b'ages":["00')), "Entry 1"),
    "wrong secret": (lambda lines: resealed(edited(lines, 3, b'ages":["', b'ages":["00')), "Entry 3"),
    "unknown event": (lambda lines: resealed(edited(lines, 4, b'"type":"', b'"type":"x')), "Entry 4"),
}


@pytest.mark.parametrize("kind", FAULTS)
def test_a_bad_backup_creates_nothing(war, saved, tmp_path, kind):
    change, message = FAULTS[kind]
    saved.write_bytes(b"".join(change(saved.read_bytes().splitlines(keepends=True))))
    refusal = war("restore", saved, tmp_path / "copy", status=1).stderr
    assert refusal.startswith(str(saved)) and message in refusal
    assert not (tmp_path / "copy").exists()


def test_going_back_keeps_the_kind_of_store_the_drafts_and_what_it_replaces(either, tmp_path):
    either("backup", tmp_path / "first.backup")
    either("order", 'Bahamut: declare "later"')
    with closing(Ledger.open(either.folder)) as ledger:
        address, head = ledger.store.address, ledger.head()[1]
        ledger.store.private.shared.write("INSERT INTO campaign_drafts VALUES (:campaign, 'A', 'x', 1, '{}')")
    go_back(tmp_path / "first.backup", either.folder)
    with closing(Ledger.open(either.folder)) as ledger:
        assert (ledger.head()[0], ledger.store.address) == (1, address)
        sql = "SELECT name FROM campaign_drafts WHERE campaign = :campaign"
        assert ledger.store.private.shared.read(sql) == [("x",)]
    assert [heading_of(path) for path in (either.folder / "backups").iterdir()] == [(2, head)]

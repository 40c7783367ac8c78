"""Exports and backups: as a disk would damage them, and with the hashes redone so that reading goes on."""

import json
import shutil
from hashlib import sha256

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from campaigns import shipped
from commands.main import campaign
from ledger.core.entry import compact, digest
from ledger.store.backup import back_up
from tests.fuzz import mutations
from tests.fuzz.playing import ledger_of, records_of
from tests.support import audit_of

every_game = pytest.mark.parametrize("name", shipped())


def run(*arguments):
    result = CliRunner().invoke(campaign, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0 or (result.exit_code == 1 and result.stderr)
    return result


def forged(chance, records):
    """The lines with one entry changed, the chain redone, and what to show of it."""
    entries = [json.loads(record.line) for record in records]
    at = chance.choice([0, *[chance.randrange(len(entries))] * 4])
    entries[at] = mutations.tree(chance, entries[at])
    lines = []
    for entry in entries:
        linked = entry | {"prev": digest(lines[-1])} if lines else entry
        lines.append(json.dumps(linked, separators=(",", ":")).encode())
    was = json.dumps(json.loads(records[at].line), separators=(",", ":")).encode()
    start = next((n for n, (old, new) in enumerate(zip(was, lines[at], strict=False)) if old != new), 0)
    return lines, (at + 1, lines[at][max(start - 80, 0) : start + 60])


@pytest.mark.long_sample
@every_game
def test_a_mutated_export_is_audited(fuzz, name, tmp_path):
    records, path = records_of(name)[:50], tmp_path / "export"
    for n in fuzz.rounds(30):
        lines, shown = forged(fuzz.chance, records)
        if n % 4 == 0:
            lines, shown = [mutations.file(fuzz.chance, b"\n".join(record.line for record in records))], n
        path.write_bytes(b"\n".join(lines))
        with fuzz.case(shown):
            result = run("verify", path, "--json")
            assert json.loads(result.stdout)["failed"] == result.exit_code
    fuzz.check()


@every_game
@given(data=st.data())
def test_no_changed_byte_passes_the_audit_against_the_posted_hash(name, data):
    lines = [record.line for record in records_of(name)[:15]]
    head, n = digest(lines[-1]), data.draw(st.integers(0, len(lines) - 1))
    changed = bytearray(lines[n])
    changed[data.draw(st.integers(0, len(changed) - 1))] ^= data.draw(st.integers(1, 255))
    assert audit_of([*lines[:n], bytes(changed), *lines[n + 1 :]], head).failed


@pytest.mark.long_sample
@every_game
def test_a_mutated_backup_is_refused_or_gives_a_campaign_that_answers(fuzz, name, tmp_path):
    records, path, folder = records_of(name)[:30], tmp_path / "backup", tmp_path / "restored"
    with ledger_of(records) as ledger:
        back_up(ledger, path)
    original = path.read_bytes()
    for n in fuzz.rounds(12):
        lines, shown = forged(fuzz.chance, records)
        privates = [record.private for record in records]
        if n % 3 == 1:
            lines, at = [record.line for record in records], fuzz.chance.choice([0, len(records) - 1])
            privates[at] = shown = json.dumps(
                mutations.tree(fuzz.chance, json.loads(privates[at] or "[1]"))
            ).encode()
        heading = json.loads(original.partition(b"\n")[0]) | {"head": digest(lines[-1])}
        body = b"\n".join(
            [compact(heading).encode(), *map(b"\t".join, zip(lines, privates, strict=True)), b""]
        )
        resealed = body + compact({"sha256": sha256(body).hexdigest()}).encode()
        path.write_bytes(resealed if n % 3 else mutations.file(fuzz.chance, original))
        with fuzz.case(shown):
            if run("restore", path, folder).exit_code:
                assert not folder.exists()
            else:
                for command in (["status"], ["log"], ["verify"], ["order", "referee: end campaign"]):
                    run("-C", folder, *command)
        shutil.rmtree(folder, ignore_errors=True)
    fuzz.check()

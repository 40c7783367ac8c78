"""Players give their orders on the site, and the clock does all the rest."""

import shutil
import time

from commands.service import Service
from commands.ticking import ticking
from ledger.core.entry import read_entry
from tests.ledger.intake.test_clock import CLOCK, WAR, setup


def test_three_turns_run_themselves(cli, host, calendar, tmp_path, monkeypatch):
    monkeypatch.setattr("commands.ticking.TICK_SECONDS", 0.05)
    world = shutil.copytree(WAR, tmp_path / "world")
    text = setup(CLOCK + "[house_rules]\nsealed_attacks = true\n").replace("table_dice = true", "")
    (world / "campaign.toml").write_text(text, encoding="utf-8")
    cli("new", cli.folder, "--setup", world / "campaign.toml")
    host.start()
    ledger, troubles = host.ledgers[-1], []
    players = {name: host.player(name) for name in ("Bahamut", "Souricette", "Condottieri")}

    def give(name, order):
        before = host.entries
        answer = players[name].give(order)
        assert host.entries > before, answer.words

    def at(moment, reached):
        calendar.at(moment)
        give_up = time.monotonic() + 60
        while not reached(ledger.public_game().state):
            assert time.monotonic() < give_up, troubles
            time.sleep(0.02)

    with ticking(Service(ledger, troubles.append)):
        give("Souricette", "always defend from all")
        give("Bahamut", "attack 8 with 6 elite")
        at("03-21T19:00", lambda state: state.battles)
        at("03-22T19:00", lambda state: state.turn == 2 and state.deadline)
        give(
            "Bahamut",
            'propose contract "Toll" to Condottieri for 2 turns: Bahamut pays Condottieri 5 per turn',
        )
        give("Condottieri", "sign Toll")
        give("Bahamut", "autopay Toll")
        at("03-28T18:00", lambda state: state.turn == 3 and state.deadline)
        give("Condottieri", "pass")
        at("04-04T18:00", lambda state: state.turn == 4 and state.deadline)

    verbs = [
        read_entry(line).order["verb"] for line in ledger.published(1) if read_entry(line).actor == "referee"
    ]
    assert verbs == ["open attacks", "resolve", *["end turn", "deadline"] * 3]
    assert (troubles, len(list((cli.folder / "backups").iterdir()))) == ([], 3)
    assert [row["status"] for row in cli.json("show", "promises")] == ["kept"]
    cli("verify")

import json
from itertools import permutations
from random import Random

import pytest

from ledger.core.entry import compact, digest, read_entry
from ledger.errors import Refusal
from ledger.i18n import speaking
from ledger.language.writer import entry_text, example
from ledger.rules.civil_war.game import RULES
from projections.civil_war.tables import QUERIES
from projections.story import Hindsight
from tests.ledger.rules.civil_war.tabletop import KEY, begun, defending
from tests.support import Play, audit_of, rechained, without_hashes

OTHER_KEY = {1: "civilians", 2: "Snipers", 3: "civilians", 4: "decoy", 5: "Militants"}


def brief(play, actor):
    return "\n".join(RULES.brief(play.state, actor))


def test_c1_c7_games_that_differ_only_in_secrets_publish_the_same_bytes():
    seen = []
    for key, origin in ((KEY, 1), (OTHER_KEY, 2)):
        play = begun(key=key, alpha="34 40")
        play("Relief: shoot 3 with Bravo", "Relief: losses 3 on 3 by Bravo", "Relief: end turn")
        play(f"Rebels: snipe Alpha from {origin}", "Rebels: shift 5 to 14 38", "Rebels: end turn")
        public = [b"\n".join(play.lines).decode(), play.tables(), brief(play, "Relief"), play.audit()]
        seen.append(without_hashes(str(public)))
    assert seen[0] == seen[1]


@pytest.mark.parametrize(
    "order",
    [
        "shoot 1 with Bravo",
        "shoot 4 with Snipers",
        "shoot Snipers with Alpha",
        "losses 1 on Snipers",
        "losses 1 on 1 by Snipers",
        "losses 1 on Alpha by Snipers",
        "hits 1 on 1 strength 3",
        "reveal 1",
        "snipe Alpha from 1",
        "spawn 1 at 12 12",
        "place 6 at 20 20 as Snipers",
        "move Snipers to 1 1",
        "shoot 2 with Alpha dice 3",
        "satellite",
        "trap",
    ],
)
def test_no_refusal_to_the_attacker_depends_on_a_secret(order):
    assert begun().refused(f"Relief: {order}") == begun(key=OTHER_KEY).refused(f"Relief: {order}")


def test_c7_a_refused_hidden_shot_says_neither_who_nor_why():
    play = defending()
    assert len({play.refused(f"Rebels: snipe Alpha from {origin}", "C7") for origin in KEY}) == 1


@pytest.mark.parametrize(
    "order",
    [
        "Relief: shoot 2 with Alpha",
        "Relief: move Alpha to 12 40",
        "referee: end campaign",
        "Relief: losses 1 on 1",
    ],
)
def test_a_dry_run_stops_before_a_reveal(order):
    assert begun()(order, dry_run=True).endswith("depends on a secret of Rebels.")
    assert begun()(order, dry_run=True) == begun(key=OTHER_KEY)(order, dry_run=True)


def test_a_reveal_is_neither_voided_nor_undone_by_a_later_refusal():
    play = begun()
    with pytest.raises(Refusal, match="already revealed"):
        play("Relief: shoot 3 with Bravo", "Relief: shoot 3 with Alpha")
    assert play.row("reveals")["token"] == 3
    with pytest.raises(Refusal, match="adjust"):
        play.ledger.void("I didn't mean it")


def test_the_brief_gives_the_defender_his_key_and_the_attacker_what_he_knows():
    play = defending(alpha="34 40")
    play("Rebels: snipe Alpha from 1", "Relief: shoot 3 with Bravo")
    assert "Token 1 at (12, 12): Snipers, unrevealed." in brief(play, "Rebels")
    assert "came from token 1" in brief(play, "referee")
    assert "Token 3 at (60, 12): 10 civilians." in brief(play, "Relief")
    assert "Snipers" not in brief(play, "Relief")


def forged(edit):
    entries = Play.example("the-chapel", played=True).entries
    for entry in entries:
        entry["events"] = edit(entry["events"])
    return audit_of(rechained(entries))


def as_decoy(events):
    return (
        json.loads(json.dumps(events).replace("Militants", "decoy"))
        if events[-1].get("cause") == "choice"
        else events
    )


@pytest.mark.parametrize(
    "edit",
    [
        as_decoy,
        lambda events: [e | {"content": "decoy"} if e.get("cause") == "choice" else e for e in events],
        lambda events: events[1:] if events[-1].get("cause") == "choice" else events,
    ],
    ids=["the opening", "the reveal", "no opening"],
)
def test_c1_verify_fails_a_token_that_opens_as_something_else(edit):
    audit = forged(edit)
    assert (audit.failed, audit.first_bad) == (1, 22)


def test_c7_verify_fails_a_hidden_shot_that_was_sealed_from_out_of_range():
    entries = Play.example("the-chapel", played=True).entries
    opening = next(e for e in entries[-1]["events"] if e["type"] == "seal.opened" and e["entry"] == 14)
    content = json.loads(opening["content"])
    content["order"]["origin"] = 4
    content["events"][0] |= {"token": 4, "unit": "Militants"}
    opening["content"] = compact(content)
    seal = digest(bytes.fromhex(opening["salt"]) + opening["content"].encode())
    opening["seal"] = entries[13]["events"][-1]["seal"] = seal
    audit = audit_of(rechained(entries))
    assert (audit.first_bad, "within its range" in audit.problem) == (14, True)


def test_an_unfinished_game_is_pending_only_where_a_seal_is_closed():
    lines = Play.example("the-chapel", played=True).lines
    audits = [audit_of(lines[:count]) for count in range(1, len(lines) + 1)]
    assert {audit.failed for audit in audits} == {0}
    assert [audit.pending for audit in audits[-2:]] == [6, 0]


def test_the_five_round_game_reads_back_in_french_and_plays_the_same():
    play, again = Play.example("market-town", played=True), Play.example("market-town")
    opened = Hindsight(play.lines).opened
    with speaking("fr"):
        again(*(entry_text(read_entry(line), RULES, opened) for line in play.lines[1:]))
        assert all(example(order, RULES) for order in RULES.orders.values())
    assert without_hashes(str(again.entries)) == without_hashes(str(play.entries))
    assert len({row["cause"] for row in play.rows("reveals")}) == 8
    assert all(play.db.execute(query.sql).fetchall() for query in QUERIES)


def test_positions_replay_the_tabletop():
    play = Play.example("the-chapel", played=True)
    history = [
        (row["entry"], row["x"], row["content"]) for row in play.rows("positions", kind="token", name="5")
    ]
    assert history == [(7, 12, None), (16, 16, None), (17, 16, "decoy")]
    assert [row["entry"] for row in play.rows("positions", name="Militants")] == [1, 22, 23, 26]


def random_order(chance, state):
    def near(at):
        return " ".join(str((axis + chance.randint(-28, 28)) / 10) for axis in at)

    token = chance.choice(list(state.tokens.values()))
    mine, his = chance.choice(["Alpha", "Bravo"]), chance.choice(["Snipers", "Militants"])
    for unit in state.unspawned():
        return f"Rebels: spawn {unit.name} at {near(state.tokens[unit.token].at)}"
    return chance.choice(
        [
            f"Relief: move {mine} to {chance.randint(0, 72)} {chance.randint(0, 48)}",
            f"Relief: shoot {token.number} with {mine}",
            f"Relief: losses {chance.randint(1, 6)} on {token.number} by {mine}",
            f"Relief: hits {chance.randint(1, 3)} on {token.number} strength 6 AP 1 dice 2 1",
            f"Rebels: losses {chance.randint(1, 5)} on {mine}",
            f"Rebels: shift {token.number} to {near(token.at)}",
            f"Rebels: snipe {mine} from {his}",
            f"Rebels: shoot {mine} with {his}",
            f"Rebels: reveal {token.number}",
            *("Rebels: trap dice 3 2", "Relief: satellite", "referee: pass", "referee: end turn"),
        ]
    )


@pytest.mark.parametrize("seed", range(6))
def test_random_games_verify_and_never_leave_a_rescue_hanging(seed):
    chance = Random(seed)
    play = begun(key=dict(zip(KEY, chance.choice(list(permutations(KEY.values()))), strict=True)), rounds=99)
    for _order in range(90):
        try:
            play.ledger.void("a slip") if chance.random() < 0.05 and play.state.entry > 9 else play(
                random_order(chance, play.state)
            )
        except Refusal:
            continue
        state = play.state
        assert all(
            token in state.trappable or rescue.until == "shot" for token, rescue in state.delayed.items()
        )
    assert play.audit().failed == 0
    play.tables()
    play("referee: end campaign")
    assert (play.audit().failed, play.audit().pending) == (0, 0)
    assert play.tables() == play.tables(rebuilt=True)

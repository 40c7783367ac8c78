"""Agreements, corrections, setups and the order language."""

import pytest

from campaigns import shipped
from ledger.errors import Refusal
from ledger.i18n import speaking
from ledger.inputs.setup import parse_setup
from ledger.language.parser import parse_orders
from ledger.language.writer import command_text
from ledger.registry import rule_set
from ledger.rules.operations import kinds
from ledger.rules.operations.game import RULES
from tests.ledger.rules.operations.field import Field, battle, setup_text, troop
from tests.support import Play

TRUCE = ("Red: propose treaty Calm with Blue for 2 days: truce", "Blue: sign Calm")


def statuses(field):
    return {row["debtor"]: row["status"] for row in field.rows("promises")}


def test_an_attack_breaks_a_truce_only_with_anyway_and_only_once_it_is_known():
    field = Field(blue={"Blues": troop("B1")})
    field(*TRUCE)
    field.move("Reds to B1")
    assert "anyway" in field.refused("Red: choose attack")
    field("Red: choose attack anyway")
    assert statuses(field) == {"Red": "open", "Blue": "open"}
    field("Blue: choose wait")
    assert statuses(field) == {"Red": "broken", "Blue": "void"}


def test_a_truce_ends_a_battle_and_is_kept_at_its_term():
    field = battle()
    field.round("10 50")
    field(*TRUCE)
    assert field.row("battles")["outcome"] == "truce"
    assert "anyway" in field.refused_move("Reds attacks")
    field("Red: move nothing")
    field.end_day()
    field.end_day()
    assert statuses(field) == {"Red": "kept", "Blue": "kept"}


def test_a_truce_calls_off_an_attack_that_was_sealed_before_it():
    field = Field(blue={"Blues": troop("B1")})
    field.move("Reds to B1")
    field("Red: choose attack", *TRUCE, "Blue: choose wait")
    assert (field.rows("battles"), statuses(field)["Red"]) == ([], "open")


def test_a_secret_truce_is_judged_when_the_campaign_ends():
    field = Field(blue={"Blues": troop("B1")})
    field("Red: propose secret treaty Hush with Blue: peace", "Blue: sign Hush")
    field.clash("Reds to B1")
    field("referee: end campaign")
    assert (statuses(field)["Red"], field.audit().failed, field.audit().pending) == ("broken", 0, 0)


def test_an_oath_is_ruled_on_and_a_proposal_withdrawn():
    field = Field()
    field('Red: propose treaty Word with Blue: Red swears to Blue "to burn nothing"', "Blue: sign Word")
    field('referee: rule Word clause 1 broken because "the mill"', TRUCE[0], "Red: withdraw Calm")
    assert (statuses(field), field.row("agreements", name="Calm")["status"]) == (
        {"Red": "broken"},
        "withdrawn",
    )


def test_the_referee_adjusts_a_seen_troop_in_public_and_a_hidden_one_under_seal():
    field = Field({"Reds": troop("C1")})
    field(
        'referee: adjust Reserve morale -10 because "rain"', 'referee: adjust Reds cell D2 because "misread"'
    )
    assert field.row("troops", name="Reserve")["morale"] == 40
    assert (field.shown("Reds"), field.true("Reds").cell, field.entries[-1]["order"]) == (
        ("C1", 1),
        "D2",
        {"verb": "adjust"},
    )
    assert "from 0 to" in field.refused('referee: adjust Reds soldiers -101 because "plague"')
    field("referee: end campaign")
    assert (field.audit().failed, field.audit().pending) == (0, 0)


def test_a_house_rule_changes_at_the_next_dawn():
    field = Field()
    field('referee: amend literal_stealth to true because "as written"')
    assert "stay hidden" in field.move("nothing")
    field.end_day()
    assert "will be seen" in field.move("nothing")


def test_the_referee_answers_for_the_side_that_is_awaited():
    field = Field(blue={"Blues": troop("B1")}, started=False)
    field(
        "referee: go first",
        "referee: play dice 1",
        "referee: move Reds to B1",
        "Red: choose attack",
        "referee: choose wait",
    )
    assert [row["absent"] for row in field.rows("entries")][1:] == ["Red", "Red", "Red", None, "Blue"]


@pytest.mark.parametrize(
    ("options", "message", "line"),
    [
        ({"rows": ["....", "...", "...."]}, "ragged: row 2", "rows"),
        ({"rows": ["..x", "...", "..."]}, "has “x”", "rows"),
        ({"rows": []}, "no cell", "rows"),
        ({"red": {"Reds": troop("F9")}}, "no cell “F9”", 'cell = "F9"'),
        ({"red": {"Reds": troop("E3")}}, "impassable", 'cell = "E3"'),
        ({"red": {"Reds": troop("A1", commander="Igul")}}, "Did you mean “Ygul”", "commander"),
        ({"red": {"Reds": troop("A1", assets=["horsse"])}}, "Did you mean “horse", "assets"),
        ({"red": {"Reds": troop("A1", moral=4)}}, "Did you mean “morale”", "moral"),
        ({"red": {"Reds": troop("A1"), "reds": troop("A1")}}, "already taken", "[sides.Red"),
        ({"extra": '[places]\nA1 = "towr"'}, "Did you mean “to", "A1"),
        ({"extra": "[places]\nA1 = 3"}, "must be a text", "A1"),
        ({"extra": "[places.mill]\nfeed = true"}, "Did you mean “feeds”", "feed"),
        ({"extra": '[places.mill]\nyields = "wine"'}, "no asset “wine”", "yields"),
        ({"extra": '[victory]\nhold = ["A1"]'}, "both “hold” and “day”", "[victory]"),
    ],
)
def test_a_bad_setup_is_refused_at_its_line(options, message, line, tmp_path):
    text = setup_text(**options)
    with pytest.raises(Refusal) as caught:
        parse_setup(text, tmp_path)
    fault = getattr(caught.value, "faults", [caught.value])[0]
    assert message in fault.message
    assert text.splitlines()[fault.line - 1].startswith(line)


def test_a_square_tiled_map_is_a_field(tmp_path):
    (tmp_path / "field.tmx").write_text(
        '<map orientation="orthogonal" width="2" height="3" tilewidth="8" tileheight="8">'
        '<layer width="2" height="3"><data encoding="csv">1,0,1,1,1,1</data></layer></map>'
    )
    text = setup_text(rows=[]).replace("rows = []", 'file = "field.tmx"')
    assert [row["cell"] for row in Play(text, tmp_path).rows("cells", terrain="impassable")] == ["B1"]


@pytest.mark.parametrize("rules", ["operations", "civil-war"])
def test_a_french_starter_has_french_comments(cli, rules):
    cli("new", "--rules", rules, "--lang", "fr")
    french = (cli.folder / "campaign.toml").read_text(encoding="utf-8").splitlines()
    sentences = [line for line in rule_set(rules).starter().splitlines() if line.endswith(".")]
    assert len(sentences) > 10 and not set(sentences) & set(french)
    assert "La campagne" in cli("new").output


def test_the_starter_opens_with_or_without_its_comments():
    plain, _mark, optional = RULES.starter().partition("# [commanders")
    uncommented = ("[commanders" + optional).replace("# Without", "#Without").replace("# ", "")
    assert len(Play(RULES.starter()).rows("troops")) == 4
    assert "Maud" in Play(plain + uncommented).state.setup.commanders


@pytest.mark.parametrize(
    "variants",
    [
        (
            "move Reds to B1; Far to E2",
            "move reds to b1; move Far to E2",
            "move Reds to B1, Far to E2",
            "move Reds B1; Far -> E2",
            "move Reds to B1 and Far to E2",
            "déplace Reds vers B1 ; Far en E2",
        ),
        ("move nothing", "ne bouge pas", "déplace rien"),
        ("go first", "play first", "joue en premier", "commence"),
        ("choose flee at B1", "choose to flee from B1", "choisit de fuir en B1"),
        ("attack B1 with Reds", "attack at B1 with Reds", "attaque en B1 avec Reds"),
        ("stay at B1", "stay B1", "reste en B1"),
        ("withdraw Reds, Far to B1", "retreat Reds and Far to B1", "replie Reds et Far vers B1"),
        (
            "split 30 from Reds as New",
            "split Reds into New 30",
            "split Reds into New with 30 soldiers",
            "détache 30 soldats de Reds en New",
        ),
        ("merge Far into Reds", "merge Reds with Far", "merge Reds and Far", "fusionne Far dans Reds"),
        ("drop 2 horses, cattle from Reds", "dépose 2 chevaux et le bétail avec Reds"),
    ],
)
def test_natural_variants_are_one_order(variants):
    state = Field({"Reds": troop("A1"), "Far": troop("E1")}, started=False).state
    orders = [parse_orders(f"Red: {text}", RULES, state)[0].bind(state).order for text in variants]
    assert all(order == orders[0] for order in orders)


def test_a_troop_may_be_named_like_a_cell():
    field = Field({"T1": troop("B1", assets=["grain"]), "T2": troop("B1", 20)}, {"Blues": troop("B1")})
    field.move("give grain from T1 to T2; T2 to B2; attack B1")
    assert (field.assets("T2"), field.awaited()) == (["grain"], ["Blue: choose attack, wait or flee at B1"])


def test_the_salt_road_uses_everything_and_plays_the_same_in_french():
    english, french = Play.example("the-salt-road"), Play.example("the-salt-road")
    text = (shipped()["the-salt-road"] / "orders.txt").read_text(encoding="utf-8")
    state = english.state
    with speaking("fr"):
        orders = [command_text(draft.bind(state)) for draft in parse_orders(text, RULES, state)]
    told = english(text)
    french(*orders)
    assert [entry["order"] for entry in french.entries] == [entry["order"] for entry in english.entries]
    assert french.rows("troops") == english.rows("troops")
    assert [name for name in (*kinds.PLACES, *kinds.ASSETS, *kinds.COMMANDERS) if name not in told] == []
    assert (english.state.turn, english.state.winner) == (4, "Garde")


def test_a_brief_draws_what_the_side_knows():
    field = Field({"Reds": troop("C1")}, {"Blues": troop("D2")}, extra='[places]\nA3 = "forge"')
    field.move("Reds to D1")
    field.move("Blues to C2", "Blue")
    assert field.brief("Red").splitlines()[2:6] == [
        "     A     B    C    D     E",
        "1    .     .    u    u 1   .",
        "2    .     .    u    u a?  .",
        "3    .* b  .    .    .     #",
    ]

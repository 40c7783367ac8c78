import pytest

from ledger.errors import Refusal
from tests.support import ROOT, Play

WAR = ROOT / "campaigns" / "first-war"
BLADES = (
    "Lames|contrat|Condottieri et Bahamut|18|22|"
    "Condottieri loue 4 moyennes à Bahamut ; Bahamut paie Condottieri 5 par tour ; "
    "Bahamut rembourse les pertes"
)
PEACE = "Paix|traité|Bahamut, Souricette|10||paix ; Souricette cède B9 à Bahamut ; Souricette paie Bahamut 30"


@pytest.fixture
def opened(tmp_path):
    def open_with(agreements, *verdicts):
        (tmp_path / "a.csv").write_text(f"Nom|Type|Parties|Signé|Dernier tour|Clauses\n{agreements}", "utf-8")
        (tmp_path / "v.csv").write_text(
            "\n".join(["Accord|Clause|Verdict|Débiteur|Arriérés", *verdicts]), "utf-8"
        )
        files = f"agreements = '{tmp_path}/a.csv'\nverdicts = '{tmp_path}/v.csv'"
        return Play(f"{(WAR / 'campaign.toml').read_text('utf-8')}\n[opening]\nturn = 21\n{files}", WAR)

    return open_with


def statuses(play):
    return [row["status"] for row in play.rows("promises")]


def test_a_lease_in_force_serves_and_ends_at_its_term(opened):
    play = opened(BLADES)
    assert play.row("armies", owner="Condottieri", commander="Bahamut")["count"] == 4
    assert play.row("agreements", attested=1, status="active")["signed_turn"] == 18
    assert "owes Condottieri 10 UM" in play.refused("Bahamut: pay Condottieri 11 for Lames")
    play("Bahamut: attack 8 with 4 medium of Condottieri", "Souricette: abandon 8", "Bahamut: autopay Lames")
    play("referee: end turn", "referee: end turn")
    assert statuses(play) == ["kept", "kept", "untested"]
    assert not play.rows("promises", attested=1)
    assert play.row("armies", owner="Condottieri", unit="medium")["count"] == 6
    assert play.row("nations", name="Condottieri")["treasury"] == 40 + 2 * (4 + 5)
    assert (play.audit().failed, play.tables()) == (0, play.tables(rebuilt=True))


def test_cells_and_debts_are_not_handed_over_again(opened):
    play = opened(PEACE)
    assert statuses(play) == ["open", "open", "kept", "kept"]
    assert [row["attested"] for row in play.rows("promises")] == [0, 0, 1, 1]
    assert {event["reason"] for event in play.events("promise.kept")} == {"attested"}
    play.refused("Bahamut: attack 8 with 1 elite", "N30")
    play("referee: end turn")
    assert play.row("nations", name="Bahamut", cells=9, happiness=100)["treasury"] == 110
    assert not play.events("promise.broken")


def test_arrears_stay_owed_and_can_be_repaired(opened):
    play = opened(BLADES, "Lames|2|rompue||7", "Lames|3|rompue||20")
    assert play.row("nations", name="Bahamut")["standing"] == 28
    play("Bahamut: pay Condottieri 27 for Lames")
    assert statuses(play) == ["open", "repaired", "repaired"]


def test_a_broken_peace_has_ended_its_treaty(opened):
    play = opened(PEACE, "paix|1|broken|Bahamut|")
    assert statuses(play) == ["broken", "void", "kept", "kept"]
    assert play.row("agreements", status="broken")["last_turn"] == 20
    assert [row["standing"] for row in play.rows("nations")] == [20, 60, 50]
    play("Bahamut: attack 8 with 1 elite")
    assert play.audit().failed == 0


def test_an_ended_contract_counts_for_standing_and_lends_nothing(opened):
    play = opened(BLADES.replace("18|22", "3|6"))
    assert statuses(play) == ["kept", "kept", "untested"]
    assert not play.rows("armies", owner="Condottieri", commander="Bahamut")
    assert play.row("mercenary_standing", nation="Condottieri", role="supplier")["standing"] == 60


def test_kept_so_far_leaves_a_running_promise_open(opened):
    play = opened(
        "Garde|contrat|Condottieri, Bahamut|20|21|Condottieri stations 2 militia on B8\n"
        "Pacte|alliance|Condottieri, Bahamut|2|21|mutual defence",
        "Pacte|1|tenue|Condottieri|",
    )
    assert statuses(play) == ["open"] * 3
    assert play.row("armies", cell="B8")["count"] == 2
    play("referee: end turn")
    assert statuses(play) == ["kept", "untested", "kept"]


@pytest.mark.parametrize(
    ("agreement", "verdict", "fault"),
    [
        (BLADES.replace("4 moy", "9 moy"), "", "a.csv, row 2, column “Clauses”: Condottieri has too few"),
        (BLADES.replace("loue", "vend"), "", "column “Clauses”: In “Condottieri vend"),
        (BLADES.replace("18|22", "30|"), "", "column “Signé”: Turn 30 is still to come"),
        (BLADES.replace("et Bahamut", "et Souricette"), "", "not a party"),
        (BLADES.replace("contrat", "contart"), "", "Did you mean “contract”"),
        (f"{PEACE}\n{PEACE}", "", "row 3, column “Nom”"),
        (PEACE, "Paix|1|rompue||", "v.csv, row 2, column “Débiteur”"),
        (PEACE, "Paix|4|tenue||", "no clause 4"),
        (PEACE, "Pax|1|tenue||", "Did you mean “Paix”"),
        (PEACE, "Paix|3|rompue||31", "column “Arriérés”"),
    ],
    ids=lambda text: text[-20:],
)
def test_faults_name_their_cell(opened, agreement, verdict, fault):
    with pytest.raises(Refusal) as caught:
        opened(agreement, verdict)
    assert fault in str(caught.value)

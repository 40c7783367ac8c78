"""A nation game played to its end on phones, in French, with no typed order."""

import random
import re
from unittest.mock import patch

import pytest


@pytest.fixture
def amber(cli, host):
    with patch("ledger.core.act.token_bytes", random.Random(0).randbytes):
        cli("new", cli.folder, "--example", "mer-d-ambre")
        yield host.start()


def test_a_contract_a_battle_and_a_peace(amber, phone):
    valbrune, selune = phone("Valbrune"), phone("Sélune", scripts=False)
    givre = phone("Givre", color_scheme="dark")
    selune.tap("Proposer un accord").pick("Valbrune").pick("Contrat").fill("Son nom", "Piques").fill(
        "Durée", 2
    )
    selune.go_on().tap("Location d’unités").pick("Sélune").go_on().fill("Gardes civiques", 4)
    selune.go_on().tap("Paiement à chaque tour").fill("Combien", 5).pick("Valbrune").go_on()
    assert "Piques" in selune.give()
    assert "loue 4 Gardes civiques" in valbrune.look()
    valbrune.tap("Signer").give()
    assert valbrune.asked() == ["Payer 5 UM", "Payer par prélèvement automatique"]
    valbrune.tap("Payer 5 UM").give()

    selune.look()
    assert "1d100" in selune.tap("Explorer").pick("D5").give()
    givre.tap("Recruter").fill("Pillards", 2)
    givre.give()
    givre.tap("Mettre des unités en garnison").pick_on_map("E4").go_on()
    givre.fill("Mammouths", 2).fill("Pillards", 5).give()
    valbrune.tap("Sceller un plan permanent").fill("Battre en retraite", 5).give()

    valbrune.tap("Attaquer une case")
    valbrune.fill("Chevaliers", 2).fill("Archers", 4).fill("Hallebardiers", 3).fill("Gardes civiques", 4)
    assert "Chances de prendre la case" in valbrune.go_on().text
    valbrune.give()
    assert re.search(r"Défendre seul\s+\d+ PV, .*%", givre.look())
    givre.tap("Défendre seul").give()
    valbrune.look()
    valbrune.tap("Frapper").give()
    assert "Choisissez vos pertes en E4" in givre.look()
    givre.tap("Choisir d’autres pertes").give()
    givre.tap("Battre en retraite").give()
    if givre.asked():  # the parting strike may leave a choice
        givre.tap("Perdre").give()
    (battle,) = amber.cli.json("show", "battles")
    assert battle["outcome"] == "conquered"

    amber.orders("referee: end turn")
    givre.look()
    givre.tap("Proposer un accord").pick("Valbrune").go_on().tap("Paix").tap("Cession").pick_on_map(
        "E4"
    ).go_on()
    givre.give()
    valbrune.look()
    valbrune.tap("Signer").give()
    valbrune.tap("Payer par prélèvement").give()
    valbrune.tap("Installer une police").give()
    amber.orders("referee: end turn", "referee: end campaign won by Valbrune")
    assert "Valbrune" in givre.look() and givre.offered() == []
    (cell,) = [row for row in amber.cli.json("show", "territory") if row["cell"] == "E4"]
    assert (cell["owner"], cell["occupier"]) == ("Royaume de Valbrune", None)
    assert "broken" not in {row["status"] for row in amber.cli.json("show", "promises")}
    assert amber.cli.json("verify")["failed"] == 0

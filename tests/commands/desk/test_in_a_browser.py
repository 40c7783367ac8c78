import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support import ROOT

SHEETS = ROOT / "tests/ledger/inputs/samples/aelys"
POSTS = ROOT / "tests/ledger/intake/reading/aelys/posts"
AUTHORS = {
    "bahamut": "Empire de Bahamut",
    "souricette": "Royaume de Souricette",
    "sylvains": "Sylvains d'Émeraude",
    "khaz": "Clans de Khâz-Dûm",
    "ligue": "Ligue des Cités-Franches",
    "ys": "Thalassocratie d'Ys",
}


@pytest.fixture
def command(tmp_path):
    """`campaign desk`, in an empty folder."""
    line = [sys.executable, "-m", "commands", "-C", tmp_path, "desk", "--no-browser"]
    with subprocess.Popen(line, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as process:
        process.link = next(line.strip() for line in process.stdout if "http://" in line)
        yield process
        process.kill()


def test_from_an_empty_folder_to_a_copied_report(command, new_page, tmp_path):
    page = new_page(locale="fr-FR", permissions=["clipboard-read", "clipboard-write"])
    page.set_default_timeout(60_000)
    page.goto(command.link)
    own = page.locator("#own")
    own.get_by_label("Nom de la campagne").fill("Aelys")
    own.get_by_label("La carte").set_input_files(SHEETS / "carte.csv")
    own.get_by_label("Les tableaux").set_input_files(sorted(set(SHEETS.iterdir()) - {SHEETS / "carte.csv"}))
    own.get_by_label("Prochain tour").fill("20")
    own.get_by_role("button").last.click()
    page.get_by_role("button", name="Ouvrir la campagne").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Tour 20")

    for name, author in AUTHORS.items():
        page.locator("#post").fill((POSTS / f"t20-{name}.txt").read_text(encoding="utf-8"))
        if name not in ("bahamut", "khaz"):  # these two are headed by their author's name
            page.get_by_role("radio", name=author).check()
        record = page.get_by_role("button", name=re.compile(f"Enregistrer les ordres .*{author}"))
        record.wait_for()
        for question in page.locator(".asks").all():
            question.get_by_label(re.compile("Accord 20|[Nn]aviguer en M5|15 UM|Simple récit")).first.check()
        with page.expect_navigation():
            record.dblclick()
        expect(page.locator("#receipt")).to_contain_text(author)
    expect(page.locator("#silent")).to_contain_text("Tout le monde a joué")

    page.get_by_role("link", name="Terminer le tour").click()
    page.get_by_role("button", name="Résoudre une bataille (E3)").click()
    page.get_by_role("button", name="Enregistrer").click()
    expect(page.locator("#broken")).to_contain_text("Ligue des Cités-Franches")
    with page.expect_navigation():
        page.get_by_role("button", name="Terminer le tour quand même").click()
    page.reload()

    page.get_by_role("button", name="Copier le rapport").click()
    expect(page.get_by_role("button", name="Copié")).to_have_count(1)
    report = page.evaluate("navigator.clipboard.readText()").replace("\xa0", " ")
    assert report.startswith("[b][u]Aelys : rapport du tour 20")
    assert "15 UM aux Sylvains" in report
    assert page.locator("#receipt .hash").inner_text() in report
    page.get_by_role("button", name="Copier la carte").click()
    expect(page.get_by_role("button", name="Copié")).to_have_count(2)
    assert page.evaluate("navigator.clipboard.read().then(([item]) => item.types)") == ["image/png"]
    assert len(list(tmp_path.glob("backups/turn-20-*.backup"))) == 1

    page.get_by_role("button", name="Fermer le bureau").click()
    expect(page.get_by_role("heading")).to_have_text("Le bureau est fermé")
    assert command.wait(60) == 0


def test_every_page_fits_a_phone_and_a_post_rings_its_cells(desk, new_page):
    page, address = new_page(viewport={"width": 390, "height": 800}), str(desk.client.base_url)
    page.goto(address)
    pages = page.locator(".masthead nav a").evaluate_all("links => links.map((link) => link.href)")
    for each in *pages, *(address + name for name in ("picture", "prices", "start", "end", "")):
        page.goto(each)
        assert page.evaluate("document.documentElement.scrollWidth") == 390, each
    page.get_by_role("radio", name="Bahamut").check()
    page.locator("#post").fill("I attack 8 with 6 elite.")
    expect(page.locator(".ringed")).to_have_attribute("data-spot", "8", timeout=60_000)

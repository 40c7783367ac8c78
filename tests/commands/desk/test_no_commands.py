"""No page of the desk tells the referee to run a command, while the terminal still names it."""

import ast
import re

import polib
import pytest

from tools import ROOT
from tools.catalogue import FRENCH, messages_in, source_files

COMMANDS = "|".join({path.stem for path in source_files() if path.parent.name == "cli"})
NAMES_A_COMMAND = re.compile(
    rf"[“«`]\s?(campaign|datasette)\b|\bcampaign ({COMMANDS}) [-A-Z]|(?<![\w-])(--[a-z]|-C\b)"
    r"|pip install|\.\[\w+\]|command line|ligne de commande|\bthis command\b|cette commande"
)
TERMINALS = re.compile(r"/cli/|^commands/(console/|play/|main\.py)")
# By file, how each message starts that only a terminal, a file or the players' site shows.
ELSEWHERE = {
    "commands/web/listening.py": "Port {port} of {host}",  # the desk gives its own words
    "ledger/audit/exports.py": "This file was saved by PowerShell",  # the desk audits no export
    "ledger/inputs/drafting.py": "This setup already exists",  # nor writes a setup in a folder
    "ledger/language/diagnosis.py": "To have a post read",  # not for a message from a page
    "ledger/rules/nations/revision/revising.py": "Change unit types",  # left out of the desk's guide
    "ledger/store/founding.py": "This folder holds",
    "projections/nations/view.py": "With --rules",
    "projections/view.py": "With --rules",
    "projections/site/adopting.py": "{file} is from another version",
    "projections/site/templates/verify.html": ("This page needs JavaScript", "Whether the rules"),
}


def kept_for_the_terminal(path):
    source = path.read_text(encoding="utf-8")
    return {
        node.value
        for call in (ast.walk(ast.parse(source)) if "terminal_or_page(" in source else ())
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "terminal_or_page"
        for node in ast.walk(call.args[0])
        if isinstance(node, ast.Constant)
    }


def test_a_message_that_names_a_command_has_other_words_for_a_page():
    entries = [entry for file in FRENCH.glob("*.po") for entry in polib.pofile(file)]
    naming = {
        entry.msgid
        for entry in entries
        for text in (entry.msgid, entry.msgid_plural, entry.msgstr, *entry.msgstr_plural.values())
        if NAMES_A_COMMAND.search(text)
    }
    assert len(naming) > 20
    assert not [
        (name, message.singular)
        for path in source_files()
        if not TERMINALS.search(name := path.relative_to(ROOT).as_posix())
        for message in messages_in(path)
        if message.singular in naming
        and not message.singular.startswith(ELSEWHERE.get(name, ()))
        and message.singular not in kept_for_the_terminal(path)
    ]


@pytest.mark.parametrize("code", ["en", "fr"])
def test_pages_and_refusals_name_no_command(desk, war, code):
    desk.send("settings", language=code)
    pages = [desk.get(address) for address in re.findall(r'<a href="\./(\w*)"', desk.html)]
    for order in 'revise because "x"', "My orders: attack", "Bahamut: pass\nBahamut: pass":
        desk.get("rulings")
        pages.append(desk.send("order", order=order))
    pages += [desk.paste("Hello.\n" * 3000, "Bahamut"), desk.get("report?battle=9"), desk.get("start")]
    for rules in "nations", "operations", "civil-war":
        desk.get("start")
        pages.append(desk.send("start", rules=rules))
        assert "campaign.toml" in pages[-1]
    assert not [found for page in pages for found in NAMES_A_COMMAND.finditer(page)]
    assert "campaign revise FILE" in war("order", 'referee: revise because "x"', status=1).output


def test_a_damaged_ledger_is_told_of_without_a_command(war, open_desk):
    (war.folder / "ledger.db").write_bytes(b"not a ledger" * 1000)
    assert "is damaged. Nothing was changed: restore a backup." in open_desk().get("./")
    assert "campaign restore" in war("status", status=1).output

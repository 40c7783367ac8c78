import ast
import re
from collections import defaultdict
from functools import cache
from string import Formatter

import click
import polib
import pytest

from commands.console.wording import PLACEHOLDERS
from ledger.registry import rule_set
from tools import GAMES, catalogue, reference

UPDATE = "run `python -m tools.catalogue`, and translate what it adds"


@cache
def entries(name):
    path = catalogue.FRENCH / f"{name}.po"
    return list(polib.pofile(str(path))) if path.exists() else []


def translations(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def placeholders(text):
    return {name for _text, name, _format, _conversion in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("name", catalogue.CATALOGUES)
def test_no_translation_is_missing_fuzzy_or_stale(name):
    translated = {catalogue.message_of(entry) for entry in entries(name) if entry.translated()}
    assert catalogue.messages()[name] - translated == set(), UPDATE
    assert set(map(catalogue.message_of, entries(name))) - catalogue.messages()[name] == set(), UPDATE


@pytest.mark.parametrize("name", catalogue.CATALOGUES)
def test_a_translation_has_its_messages_placeholders(name):
    for entry in entries(name):
        given = placeholders(entry.msgid) | placeholders(entry.msgid_plural)
        used = set().union(*map(placeholders, translations(entry)))
        # click fills some of its own with English words, which are left out.
        assert used <= given if name == "libraries" else used - {"count"} == given - {"count"}, entry.msgid
        assert entry.msgid_plural or used <= given, entry.msgid
        assert len(translations(entry)) == (2 if entry.msgid_plural else 1), entry.msgid


@pytest.mark.parametrize("name", catalogue.CATALOGUES)
def test_translations_keep_to_french_typography(name):
    for text in (text for entry in entries(name) for text in translations(entry)):
        assert not re.search(r"[a-zé]'[a-zéèêà]|“|”|[^\s,] [;?!»](\s|$)|\w :(\s|$)|« ", text), text
        assert not re.search(r"(?<!\b[Dd]e)(?<!\b[Qq]ue)~(?!/|[Tt]our)|~(?![{/]|[Tt]our)", text), text


@pytest.mark.parametrize("name", catalogue.CATALOGUES)
def test_a_player_in_a_sentence_has_a_marker_that_exists(name):
    player = r"\{(nation|player|actor|side|attacker|defender|general|debtor|beneficiary|owner|party|ally)\}"
    for text in (text for entry in entries(name) for text in translations(entry)):
        assert not re.search(
            rf"\b(de|à|par|pour|envers|contre|avec)[ ~]{player}|{player} [a-zé]{{3}}", text
        ), text
        for _text, _name, marker, _conversion in Formatter().parse(text):
            known = r"(?i:le|de|à|que)( accord)?|[^|]*\|[^|]*(\|[^|]*\|[^|]*)?"
            assert not marker or re.fullmatch(known, marker), text


def test_no_message_is_translated_two_ways():
    found = defaultdict(set)
    for name in catalogue.CATALOGUES:
        for entry in entries(name):
            found[entry.msgctxt, entry.msgid].add(tuple(translations(entry)))
    assert {message: ways for message, ways in found.items() if len(ways) > 1} == {}


def test_no_message_is_built_before_it_is_translated():
    for path in (path for path in catalogue.source_files() if path.suffix == ".py"):
        for message in (each for arguments in catalogue.marked_arguments(path) for each in arguments):
            # Anything else, such as an f-string or a choice of two texts, would escape the catalogues.
            is_marked_elsewhere = isinstance(message, ast.Name | ast.Attribute | ast.Subscript)
            texts = [node for node in ast.walk(message) if isinstance(getattr(node, "value", None), str)]
            assert is_marked_elsewhere or texts in ([], [message]), f"{path}, line {message.lineno}"


def test_all_help_is_marked_for_translation():
    known = {message.singular for messages in catalogue.messages().values() for message in messages}
    helps = [order.HELP for name in GAMES for order in rule_set(name).orders.values()]
    for ctx in reference.commands():
        options = [each for each in ctx.command.params if isinstance(each, click.Option)]
        helps += [ctx.command.help, *(option.help for option in options if option.help)]
        words = re.findall(
            r"[A-Z]{2,}",
            " ".join(
                each.make_metavar(ctx) for each in ctx.command.params if not getattr(each, "is_flag", False)
            ),
        )
        assert set(words) <= {*PLACEHOLDERS, *known, "ID", "TABLE", "URL"}, ctx.info_name
    assert set(helps) - known == set()


def test_the_compiled_catalogue_is_current():
    compiled = catalogue.catalogue_of(catalogue.translated().values()).to_binary()
    assert catalogue.COMPILED.read_bytes() == compiled, UPDATE

import os
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest

from commands.console.output import speak_utf8
from ledger.errors import Refusal
from ledger.inputs.text import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
SHEETS = Path(__file__).parent / "samples" / "aelys"


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    text = "Œil : déclare «\xa0l’été\xa0»\nÉté : passe\n"
    assert decode(text.replace("\n", line_end).encode(encoding)) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_posts_and_single_rows(encoding):
    rows = [row for path in SHEETS.glob("*.csv") for row in path.read_text("utf-8").splitlines(True)]
    texts = [
        "passe",
        "défend E3",
        "paie 5 € à Ys",
        "déclare «\xa0à moi\xa0!\xa0»",
        "[b]signe Trêve[/b]",
        *rows,
    ]
    assert len(texts) > 100
    assert [decode(text.encode(encoding)) for text in texts] == texts


def test_an_invisible_character_does_not_make_utf_8_look_like_another_encoding():
    assert decode("pay Ys 1\u200b2".encode()) == "pay Ys 1\u200b2"


def test_decomposed_accents():
    assert decode(unicodedata.normalize("NFD", "élite à").encode()) == "élite à"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04word/document.xml", "not a plain text"),
        (b"{\\rtf1 A: pass}", "not a plain text"),
        ("A: passe".encode("utf-16")[:-1], "cut short"),
        ("A: va à la forêt".encode("mac-roman") + b"\n", "encoding"),
    ],
)
def test_what_is_not_readable_text_is_named(data, cause):
    with pytest.raises(Refusal, match=cause):
        decode(data)


POSTS = [
    'Avalon: declare "Sélune a parlé"\n',
    "Je recrute 3 élites.",
    "nom;unités;coût\nÉlite;3;12\nLégionnaire;4;5\n",
    "A: pass\n" * 40_000 + "A : déclare « La paix est signée à Brume »\n",
]


@pytest.mark.parametrize("text", POSTS, ids=len)
def test_an_old_mac_or_dos_encoding_is_not_taken_for_windows(text):
    assert decode(text.encode("cp1252")) == text
    for encoding in ("mac-roman", "cp850"):
        with pytest.raises(Refusal, match="Mac or DOS"):
            decode(text.encode(encoding))


@pytest.mark.parametrize("text", ["Victoire\xa0: Brume.", "À qui\xa0?", "A: declare “it’s fine” – 5 €"])
def test_windows_punctuation_is_no_sign_of_another_encoding(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.skipif(os.name != "posix", reason="Windows gives arguments as text")
def test_an_argument_in_an_old_encoding_is_refused_in_words(monkeypatch):
    monkeypatch.setattr("sys.argv", ["campaign", "order", os.fsdecode(POSTS[0].encode("mac-roman"))])
    monkeypatch.setattr("sys.stdout", None)
    monkeypatch.setattr("sys.stderr", None)
    with pytest.raises(SystemExit, match="encoding"):
        speak_utf8()


@pytest.mark.parametrize(
    ("text", "encoding"), [("cœur", "cp1252"), ("Où est le trésor ?", "mac-roman"), ("Khâz-Dûm", "cp850")]
)
def test_a_short_text_is_never_taken_for_utf_16(text, encoding):
    with suppress(Refusal):
        assert decode(text.encode(encoding)) == text

"""French grammar for names that players invent: article, gender, number and plural."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ledger.i18n import french_nouns as nouns

_ARTICLE = re.compile(r"(?i)(les|le|la)\s+(?=\S)|(l)['’]\s*(?=\S)")
_PEOPLE = re.compile(r"(?:[^aiousy]s|[ao]is|aux|eux|ieri)$")  # Nains, Gaulois; not Atlantis, Kronos or Ys
_WOMAN = re.compile(r"(?:ette|elle|ine|enne|esse|ie|a)$")
_CONTRACTED = {("de", "le"): "du", ("de", "les"): "des", ("à", "le"): "au", ("à", "les"): "aux"}

_COMPLEMENT = re.compile(r"(?i)[ -](?:(?:de|du|des|à|a|au|aux|en|sur|sans|sous|avec|pour|of)[ -]|d['’])| ?\(")
# The first part of a compound that takes no mark. After a verb, neither does the rest: des brise-fer.
_PREFIX = re.compile(r"(?i)demi|semi|mi|anti|sous|contre|avant|arrière|vice|ex|mini|super|ultra|non|\w+o")
_VERB = re.compile(
    r"(?i)brise|casse|chasse|coupe|crache|croque|lance|perce|pique|porte|taille|tire|tranche|tue"
)
_PLURALS = {"œil": "yeux", "oeil": "yeux", "chevau": "chevau", "condottiere": "condottieri"}
_PLAIN_S = frozenset({"naval", "fatal", "natal", "chacal", "narval", "bleu", "pneu", "landau"})
_OU_X = frozenset({"hibou", "pou", "caillou", "genou", "chou", "bijou"})


class Noun(NamedTuple):
    words: str  # without the article
    article: str = ""  # le, la, les, l’ or none
    feminine: bool = False
    plural: bool = False
    kind: str = ""  # a common noun to put before it

    def introduced(self, preposition: str = "") -> str:
        """What stands before its words, alone or after "de", "à" or "que"."""
        article = self.article + " " * (self.article not in ("", "l’"))
        if contracted := _CONTRACTED.get((preposition, self.article)):
            return f"{contracted} "
        if preposition in ("de", "que") and not article and elides(self.words):
            return f"{preposition[:-1]}’"
        return f"{preposition} {article}{self.kind}".lstrip()


def elides(words: str) -> bool:
    return bool(re.match(r"[aeiouœæ](?![0-9])|y[^aeiou0-9]", plain := _plain(words))) or plain.startswith(
        nouns.MUTE_H
    )


@lru_cache(maxsize=4096)
def noun_of(name: str) -> Noun:
    """A guess: "Ligue du Sel" takes an article, as do "Sylvains", and "Avalon" takes none."""
    if _ARTICLE.match(name):
        return noun_called(name)
    kind = _kind(name)
    if kind is None:
        return Noun(name, feminine=bool(_WOMAN.search(_plain(name).partition(" ")[0])))
    return _with_article(name, *kind)


def place_noun(name: str) -> Noun:
    """As "le Col du Loup" and "la Bretagne". "Ferrières" and "Port-Royal" are towns, with no article."""
    head, is_phrase, _rest = _plain(name).partition(" ")
    for singular in (head, head.removesuffix("s"), head.removesuffix("x")):
        if singular in nouns.PLACES:
            return _with_article(name, nouns.PLACES[singular], singular != head)
    is_common = head in nouns.MASCULINE or head in nouns.FEMININE
    return noun_of(name) if is_phrase or is_common or _ARTICLE.match(name) else Noun(name)


def _with_article(name: str, feminine: bool, plural: bool) -> Noun:
    article = "les" if plural else "l’" if elides(name) else "la" if feminine else "le"
    return Noun(name, article, feminine, plural)


@lru_cache(maxsize=4096)
def noun_called(called: str) -> Noun:
    """From the words that a setup gives, which have their article if they take one."""
    found = _ARTICLE.match(called)
    words = called[found.end() :] if found else called
    feminine = noun_of(words).feminine
    if not found:
        return Noun(words, feminine=feminine)
    article = found[1].lower() if found[1] else "l’"
    return Noun(words, article, {"le": False, "la": True}.get(article, feminine), article == "les")


def agreement_noun(name: str) -> Noun:
    """The name "Paix des Blés" needs no other word, but "Lames" is "l’accord Lames"."""
    noun = noun_of(name)
    starts = {word.removesuffix("s") for word in re.findall(r"\w+", _plain(noun.words))[:2]}
    return noun if noun.article and starts & nouns.AGREEMENTS else Noun(name, "l’", kind="accord ")


def _kind(name: str) -> tuple[bool, bool] | None:
    """Whether it is feminine, and whether plural, if it starts with a common noun."""
    words = re.findall(r"\w+", _plain(name))
    if words[:2] == ["pays", "bas"] or words[:1] == ["fils"]:
        return False, True
    counted, epithet = False, ""
    while len(words) > 1 and (words[0] in nouns.NUMBERS or _is_epithet(words[0])):
        epithet = words.pop(0)
        counted |= epithet in nouns.NUMBERS or not _is_epithet(epithet, or_plural=False)
    if not words or words[0] in nouns.SINGULARS:
        return None
    head = words[0]
    if (feminine := _is_feminine(head)) is not None:
        return feminine or epithet in nouns.FEMININE_EPITHETS, counted
    singulars = (head[:-1], head[:-2] + "l") if head.endswith(("s", "x")) else ()
    if known := [gender for gender in map(_is_feminine, singulars) if gender is not None]:
        return known[0], True
    if counted or (len(head) > 3 and _PEOPLE.search(head) and not (epithet or words[0] == "the")):
        return head.endswith(("ennes", "elles", "ettes", "euses", "esses", "ieres")), True
    if epithet not in ("", "saint", "sainte") and epithet not in nouns.OTHER_EPITHETS:
        return epithet in nouns.FEMININE_EPITHETS, False
    return None


def _is_epithet(word: str, *, or_plural: bool = True) -> bool:
    if re.fullmatch(r"(?:\d+|[ivx]+)(?:e|er|re|ere|eme)", word):
        return True
    forms = {word, word[:-1]} if or_plural and word.endswith(("s", "x")) else {word}
    return any(
        forms & words for words in (nouns.MASCULINE_EPITHETS, nouns.FEMININE_EPITHETS, nouns.OTHER_EPITHETS)
    )


def _is_feminine(word: str) -> bool | None:
    if word in nouns.MASCULINE or word in nouns.FEMININE:
        return word in nouns.FEMININE
    if len(word) > 7 and word.endswith(nouns.FEMININE_ENDINGS + nouns.MASCULINE_ENDINGS):
        return word.endswith(nouns.FEMININE_ENDINGS)
    return None


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.lower().replace("œ", "oe"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=4096)
def plural_of(name: str) -> str:
    """As in "Lanciers kobolds", "Chevaux-légers", "Canons à vapeur" and "Brise-fer"."""
    complement = _COMPLEMENT.search(name)
    end = complement.start() if complement else len(name)
    return " ".join(map(_plural_compound, name[:end].split(" "))) + name[end:]


def _plural_compound(compound: str) -> str:
    first, *others = compound.split("-")
    if others and (_VERB.fullmatch(first) or not others[-1].isalpha()):
        return compound
    if others and first.lower() == "garde":
        return "-".join([_plural_word(first), *others])
    head = first if others and _PREFIX.fullmatch(first) else _plural_word(first)
    return "-".join([head, *map(_plural_word, others)])


def _plural_word(word: str) -> str:
    lower = word.lower()
    if lower in _PLURALS:
        return _PLURALS[lower].capitalize() if word[0].isupper() else _PLURALS[lower]
    # Initials, numbers and words that aren't French stay as they are.
    if len(word) < 3 or not word.isalpha() or word.isupper() or lower.endswith(("s", "x", "z", "y", "ieri")):
        return word
    if lower in _PLAIN_S:
        return f"{word}s"
    if lower.endswith("al"):
        return f"{word[:-1]}ux"
    return word + ("x" if lower.endswith(("au", "eu")) or lower in _OU_X else "s")

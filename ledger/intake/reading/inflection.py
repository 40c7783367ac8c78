"""The forms of a word, without accents, each with what it tells of tense and mood.

A lemmatiser gives the lemma alone, whereas it is the mood that parts an order from a wish.
"""

from collections.abc import Iterator
from enum import Flag, auto
from functools import cache


class VerbForm(Flag):
    PRESENT = auto()  # or future
    PAST = auto()
    UNREAL = auto()  # conditional or imperfect: nothing is being done
    YOU = auto()
    INFINITIVE = auto()
    PARTICIPLE = auto()
    GERUND = auto()
    NOUN = auto()


FINITE = VerbForm.PRESENT | VerbForm.PAST | VerbForm.UNREAL | VerbForm.YOU

# By ending: the present, then the stems of "nous" and of the future, the participle and the simple past.
_FRENCH_FAMILIES = {
    "mettre": ("mets met mettent mette", "mett", "mettr", "mis", "mit"),
    "battre": ("bats bat battent batte", "batt", "battr", "battu", "battit"),
    "prendre": ("prends prend prennent prenne", "pren", "prendr", "pris", "prit"),
    "indre": ("ins int ignent igne", "ign", "indr", "int", "ignit"),
    "soudre": ("sous sout solvent", "solv", "soudr", "sous", "solut"),
    "dre": ("ds d dent de", "d", "dr", "du", "dit"),
    "rompre": ("romps rompt rompent", "romp", "rompr", "rompu", "rompit"),
    "uire": ("uis uit uisent uise", "uis", "uir", "uit", "uisit"),
    "faire": ("fais fait font fasse", "fais", "fer", "fait", "fit"),
    "clure": ("clus clut cluent", "clu", "clur", "clu", "clut"),
    "aitre": ("ais ait aissent", "aiss", "aitr", "u", "ut"),
    "crire": ("cris crit crivent crive", "criv", "crir", "crit", "crivit"),
    "foutre": ("fous fout foutent", "fout", "foutr", "foutu", "foutit"),
    "suivre": ("suit suivent suive", "suiv", "suivr", "suivi", "suivit"),
    "dire": ("dis dit disent", "dis", "dir", "dit", "dit"),
    "tenir": ("tiens tient tiennent tienne", "ten", "tiendr", "tenu", "tint"),
    "venir": ("viens vient viennent vienne", "ven", "viendr", "venu", "vint"),
    "querir": ("quiers quiert quierent", "quer", "querr", "quis", "quit"),
    "courir": ("cours court courent", "cour", "courr", "couru", "courut"),
    "mourir": ("meurs meurt meurent", "mour", "mourr", "mort", "mourut"),
    "offrir": ("offre offres offrent", "offr", "offrir", "offert", "offrit"),
    "ouvrir": ("ouvre ouvres ouvrent", "ouvr", "ouvrir", "ouvert", "ouvrit"),
    "aillir": ("aille aillent", "aill", "aillir", "ailli", "aillit"),
    "partir": ("pars part partent", "part", "partir", "parti", "partit"),
    "sortir": ("sors sort sortent", "sort", "sortir", "sorti", "sortit"),
    "sentir": ("sens sent sentent", "sent", "sentir", "senti", "sentit"),
    "fuir": ("fuis fuit fuient", "fuy", "fuir", "fui", "fuit"),
    "vouloir": ("veux veut veulent", "voul", "voudr", "voulu", "voulut"),
    "pouvoir": ("peux peut peuvent", "pouv", "pourr", "pu", "put"),
    "cevoir": ("cois coit coivent", "cev", "cevr", "cu", "cut"),
    "devoir": ("dois doit doivent", "dev", "devr", "dû", "dut"),
    "envoyer": ("envoie envoies envoient envoi envois envoye", "envoy", "enverr", "envoye", "envoya"),
    "ir": ("is it issent isse", "iss", "ir", "i", "it"),
}
_TO_GO = ("vais va vont", "all", "ir", "alle", "alla")
_ENGLISH_PASTS = {
    "pay": "paid", "repay": "repaid", "send": "sent", "give": "gave given", "forgive": "forgave forgiven",
    "take": "took taken", "retake": "retook retaken", "buy": "bought", "rebuy": "rebought", "lose": "lost",
    "hold": "held", "strike": "struck", "fight": "fought", "withdraw": "withdrew withdrawn", "flee": "fled",
    "build": "built", "rebuild": "rebuilt", "bring": "brought", "throw": "threw thrown", "go": "went gone",
    "fall": "fell fallen", "leave": "left", "shoot": "shot", "choose": "chose chosen", "make": "made",
    "stand": "stood", "lend": "lent", "swear": "swore sworn", "come": "came", "lead": "led", "run": "ran",
    "ride": "rode", "spend": "spent", "break": "broke broken", "think": "thought", "say": "said",
}  # fmt: skip


@cache
def forms(word: str, language: str) -> dict[str, VerbForm]:
    """`word` is folded: a verb in the infinitive, or any other word."""
    found: dict[str, VerbForm] = {}
    for spelling, form in (_french if language == "fr" else _english)(word):
        found[spelling] = found[spelling] | form if spelling in found else form
    return found


def french_infinitive(word: str) -> str:
    """Of the word that starts a pattern, which is most often a verb in the third person."""
    if is_french_infinitive(word):
        return word
    for ending, infinitive in (("oie", "oyer"), ("aie", "ayer"), ("e", "er"), ("it", "ir"), ("d", "dre")):
        if word.endswith(ending):
            return word.removesuffix(ending) + infinitive
    return word


def is_french_infinitive(word: str) -> bool:
    return word.endswith(("er", *_FRENCH_FAMILIES)) and word != "ordre" and not word.endswith("itaire")


def _french(word: str) -> Iterator[tuple[str, VerbForm]]:
    if not is_french_infinitive(word):
        yield from ((word + ending, VerbForm.NOUN) for ending in ("", "s", "e", "es"))
        return
    present, we, future, participle, past = _french_stems(word)
    yield word, VerbForm.INFINITIVE
    soft = we + "e" * we.endswith("g")
    plural_past = past[:-1] + ("erent" if past.endswith("a") else "rent")
    for spellings, form in (
        ([*present, soft + "ons"], VerbForm.PRESENT),
        ([stem + ending for stem in future for ending in ("ai", "a", "ons", "ont")], VerbForm.PRESENT),
        ([stem + ending for stem in future for ending in ("ais", "ait", "ions", "aient")], VerbForm.UNREAL),
        ([soft + "ais", soft + "ait", soft + "aient", we + "ions"], VerbForm.UNREAL),
        ([we + "ez", *(stem + "ez" for stem in future)], VerbForm.YOU),
        ([past, plural_past], VerbForm.PAST),
        ([participle + ending for ending in ("", "e", "s", "es")], VerbForm.PARTICIPLE),
        ([soft + "ant"], VerbForm.GERUND),
        ([word.replace("uire", "uction")] if word.endswith("uire") else [], VerbForm.NOUN),
        ([we + "tion"] if we.endswith("tu") else [], VerbForm.NOUN),
        ([we + ending for ending in ("ement", "ements", "ation", "ations")], VerbForm.NOUN),
    ):
        yield from ((spelling, form) for spelling in spellings)


def _french_stems(verb: str) -> tuple[list[str], str, list[str], str, str]:
    ending = next((ending for ending in _FRENCH_FAMILIES if verb.endswith(ending)), "")
    if ending or verb == "aller":
        root = verb.removesuffix(ending) if ending else ""
        present, we, future, participle, past = _FRENCH_FAMILIES.get(ending, _TO_GO)
        return (
            [root + form for form in present.split()],
            root + we,
            [root + future],
            root + participle,
            root + past,
        )
    stem = verb[:-2]
    stressed = [stem]
    if stem.endswith("y"):
        stressed.append(stem[:-1] + "i")
    elif stem.endswith(("el", "et")):
        stressed.append(stem + stem[-1])
    present_forms = [form + ending for form in stressed for ending in ("e", "es", "ent")]
    return (
        present_forms,
        stem,
        [form + "er" for form in stressed],
        stem + "e",
        stem + ("ea" if stem[-1:] == "g" else "a"),
    )


def _english(word: str) -> Iterator[tuple[str, VerbForm]]:
    yield word, VerbForm.PRESENT | VerbForm.INFINITIVE | VerbForm.NOUN
    stem = word.removesuffix("e")
    softened = word[:-1] + "i" if word.endswith("y") and word[-2:-1] not in "aeiou" else stem
    for spelling in (word + "s", softened + "es"):
        yield spelling, VerbForm.PRESENT | VerbForm.NOUN
    regular = f"{softened}ed {word}{word[-1]}ed"
    for spelling in _ENGLISH_PASTS.get(word, regular).split():
        yield spelling, VerbForm.PAST | VerbForm.PARTICIPLE
    for spelling in (stem + "ing", word + "ing", word + word[-1] + "ing"):
        yield spelling, VerbForm.GERUND
    for spelling in (word + "ment", word + "ments", stem + "ation", word + "al"):
        yield spelling, VerbForm.NOUN

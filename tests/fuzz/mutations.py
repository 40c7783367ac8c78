"""Small seeded changes to good inputs, of the kinds that slips, editors and disks make."""

import copy
import re

NUMBERS = [0, 1, -1, 2, 7, 100, 101, 999, 10**6, 10**9, 10**12, -(10**12), 10**12 + 1, 2**63, 10**30]
ODD_NUMBERS = ["1.5", "1,5", "1e400", "nan", "inf", "-0", "007", "²", "٣", "½", "1 000", "9" * 5_000]
ODD_TEXTS = ["", " ", "\0", "a\0b", "\ud800", "\udc80", "é", "e\u0301", "İ", "💥", "\u202e", "\n", "x" * 300]
MARKS = [*"\"'«»“”#;:,.%-+*/\\[]{}()<>=&|\t\r", "{name}", "[b]", "[/quote]", "[quote]", "```", "referee"]
VALUES = [
    None,
    True,
    False,
    [],
    {},
    [[]],
    [None],
    {"": {}},
    0.5,
    float("inf"),
    float("nan"),
    *NUMBERS,
    *ODD_TEXTS,
]

_WORD = re.compile(r"(\w+|\W)")
_NUMBER = re.compile(r"(?<![\w.])-?\d+")


def text(chance, original, words=()):
    """`words` are others that the reader knows, which take a mutant further than noise does."""
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        original = chance.choice([_number, _number, _word, _word, _word, _line])(chance, original, words)
    return original


def _number(chance, original, words):
    if not (found := list(_NUMBER.finditer(original))):
        return _word(chance, original, words)
    start, end = chance.choice(found).span()
    return original[:start] + str(chance.choice(NUMBERS * 2 + ODD_NUMBERS)) + original[end:]


def _word(chance, original, words):
    parts = _WORD.findall(original) or [""]
    at = chance.choice([n for n, part in enumerate(parts) if part != " "] or [0])
    other = chance.choice(chance.choice([parts, words or parts, words or parts, MARKS, ODD_TEXTS]))
    parts[at] = chance.choice([other, other, "", parts[at] + other, f"{parts[at]} {other}", other * 60])
    return "".join(parts)


def _line(chance, original, words):
    lines = original.split("\n")
    at = chance.randrange(len(lines))
    cut = lines[at][: chance.randrange(len(lines[at]) + 1)]
    lines[at : at + 1] = chance.choice([[], [cut], [lines[at]] * 2, [chance.choice(lines), lines[at]]])
    return "\n".join(lines)


def data(chance, original):
    at, length = chance.randrange(len(original) + 1), chance.choice([1, 1, 2, 8, 200])
    before, part, after = original[:at], original[at : at + length], original[at + length :]
    return chance.choice(
        [
            before,
            before + after,
            before + part * 2 + after,
            before + chance.randbytes(len(part)) + after,
            before + bytes(len(part)) + after,
            b"\xff\xfe" + original,
        ]
    )


def file(chance, original):
    if chance.random() < 0.2:
        return data(chance, original)
    return encoded(text(chance, original.decode(errors="replace")))


def tree(chance, original):
    """A JSON value with one part changed, dropped or doubled."""
    root = [copy.deepcopy(original)]
    places = list(_places(root))
    holder, key = chance.choice(places[1:] or places)
    alike = [other[name] for other, name in places if type(other[name]) is type(holder[key])]
    how = chance.randrange(6)
    if how == 0 and holder is not root:
        del holder[key]
    elif how == 1 and isinstance(holder, list):
        holder.insert(key, holder[key])
    elif how == 1:
        holder[chance.choice(ODD_TEXTS)] = holder.pop(key)
    elif how == 2 and isinstance(holder[key], int):
        holder[key] = chance.choice(NUMBERS)
    else:
        holder[key] = copy.deepcopy(chance.choice(alike if how < 4 else VALUES))
    return root[0]


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def encoded(mutant):
    return mutant.encode(errors="surrogatepass")

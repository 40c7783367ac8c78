"""Players' words inside a message's quotation marks."""

import re

_MARKS = [('"', '"'), ("“", "”"), ("«", "»"), ("„", "“"), ("‘", "’")]
_WHOLLY_QUOTED = re.compile("|".join(f"{left}([^{left}{right}]+){right}([.!?]*)" for left, right in _MARKS))
_INNER = {"en": re.compile("“([^“”]*)”"), "fr": re.compile(r"«\s?([^«»]*?)\s?»")}
_INNER_MARKS = {"en": r"‘\1’", "fr": r"“\1”"}


def quotable(text: str, language: str) -> str:
    """Without the marks that are round it already. A quotation within it takes the language's inner marks."""
    if found := _WHOLLY_QUOTED.fullmatch(text.strip()):
        text = "".join(part.strip() for part in found.groups() if part)
    return _INNER[language].sub(_INNER_MARKS[language], text)

"""A model's answer, taken apart. It is text from outside, and may be of any shape."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from ledger import limits

_MOST_READINGS = 4
_MOST_STARTS = 20
_LONGEST_WHY = 300


class Suggestion(NamedTuple):
    """An order that the model is sure of, or with `why`, a question."""

    line: int | None
    words: str
    readings: list[str]
    why: str | None = None


def suggestions_in(answer: str) -> list[Suggestion] | None:
    """None if it is nonsense. Reasoning, a code fence or remarks may stand around the JSON."""
    found = _json_in(answer.rpartition("</think>")[2])
    if found is None:
        return None
    orders, questions = (_items(found.get(key)) for key in ("orders", "questions"))
    if len(orders) + len(questions) > limits.MODEL_ORDERS:
        return None
    suggestions = []
    for item in orders:
        order = item if isinstance(item, dict) else {"text": item}
        if not (lines := _text(order.get("text") or order.get("order")).splitlines()):
            return None  # to pass over it would lose an order in silence
        suggestions += [
            Suggestion(_line(order), _text(order.get("words")), [line]) for line in lines if line.strip()
        ]
    for item in questions:
        asked = item if isinstance(item, dict) else {"why": item}
        readings = list(filter(None, map(_text, _items(asked.get("readings")))))[:_MOST_READINGS]
        why = " ".join(_text(asked.get("why") or asked.get("question")).split())[:_LONGEST_WHY]
        suggestions.append(
            Suggestion(_line(asked), _text(asked.get("words") or asked.get("text")), readings, why)
        )
    count = sum(len(reading.splitlines()) for each in suggestions for reading in each.readings)
    return suggestions if count <= limits.MODEL_ORDERS else None


def _json_in(text: str) -> dict[str, Any] | None:
    for start in [found.start() for found in re.finditer("{", text)][:_MOST_STARTS]:
        with suppress(ValueError, RecursionError):
            found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(text, start)[0]
            if "orders" in found or "questions" in found:
                return found
    return None


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _text(value: Any) -> str:
    """Without what a terminal would obey or a store refuse."""
    text = value[: limits.LINE_CHARACTERS] if isinstance(value, str) else ""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).strip()


def _line(item: dict[str, Any]) -> int | None:
    line = item.get("line")
    return line if isinstance(line, int) else None

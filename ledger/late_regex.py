"""Regular expressions that are compiled at their first use. A plain order needs few of them."""

import re
from typing import cast


class _Late:
    def __init__(self, pattern: str, flags: int) -> None:
        self._source = pattern, flags

    def __getattr__(self, name: str) -> object:
        setattr(self, name, found := getattr(re.compile(*self._source), name))
        return found


def late_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use it through its methods: the functions of `re` don't take it."""
    return cast("re.Pattern[str]", _Late(pattern, flags))

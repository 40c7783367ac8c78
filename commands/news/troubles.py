"""Why a message didn't arrive. Apprise's own words are in English, and may name the recipient."""

import re
from collections.abc import Iterable

from ledger.i18n import N_, _

NO_EXTRA, NO_ANSWER, REFUSED = "no extra", "no answer", "refused"

_WORDS = {
    NO_EXTRA: N_("News needs the optional extra “notify”. Install campaign-ledger again, as “.[notify]”."),
    NO_ANSWER: N_("The service doesn't answer, or won't let this address sign in."),
    REFUSED: N_("The service refuses the message. Check the address."),
}


def trouble_in(logged: Iterable[str]) -> str:
    """What the outbox keeps: an HTTP status, or one of the names above."""
    text = "\n".join(logged)
    if status := re.search(r"error=([0-9]{3})\b", text):
        return status[1]
    return NO_ANSWER if re.search("connection|timed? ?out", text, re.IGNORECASE) or not text else REFUSED


def worded(trouble: str) -> str:
    if trouble in _WORDS:
        return _(_WORDS[trouble])
    if trouble == "429":
        return _("The service asks for fewer messages (error {status}).", status=trouble)
    if trouble.startswith("5"):
        return _("The service is out of order (error {status}).", status=trouble)
    return _("The service refuses this address (error {status}): it may have been deleted.", status=trouble)

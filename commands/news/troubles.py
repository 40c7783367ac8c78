"""Why a message didn't arrive. Apprise's own words are in English, and may name the recipient."""

import re
from collections.abc import Iterable

from ledger.i18n import N_, _
from ledger.i18n.terminal import terminal_or_page

NO_EXTRA, NO_ANSWER, REFUSED = "no extra", "no answer", "refused"
NO_SIGN_IN, NOT_SECURE, RECIPIENT = "no sign-in", "not secure", "recipient"
THIS_MESSAGE, TRY_LATER, PAUSED = "this message", "try later", "paused"
NOT_ALLOWED = "not allowed"
OF_ONE_MESSAGE = (THIS_MESSAGE, "400", "413", "422")

_WORDS = {
    NO_ANSWER: N_("The service doesn't answer, or won't let this address sign in."),
    NOT_ALLOWED: N_(
        "This host sends no news to such an address: it leads to the host's own files, programs or network. "
        "Ask the host's keeper, or give another."
    ),
    REFUSED: N_("The service refuses the message. Check the address."),
    NO_SIGN_IN: N_(
        "The mail server refuses the sending mailbox or its password. Gmail, Yahoo and iCloud want an "
        "“app password”; Outlook and Hotmail take none. Add the address again to correct it."
    ),
    NOT_SECURE: N_("No secure connection can be made with the mail server. Check its name and its port."),
    RECIPIENT: N_("The mail server refuses this recipient. Check their address."),
    THIS_MESSAGE: N_("The mail server refuses a message, perhaps as spam. Later ones are still tried."),
    TRY_LATER: N_("The mail server can't take the message for now. It will be tried again."),
    PAUSED: N_("The service asks for fewer messages, and for a pause. The news will go once it is over."),
}


def trouble_in(logged: Iterable[str]) -> str:
    """What the outbox keeps: an HTTP status, or one of the names above."""
    text = "\n".join(logged)
    if status := re.search(r"error=([0-9]{3})\b", text):
        return status[1]
    return NO_ANSWER if re.search("connection|timed? ?out", text, re.IGNORECASE) or not text else REFUSED


def worded(trouble: str) -> str:
    if trouble == NO_EXTRA:
        return terminal_or_page(
            _("News needs the optional extra “notify”. Install campaign-ledger again, as “.[notify]”."),
            _("No news can be sent: campaign-ledger was installed without its extra “notify”."),
        )
    if trouble in _WORDS:
        return _(_WORDS[trouble])
    if trouble == "429":
        return _("The service asks for fewer messages (error {status}).", status=trouble)
    if trouble in OF_ONE_MESSAGE:
        return _(
            "The service refuses a message (error {status}). Later ones are still tried.", status=trouble
        )
    if trouble.startswith("5"):
        return _("The service is out of order (error {status}).", status=trouble)
    return _("The service refuses this address (error {status}): it may have been deleted.", status=trouble)

"""Where the news goes. An address is a password, so it is never shown again."""

from starlette.responses import Response

from commands.desk.visit import Page, Redirect, Visit, done, go
from commands.news.book import AddressBook
from commands.news.mailboxes import mail_url
from ledger.errors import Refusal
from ledger.i18n import _


def show(visit: Visit) -> Response:
    return visit.render("news", addresses=AddressBook(visit.service).all())


def take(visit: Visit) -> Redirect:
    book = AddressBook(visit.service)
    if number := visit.text("test"):
        ((_address, trouble),) = book.test(book.chosen(number))
        if trouble:
            return go("news", refusal=_("The message didn't arrive: {reason}", reason=trouble))
        return done("news", notice=_("The message is sent."))
    if number := visit.text("remove"):
        book.remove(book.chosen(number)[0])
        return done("news", notice=_("The address is removed."))
    added = book.add(visit.text("url") or _mailbox(visit), visit.text("for") or None)
    if len(added) > 1:
        return done("news", notice=_("Each recipient now has an address. Send each a test, to be sure."))
    return done("news", notice=_("The address is added. Send it a test, to be sure."))


def _mailbox(visit: Visit) -> str:
    sender, to = visit.text("sender"), visit.text("to")
    password = str(visit.form.get("password", ""))  # exactly as it was typed
    if not (password and "@" in sender and "@" in to):
        raise Refusal(
            _("Give an address, or for mail the recipient, the mailbox that sends and its password.")
        )
    return mail_url(sender, password, to, visit.text("server"))


PAGES = [Page("news", show, take, waits_its_turn=False)]

"""Mail addresses: a form or a typed URL is read into one sender, one server, and a URL for each recipient."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote, urlencode

from ledger.errors import Refusal
from ledger.i18n import _

_SSL_PORT, _STARTTLS_PORT = 465, 587

# The providers that Apprise doesn't know, or not under all their names: server, port and domains.
_PROVIDERS = (
    ("smtp.orange.fr", _SSL_PORT, "orange.fr wanadoo.fr"),
    ("smtp.free.fr", _SSL_PORT, "free.fr"),
    ("smtp.sfr.fr", _SSL_PORT, "sfr.fr neuf.fr club-internet.fr"),
    ("smtp.laposte.net", _SSL_PORT, "laposte.net"),
    ("smtp.bbox.fr", _SSL_PORT, "bbox.fr"),
    ("smtp.gmail.com", _STARTTLS_PORT, "googlemail.com"),
    ("smtp.mail.me.com", _STARTTLS_PORT, "icloud.com me.com mac.com"),
    ("smtp.mail.yahoo.com", _SSL_PORT, "yahoo.fr yahoo.co.uk ymail.com"),
    ("smtp.aol.com", _SSL_PORT, "aol.com aol.fr aol.co.uk"),
    ("mail.gmx.com", _STARTTLS_PORT, "gmx.co.uk gmx.us"),
    ("smtp-mail.outlook.com", _STARTTLS_PORT, "hotmail.fr hotmail.be hotmail.ca hotmail.co.uk msn.com"),
    ("smtp-mail.outlook.com", _STARTTLS_PORT, "outlook.fr outlook.be live.fr live.be live.ca live.co.uk"),
)
_SERVERS = {name: (host, port) for host, port, names in _PROVIDERS for name in (host, *names.split())}

_TYPED_SIGN_IN = re.compile(
    r"^(?P<scheme>\w+://)(?!localhost:)(?P<user>[^:/?]+):"
    r"(?!\d+/.*[?&](?:from|user)=)"  # a port, where nobody signs in
    r"(?P<password>(?:(?!\?\w\w+=).)*?)(?=@(?:localhost|[\w-]+\.[\w.-]+)(?::\d+)?(?:[/?]|$))"
)
_PASSWORD_FIELD = re.compile(r"([?&]pass(?:word)?=)(.*?)(?=&\w\w+=|$)")
_RECIPIENT_FIELD = re.compile(r"[?&;](?:to|b?cc)=(.*?)(?=&|;\w+=|$)", re.IGNORECASE)
_APP_PASSWORD = re.compile(r"\s*[a-z]{4}(\s[a-z]{4}){3}\s*")
_EARLIER_FORM = re.compile(r"(mailtos://[^?]+\?user=[^&]+&from=[^&]+&to=.+&pass=)([^&]+)")


def is_mail(url: str) -> bool:
    return url.lower().startswith(("mailto://", "mailtos://"))


def mail_url(sender: str, password: str, to: str, server: str = "") -> str:
    """The URL for the fields of the desk's form. `server` is HOST or HOST:PORT."""
    named = re.fullmatch(r"(?:\w+://)?([\w.-]+)(?:[\s:]+([0-9]{1,5}))?/?", server)
    if server and not named:
        raise Refusal(_("Give the outgoing server as smtp.example.org, or as smtp.example.org:465."))
    host, port = named.groups("") if named else ("", "")
    user, _at, domain = sender.rpartition("@")
    query = urlencode({"user": sender, "from": sender, "to": to, "smtp": host}, quote_via=quote)
    return f"mailtos://{quote(user)}:{quote(password, safe='')}@{quote(domain)}{port and ':'}{port}?{query}"


def with_password_quoted(url: str) -> str:
    """Quote a URL's password, which people type as it is, with its @, /, ? or &."""
    url = _TYPED_SIGN_IN.sub(
        lambda typed: f"{typed['scheme']}{_quoted(typed['user'])}:{_quoted(typed['password'])}", url
    )
    return _PASSWORD_FIELD.sub(lambda field: field[1] + _quoted(field[2]), url)


def _quoted(typed: str) -> str:
    with suppress(UnicodeDecodeError):  # then its % is only a %
        typed = unquote(typed, errors="strict")
    if _APP_PASSWORD.fullmatch(typed):  # Google shows it with no-break spaces
        typed = " ".join(typed.split())
    return quote(typed, safe="")


def with_password_quoted_once(stored: str) -> str:
    """Mend a stored URL whose password was quoted twice, as the desk's form used to."""
    earlier = _EARLIER_FORM.fullmatch(stored)
    if earlier and quote(password := unquote(unquote(earlier[2]))) == unquote(earlier[2]):
        return earlier[1] + quote(password, safe="")
    return stored


def one_url_each(url: str, mail: Any, *, strict: bool) -> Iterator[str]:
    """`mail` is Apprise's reading of the URL. `strict` refuses what would be dropped or guessed."""
    fields = mail.parse_url(url)
    _choose_server(mail, port=fields["port"], mode=fields.get("secure_mode"))
    if strict and not (fields["smtp_host"] or fields["port"]) and _is_bare_domain(mail):
        raise Refusal(
            _(
                "The outgoing server of {domain} isn't known. Your mail provider's help gives it: fill it in "
                "on the desk's form, or end the address with “&smtp=SERVER”.",
                domain=mail.smtp_host,
            )
        )
    # Apprise keeps the last of a repeated field, and would send a copy with each recipient's mail.
    in_query = [unquote(field).strip() for field in _RECIPIENT_FIELD.findall(url)]
    in_path = [name for name in fields["targets"] or [mail.from_addr[1]] if name not in in_query]
    for name in filter(str.strip, re.split("[,;]", ",".join(in_path + in_query))):
        found = type(mail)(**fields | {"targets": [name]}).targets
        if strict and len(found) < max(name.count("@"), 1):
            raise Refusal(_("A recipient is no mail address. Write each as player@example.org."))
        for target in found:
            mail.targets, mail.invalid_targets, mail.cc, mail.bcc = [target], [], set(), set()
            yield mail.url()


def _choose_server(mail: Any, port: int | None, mode: str | None) -> None:
    domain = mail.smtp_host.lower()
    if domain in _SERVERS and (mail.secure or domain != _SERVERS[domain][0]):  # or plain SMTP is meant
        mail.smtp_host, usual_port = _SERVERS[domain]
        if mail.user and "@" not in mail.user and domain != mail.smtp_host:
            mail.user += f"@{domain}"
        if not mode:
            mail.port, mail.secure, mail.secure_mode = port or usual_port, True, "starttls"
    if mail.port == _SSL_PORT and not mode:
        mail.secure, mail.secure_mode = True, "ssl"


def _is_bare_domain(mail: Any) -> bool:
    """Whether the server is only what follows the sender's @."""
    host = mail.smtp_host.lower()
    is_server = re.fullmatch(r"[0-9.]+|[^.]+|(smtp|mail)[\w-]*\..+\..+", host)
    return not is_server and mail.from_addr[1].lower().endswith(f"@{host}")

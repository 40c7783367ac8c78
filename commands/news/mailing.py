"""Sending one mail. Apprise writes it, but can't sign in with an accent, nor tell why a server refused."""

import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from typing import Any

from commands.news.troubles import NO_ANSWER, NO_SIGN_IN, NOT_SECURE, RECIPIENT, THIS_MESSAGE, TRY_LATER

_CLIENT_NAME = "[127.0.0.1]"  # a computer's own name may hold an accent, which SMTP can't carry
_SIGNED_IN, _GO_ON, _FIRST_PERMANENT_CODE = 235, 334, 500


def send_mail(mail: Any, subject: str, text: str) -> str | None:
    """`mail` is Apprise's reading of a URL with one recipient. Returns why it failed, if it did."""
    if not mail.targets:
        return RECIPIENT
    (letter,) = mail.prepare_emails(
        subject,
        text,
        mail.from_addr,
        mail.targets,
        notify_format="text",
        **{name: getattr(mail, name) for name in ("reply_to", "smtp_host", "headers", "pgp", "pgp_mode")},
    )
    try:
        with closing(_connect(mail)) as server:
            if mail.secure_mode == "starttls":
                server.starttls(context=_tls(mail))
            if mail.user and mail.password:
                _sign_in(server, mail.user, mail.password)
            server.sendmail(mail.from_addr[1], letter.to_addrs, letter.body)
            with suppress(OSError):  # the mail is taken, however the server says goodbye
                server.quit()
    except (OSError, UnicodeError) as error:
        return _trouble(error)
    return None


def _connect(mail: Any) -> smtplib.SMTP:
    where, seconds = (mail.smtp_host, mail.port, _CLIENT_NAME), mail.socket_connect_timeout
    if mail.secure_mode == "ssl":
        return smtplib.SMTP_SSL(*where, timeout=seconds, context=_tls(mail))
    return smtplib.SMTP(*where, timeout=seconds)


def _tls(mail: Any) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if not mail.verify_certificate:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


def _sign_in(server: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():  # all that smtplib can send
        server.login(user, password)
        return
    server.ehlo()
    if "PLAIN" in server.esmtp_features.get("auth", "").upper():
        method, answers = "PLAIN", [f"\0{user}\0{password}"]
    else:
        method, answers = "LOGIN", [user, password]
    code, reply = server.docmd("AUTH", method)
    while code == _GO_ON and answers:
        code, reply = server.docmd(b64encode(answers.pop(0).encode()).decode())
    if code != _SIGNED_IN:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _trouble(error: Exception) -> str:
    match error:
        case smtplib.SMTPRecipientsRefused(recipients=refused):
            is_permanent = all(code >= _FIRST_PERMANENT_CODE for code, _reply in refused.values())
            return RECIPIENT if is_permanent else TRY_LATER
        case smtplib.SMTPResponseException(smtp_code=code) if code < _FIRST_PERMANENT_CODE:
            return TRY_LATER
        case smtplib.SMTPDataError():
            return THIS_MESSAGE
        case smtplib.SMTPAuthenticationError() | smtplib.SMTPSenderRefused():
            return NO_SIGN_IN
        case ssl.SSLError() | smtplib.SMTPNotSupportedError():
            return NOT_SECURE
    return NO_ANSWER

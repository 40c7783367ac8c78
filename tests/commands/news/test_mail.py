"""Passwords, providers and recipients, against a mail server on loopback."""

import random
from urllib.parse import quote, urlencode

import pytest

from commands.news.delivery import service_at
from commands.news.mailboxes import mail_url
from commands.news.outbox import NEWS, Channel
from commands.news.recipients import recipients_in
from ledger.errors import Refusal

PASSWORDS = ["abcd efgh p@ss!", "100% s+r&x=1", "a/b?c#d:e", "Été à Noël€", "%e9t", "123456", "p@a.b,c;d"]
ANN, BOB, CAT = "ann@example.org", "bob@example.org", "cat@example.org"


def read(url):
    (recipient,) = recipients_in(url)
    (stored,) = recipients_in(recipient.url, typed=False)
    assert stored == recipient
    return service_at(recipient.url)


@pytest.mark.parametrize("methods", ["PLAIN", "LOGIN"])
def test_any_password_reaches_the_server_as_it_was_typed(post, smtp, methods):
    smtp.methods = methods
    for password in PASSWORDS:
        post.add(smtp.url(f"?to={ANN}", password))
        assert post.send("one") == [0]
        post.add(mail_url("mj@example.org", password, ANN, f"127.0.0.1:{smtp.port}") + "&mode=insecure")
        assert post.send("two") == [0]
        assert smtp.sign_ins[-2:] == [("mj", password), ("mj@example.org", password)]


@pytest.mark.parametrize("password", [*PASSWORDS, "12/3"])
def test_a_typed_url_keeps_any_password(password):
    assert read(f"mailtos://mj:{password}@gmail.com/{ANN}").password == password
    assert read(f"mailtos://gmail.com?user=mj&pass={password}&to={ANN}").password == password


def test_a_port_is_no_password():
    for url in (f"mailto://127.0.0.1:25/{ANN}?from={BOB}", f"mailto://127.0.0.1:25?to={ANN}&from={BOB}"):
        assert (read(url).smtp_host, read(url).port, read(url).password) == ("127.0.0.1", 25, None)


def test_the_form_keeps_any_password():
    dice = random.Random(1)
    for _ in range(100):
        password = "".join(
            dice.choices([*" %@+&=?/#:;,'\"<>\\é1a\xa0", "%41", "json://"], k=dice.randint(1, 9))
        )
        assert read(mail_url("mj@gmail.com", password, ANN)).password == password


def test_an_app_password_is_taken_as_google_shows_it():
    shown = "abcd\xa0efgh\xa0ijkl\xa0mnop "
    for url in (mail_url("mj@gmail.com", shown, ANN), f"mailtos://mj@gmail.com:{shown}@gmail.com?to={ANN}"):
        assert (read(url).user, read(url).password) == ("mj@gmail.com", "abcd efgh ijkl mnop")


@pytest.mark.parametrize(
    ("domain", "server"),
    [
        ("orange.fr", ("smtp.orange.fr", 465, "ssl")),
        ("Wanadoo.FR", ("smtp.orange.fr", 465, "ssl")),
        ("free.fr", ("smtp.free.fr", 465, "ssl")),
        ("sfr.fr", ("smtp.sfr.fr", 465, "ssl")),
        ("laposte.net", ("smtp.laposte.net", 465, "ssl")),
        ("bbox.fr", ("smtp.bbox.fr", 465, "ssl")),
        ("hotmail.fr", ("smtp-mail.outlook.com", 587, "starttls")),
        ("yahoo.fr", ("smtp.mail.yahoo.com", 465, "ssl")),
        ("gmx.fr", ("mail.gmx.com", 587, "starttls")),
        ("icloud.com", ("smtp.mail.me.com", 587, "starttls")),
        ("Gmail.com", ("smtp.gmail.com", 587, "starttls")),
    ],
)
def test_a_known_provider_needs_no_server(domain, server):
    for url in (mail_url(f"mj@{domain}", "pw", ANN), f"mailto://mj:pw@{domain}?to={ANN}"):
        mail = read(url)
        assert (mail.smtp_host, mail.port, mail.secure_mode) == server
        assert mail.user.lower() == mail.from_addr[1].lower() == f"mj@{domain}".lower()


def test_an_unknown_providers_server_is_asked_for():
    for url in (mail_url("mj@club.example", "pw", ANN), f"mailtos://mj:pw@club.example?to={ANN}"):
        with pytest.raises(Refusal, match=r"outgoing server of club\.example"):
            recipients_in(url)
        assert read(f"{url}&smtp=out.example").smtp_host == "out.example"
    mail = read(mail_url("mj@club.example", "pw", ANN, "ssl://out.example : 465"))
    assert (mail.smtp_host, mail.port, mail.secure_mode) == ("out.example", 465, "ssl")
    with pytest.raises(Refusal, match="Give the outgoing server"):
        mail_url("mj@club.example", "pw", ANN, "out.example:port")


@pytest.mark.parametrize("mode", ["starttls", "ssl"])
def test_a_password_goes_only_to_a_server_that_proves_its_name(post, smtp, certificate, monkeypatch, mode):
    smtp.tls_at_once = mode == "ssl"
    post.add(mail_url("mj@example.org", "é", ANN, f"127.0.0.1:{smtp.port}") + f"&mode={mode}")
    assert post.send("one") == [1] and "secure connection" in post.all()[0].trouble and not smtp.sign_ins
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert post.send() == [0] and smtp.texts(ANN) == ["one"]


@pytest.mark.parametrize(
    "recipients",
    [
        f"?to={ANN},{BOB},{CAT}",
        f"?to={ANN}; {BOB} {CAT};",
        f"?to={ANN}&to={BOB}&to=Cat <{CAT}>",
        f"?to={ANN},{BOB}&cc={CAT}&bcc={ANN.upper()}",
        f"/{ANN}/{BOB}?bcc={CAT}",
    ],
)
def test_a_dead_recipient_costs_the_others_nothing(post, smtp, recipients):
    smtp.replies[BOB] = "550 no such user"
    post.add(smtp.url(recipients))
    assert [post.send("one"), post.send(), post.send("two")] == [[0, 1, 0], [0, 1, 0], [0, 2, 0]]
    assert post.all()[1].service.endswith("(b…@example.org)") and "this recipient" in post.all()[1].trouble
    smtp.replies.clear()
    post.send()
    assert [smtp.texts(each) for each in (ANN, BOB, CAT)] == [["one", "two"]] * 3 and len(smtp.got) == 6


@pytest.mark.parametrize("to", [f"{ANN};bob", f"{ANN}, bob@", "bob"])
def test_no_recipient_is_dropped_in_silence(post, smtp, to):
    with pytest.raises(Refusal, match="no mail address"):
        post.add(smtp.url(f"?to={to}"))
    assert post.all() == []


def test_a_corrected_password_frees_what_waits(post, smtp):
    smtp.replies["wrong"] = "535 no"
    post.add(smtp.url(f"?to={ANN}", "wrong"))
    assert post.send("one") == [1] and "its password" in post.all()[0].trouble
    post.add(smtp.url(f"?to={ANN}"))
    assert post.send() == [0] and smtp.texts(ANN) == ["one"]


@pytest.mark.parametrize(("reply", "got"), [("554 spam", ["one", "three"]), ("451 later", ["one"])])
def test_only_a_mail_that_is_refused_for_good_is_overtaken(post, smtp, reply, got):
    smtp.replies |= {"two": reply, "quit": "500 what?"}
    post.add(smtp.url(f"?to={ANN}"))
    assert post.send("one", "two", "three") == post.send() == [3 - len(got)]
    assert smtp.texts(ANN) == got and post.all()[0].trouble


@pytest.mark.parametrize("password", [*PASSWORDS, "a%41"])
def test_what_the_earlier_form_stored_goes_on_with_its_messages(post, smtp, password):
    fields = {"user": "mj@example.org", "from": "mj@example.org", "to": f"{ANN}, {BOB}", "smtp": "127.0.0.1"}
    query = urlencode(fields | {"mode": "insecure", "pass": quote(password)}, quote_via=quote)
    channel = Channel("Email", "text", 32768)
    for url in (f"mailtos://127.0.0.1:{smtp.port}?{query}", smtp.url(f"?to={BOB}", "other")):
        post.outbox.add(url, None, channel, post.ledger.head())
    for address in post.outbox.addresses():
        post.outbox.put(address, NEWS, ["one", "two"])
    assert post.send() == [0, 0]
    assert smtp.texts(ANN) == smtp.texts(BOB) == ["one", "two"]
    assert ("mj@example.org", password) in smtp.sign_ins

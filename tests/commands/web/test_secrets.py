"""Secrets are planted in each game, and looked for in all that others can reach."""

import re
from urllib.parse import urldefrag, urljoin

import pytest

from campaigns import shipped
from ledger.core.entry import compact
from ledger.core.private import read_private
from ledger.core.seals import SALT_BYTES, content_of
from ledger.intake.invitations import Invitations

MOST_PAGES = 60
DATASETTE_PAGES = (
    *("/public.db", "/public.json", "/-/databases.json", "/-/metadata.json", "/-/settings.json"),
    *("/-/actor.json", "/-/threads.json", "/-/plugins.json", "/ledger.db", "/invitations.db"),
    *("/public?sql=select+*+from+nowhere", "/nowhere", "/export.jsonl", "/verify"),
)


def opening_orders(name, count):
    lines = (shipped()[name] / "orders.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("#")][:count]


# The example, orders to start with, who keeps the secret, his order, words that would betray it,
# and another player with orders that he tries.
PLOTS = [
    (
        "first-war",
        [
            "Bahamut: propose secret treaty Nightjar with Condottieri: peace",
            "Condottieri: sign Nightjar",
            "Bahamut: attack 8 with 14 basic",
            "Souricette: defend 8 from 5 dice 1 10",
        ],
        ("Bahamut", "plan 8 losing basic retreat below 37%"),
        ["Nightjar", "below 37", '"retreat_below":37'],
        ("Souricette", ["strike 8", "sign Nightjab", "disclose Night", "Bahamut: plan", "end campaign"]),
    ),
    (
        "the-ford",
        [
            "Horde: go first",
            "Horde: play dice 3",
            "Horde: move Loups to C1",
            "Garde: pass",
            "Horde: play dice 1",
        ],
        ("Horde", "move Loups to C2"),
        ["Loups to C2", "Loups moves", "(Horde) at C2", '"to":"C2"'],
        ("Garde", ["play", "pass", "move Piques to C1", "move Loups to B1"]),
    ),
    (
        "the-chapel",
        opening_orders("the-chapel", 5),
        ("Rebels", "place 5 at 12 38 as decoy"),
        ["(12, 12): Snipers", '"content":"Snipers"', "12 38 as decoy"],
        ("Relief", ["deploy Alpha at 34 46", "reveal 1", "shoot 1 with Bravo", "losses 1 on 1"]),
    ),
]


def crawl(visitor):
    """Pages of every kind: at most three at each path that differ by their name or their query."""
    queue, seen, kinds = ["/", *DATASETTE_PAGES], set(), []
    while queue and len(seen) < MOST_PAGES:
        path = queue.pop(0)
        kind = re.split("[/?]", path)[1]
        if path in seen or (kinds.count(kind) >= 3 and path not in DATASETTE_PAGES):
            continue
        seen.add(path)
        kinds.append(kind)
        links = re.findall('href="(/[^/"][^"]*)"', visitor.get(path).words)
        queue += [urldefrag(urljoin(path, link)).url for link in links]


def bytes_of(answer):
    return b"\n".join([*(name + b": " + value for name, value in answer.headers.raw), answer.content])


@pytest.mark.long_sample
@pytest.mark.parametrize(("example", "orders", "plot", "words", "rival"), PLOTS, ids=[p[0] for p in PLOTS])
def test_no_secret_gets_out(host, tmp_path, capfd, caplog, example, orders, plot, words, rival):
    cli = host.cli
    cli("new", cli.folder, "--example", example)
    host.start().orders(*orders)
    ledger = host.ledgers[0]
    links = [host.link(plot[0]), host.link(rival[0])]
    keeper, spy, stranger = host.visitor(), host.visitor(), host.visitor()
    keeper.sign_in(links[0])
    spy.sign_in(links[1])
    stale_form = spy.form()
    assert "recorded, as entry" in keeper.give(plot[1]).words
    assert any(word in keeper.answers[-1].words for word in words)
    keeper.get("/nowhere")

    spy.get(f"/play?given={host.entries}")
    for order in rival[1]:
        spy.preview(order)
    spy.give(rival[1][1], stale_form)
    crawl(spy)
    for path in (f"{links[0]}x", f"{links[0]}/x.json?y", f"/play?given={host.entries}"):
        stranger.get(path)
    cli("publish", tmp_path / "site")

    keys = [Invitations(ledger).cookie_key(), *(link.rpartition("/")[2] for link in links)]
    preimages = [
        preimage
        for record in ledger.store.records()
        for preimage in read_private(record.private).preimages.values()
    ]
    opened = cli("export").stdout
    unopened = [preimage for preimage in preimages if preimage[:SALT_BYTES].hex() not in opened]
    assert len(unopened) >= 3
    for preimage in unopened:
        keys += [preimage[:SALT_BYTES], preimage[:SALT_BYTES].hex()]
    keys = [key.encode() if isinstance(key, str) else key for key in keys]
    sealed = [
        event for preimage in unopened if preimage[SALT_BYTES:] for event in content_of(preimage)["events"]
    ]
    words = [*words, *(ledger.rules.event(event).tell() for event in sealed), *map(compact, sealed)]
    secrets = [*keys, *(word.encode() for word in words)]

    public = {str(answer.url): bytes_of(answer) for answer in stranger.answers}
    public |= {f"{n} {answer.url}": bytes_of(answer) for n, answer in enumerate(spy.answers)}
    public |= {path: path.read_bytes() for path in (tmp_path / "site").rglob("*") if path.is_file()}
    public |= {"public.db": (cli.folder / "public.db").read_bytes()}
    public |= {"log": ("".join(capfd.readouterr()) + caplog.text).encode()}
    assert [(place, secret) for place, held in public.items() for secret in secrets if secret in held] == []
    assert not any(key in bytes_of(answer) for answer in keeper.answers for key in keys)
    assert not any(token in path.read_bytes() for path in cli.folder.iterdir() for token in keys[1:3])
    assert not any(str(cli.folder).encode() in held for held in public.values())
    assert all(answer.status_code < 500 for answer in spy.answers)

"""The replay, with the players' own prose beside the map."""

import re

import pytest

from ledger.intake.message import Terms
from tests.ledger.rules.nations.realm import Realm
from tests.projections.site import reading
from tests.projections.site.reading import page_of

POST = "https://forum.example/t/7#p3"


def prose(play, **query):
    return re.findall("<blockquote[^>]*>(.*?)</blockquote>", page_of(play, "map", **query))


@pytest.fixture
def posted(monkeypatch):
    """A declaration, then a post that declares and attacks twice; and the words that may be shown."""
    realm, shown = Realm(), {POST: "At dawn <we> ride"}
    monkeypatch.setattr(reading._site("nations"), "words_at", shown.get)
    realm('C: declare "Keep the peace"')
    orders = 'A: declare "We ride"\nA: attack B8 with 1 basic\nA: attack B9 with 1 basic'
    realm.ledger.submit(orders, Terms(source=POST))
    return realm, shown


def test_a_moment_has_what_was_said_on_the_way_and_its_own_post(posted):
    realm, _shown = posted
    assert prose(realm, at=1) == []
    assert prose(realm, at=4) == prose(realm) == ["Keep the peace", "At dawn &lt;we&gt; ride"]
    assert prose(realm, at=5) == ["At dawn &lt;we&gt; ride"]


def test_removed_and_voided_words_are_gone_at_once(posted):
    realm, shown = posted
    assert len(prose(realm)) == 2
    shown.clear()
    assert prose(realm) == ["Keep the peace", "We ride"] and prose(realm, at=5) == []
    assert "A attacks B at B9" in page_of(realm, "map", at=5)
    shown[POST] = "At dawn we ride"
    for _entry in range(3):
        realm.ledger.void("a slip")
    assert prose(realm) == ["Keep the peace"] and "At dawn" not in page_of(realm, "map", at=5)

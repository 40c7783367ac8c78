from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from ledger.campaign import Ledger
from ledger.store.drafts import Drafts


def test_a_draft_is_its_owners_and_outlasts_a_restart(either):
    with closing(Ledger.open(either.folder)) as ledger:
        Drafts(ledger).keep("Bahamut", "a", '"first"')
        Drafts(ledger).keep("Bahamut", "a", '"100% :campaign é"')
    with closing(Ledger.open(either.folder)) as ledger:
        drafts = Drafts(ledger.store)
        assert drafts.get("Bahamut", "a") == '"100% :campaign é"'
        assert drafts.get("Souricette", "a") is drafts.get("Bahamut", "a\0\udc80") is None


def test_the_newest_hundred_of_each_owner_are_kept(war):
    with closing(Ledger.open(war.folder)) as ledger:
        drafts = Drafts(Ledger.in_memory(ledger.opened))
    drafts.keep("Souricette", "0", "theirs")
    for name in [*range(100), 0, 100]:
        drafts.keep("Bahamut", str(name), "{}")
    assert [name for name in range(101) if not drafts.get("Bahamut", str(name))] == [1]
    assert drafts.get("Souricette", "0") == "theirs"


def test_writers_at_once_lose_no_draft(either):
    with closing(Ledger.open(either.folder)) as one, closing(Ledger.open(either.folder)) as other:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda n: Drafts((one, other)[n % 2]).keep("Bahamut", str(n), "{}"), range(24)))
        numbers = one.store.private.shared.read("SELECT number FROM campaign_drafts ORDER BY number")
    assert numbers == [(n,) for n in range(1, 25)]

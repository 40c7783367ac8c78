"""The audit in the visitor's browser. `static/verify.js` does the work, with the wording given here."""

from ledger.audit.auditor import UNKNOWN_REVISION
from ledger.audit.exports import GARBLED
from ledger.audit.warnings import WarningFinder, grouped, heading
from ledger.core.entry import read_entry
from ledger.i18n import N_, _
from ledger.registry import rule_set
from projections.site.page import Page
from projections.site.visit import EXPORT, Visit

_VERDICTS = {
    "working": N_("Checking… {percent}%"),
    "passed": N_("The ledger is intact, up to entry {n}."),
    "waiting": N_("Some dice or seals can't be checked yet, and are not counted as passed."),
    "failed": N_("The check fails at entry {n}."),
    "differs": N_("The check fails: this is not the history that the site shows."),
    "notThisSite": N_("Entry {n} doesn't have the hash that the site gives it: one of the two was edited."),
    "uncompared": N_("This export could not be compared with the site's, so it may be forged."),
    "siteUnread": N_("The site's own hashes could not be read. Reload the page, and try again."),
    "partly": N_("Only the entries up to {n} could be compared with the site's, and they are the same."),
    "longerFile": N_("This export goes on to entry {count}. The site doesn't vouch for those later entries."),
    "rewritten": N_("The site no longer shows the history that this browser saw."),
    "wasSeen": N_("On {date}, entry {n} had this hash:"),
    "keepIt": N_(
        "Entries were removed or rewritten since, or another campaign has taken this address. "
        "Copy that hash to the forum, and ask the referee."
    ),
    "forget": N_("Forget that hash"),
    "cutShort": N_("The export stops at entry {count}, and the site goes on to entry {n}."),
    "onlyTheStart": N_("This file is not the whole ledger, though its entries are the same as the site's."),
    "olderFile": N_("This file stops at entry {count}, and the site goes on to entry {n}."),
    "otherCampaign": N_("Even its first entry differs: it is forged, or it is of another campaign."),
    "fromFile": N_("File checked: {file}"),
    "unread": N_("The export could not be read."),
    "onDisk": N_("A page that is opened from a disk can't read the export by itself."),
    "pick": N_("Choose the file export.jsonl below, and it is checked at once."),
}
_PROBLEMS = {
    "empty": N_("The export is empty."),
    "unreadable": N_("This line is not a ledger entry."),
    "newerFormat": N_("It is in a newer format than this page can check."),
    "missing": N_("It is missing: entry {found} stands in its place."),
    "noOpening": N_("The first entry doesn't open a campaign."),
    "brokenLink": N_("Its hash is not the one that entry {next} follows from: one of the two was edited."),
    "afterEnd": N_("It comes after the campaign's end."),
    "wrongTurn": N_("It gives the wrong turn."),
    "seedOrder": N_("Each seed must be revealed once, and the next one committed at that moment."),
    "wrongSeed": N_("The seed that it reveals is not the one that was committed."),
    "wrongLuck": N_("Its luck is not what the players' phrases give."),
    "wrongSeal": N_("It opens a seal as something other than what was sealed."),
    "leftSealed": N_("It ends the campaign, and leaves a seal closed."),
    "outOfSequence": N_("One of its rolls is out of sequence, or uses the wrong luck."),
    "impossibleDie": N_("A D{sides} can't show {value}."),
    "tableDice": N_("It uses table dice, which this campaign doesn't allow."),
    "wrongDie": N_("One of its rolls is not what the turn's seed gives."),
    "repeatedKey": N_("It gives the same key twice, and so can be read in two ways."),
    "publicSeed": N_("It commits to a seed that is already public."),
    "usedSeal": N_("It gives a seal that is no hash, or that was given before."),
    "misplacedRevision": N_("It records events or rolls that the rules don't give."),
    "olderRevision": N_("It goes back to an older revision of the rules."),
    "unknownRevision": UNKNOWN_REVISION,
    "garbled": GARBLED,
    "wrongCorrection": N_("It is not a proper correction."),
    "wrongRepeat": N_("It claims to repeat entry {n}, and differs from it."),
    "wrongVoid": N_("It is not a proper void."),
}
_HASHES = {
    "notAHash": N_("Paste the whole hash: 64 characters, digits and the letters a to f."),
    "noExportYet": N_("No export has been checked yet."),
    "hashFound": N_("This is the hash of entry {n}."),
    "hashVouches": N_("Nothing up to entry {n} has changed since the hash was posted."),
    "isSeed": N_("This is the seed of turn {turn}, revealed in entry {n}."),
    "isCommitment": N_("This is the commitment to a seed, made in entry {n}."),
    "isSeal": N_("This is a seal, made in entry {n}."),
    "isLuck": N_("This is the luck after the phrase of entry {n}."),
    "isUnknown": N_("This is nowhere in the ledger."),
    "allFound": N_("All these values are in the ledger."),
    "someMissing": N_("Not all these values are in the ledger."),
    "noEntryHash": N_("Only the hash of an entry vouches for the history: paste one too."),
    "lookingUp": N_("Asking the site for its newest entries…"),
    "hashRejected": N_("The export has failed the check, so it vouches for no hash."),
    "hashUnsure": N_("This can't be looked up, since no export here is known to be the site's."),
    "perhapsNewer": N_("Not found up to entry {n}, where this copy stops. The post may be newer."),
    "unlessOlder": N_(
        "If it is of entry {n} or an earlier one, the history was rewritten. "
        "Otherwise, check it again on a newer copy."
    ),
    "hashMissing": N_("No entry has this hash."),
    "hashMissingWhy": N_("The history was rewritten, or the post is of another campaign."),
}
_LUCK = {
    "highDie": N_("D{sides}, high is good"),
    "lowDie": N_("D{sides}, low is good"),
    "tooFew": N_("too few dice"),
    "ordinary": N_("ordinary"),
    "lucky": N_("a little lucky"),
    "veryLucky": N_("lucky"),
    "unlucky": N_("a little unlucky"),
    "veryUnlucky": N_("unlucky"),
    "unclaimed": N_("Dice that the public record gives to no player: {count}."),
}


def verify(visit: Visit) -> str:
    messages = _VERDICTS | _PROBLEMS | _HASHES | _LUCK
    rules = visit.campaign["rules"]
    data = {
        "export": visit.download(EXPORT),
        "entries": visit.campaign["entries"],
        "head": visit.campaign["head"],
        "mayBeBehind": (visit.static or visit.site.may_be_behind) and not visit.campaign["ended"],
        "hashes": visit.link("hashes.js"),
        "revisions": {rules: rule_set(rules).REVISION},
        "messages": {key: _(message) for key, message in messages.items()},
    }
    return visit.render(
        "verify.html", data=data, table="rolls", heading=heading(), warnings=visit.shared(_warnings)
    )


def hashes(visit: Visit) -> str:
    joined = "".join(visit.column("SELECT hash FROM entries ORDER BY n"))
    return f'window.SITE_HASHES = "{joined}";\n'


def _warnings(visit: Visit) -> list[str]:
    """Each visit reads only the entries that came since the one before."""
    key = __name__, "warnings"
    n, head, watch = visit.site.kept.get(key, (0, None, WarningFinder()))
    if visit.value("SELECT hash FROM entries WHERE n = ?", n) != head:
        n, watch = 0, WarningFinder()
    watch = watch.copy()
    for (line,) in visit.connection.execute("SELECT line FROM lines WHERE n > ? ORDER BY n", [n]):
        watch.see(read_entry(line.encode()))
    visit.site.kept[key] = visit.campaign["entries"], visit.campaign["head"], watch
    return grouped(watch.found)


PAGES = [
    Page("verify", verify, N_("Verify"), rank=90),
    Page("hashes.js", hashes, content_type="text/javascript; charset=utf-8"),
]

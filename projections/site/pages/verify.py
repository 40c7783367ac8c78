"""The audit in the visitor's browser. `static/verify.js` does the work, with the wording given here."""

from ledger.i18n import N_, _
from projections.site.pages import Page
from projections.site.visit import EXPORT, Visit

_VERDICTS = {
    "working": N_("Checking… {percent}%"),
    "passed": N_("The ledger is intact, up to entry {n}."),
    "waiting": N_("Some dice or seals can't be checked yet, and are not counted as passed."),
    "failed": N_("The check fails at entry {n}."),
    "differs": N_("The check fails: this is not the history that the site shows."),
    "notThisSite": N_(
        "Entry {n} doesn't have the hash at the foot of this page: it was edited, or the history before it "
        "was rewritten."
    ),
    "cutShort": N_("The export stops at entry {count}, and the site goes on to entry {n}."),
    "olderFile": N_("This file stops at entry {count}, and the site goes on to entry {n}."),
    "otherCampaign": N_("This file doesn't begin as this site's campaign does."),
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
    "wrongVoid": N_("It is not a proper void."),
}
_HASHES = {
    "notAHash": N_("Paste the whole hash: 64 characters, digits and the letters a to f."),
    "noExportYet": N_("No export has been checked yet."),
    "hashFound": N_("This is the hash of entry {n}."),
    "hashVouches": N_("Nothing up to that entry has changed since the hash was posted."),
    "hashBeyond": N_("No entry before entry {n} has this hash, and the rest can't be trusted."),
    "hashMissing": N_("No entry has this hash."),
    "hashMissingWhy": N_(
        "The history was rewritten, or this export is older than the post. A seal or a seed's commitment "
        "looks like an entry's hash, but isn't one."
    ),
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
    data = {
        "export": visit.file(EXPORT),
        "entries": visit.campaign["entries"],
        "head": visit.campaign["head"],
        "first": visit.value("SELECT hash FROM entries WHERE n = 1"),
        "messages": {key: _(message) for key, message in messages.items()},
    }
    return visit.render("verify.html", data=data, table="rolls")


PAGES = [Page("verify", verify, N_("Verify"), rank=90)]

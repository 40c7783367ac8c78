"""Changing the world from a file (N40), after a look at what it changes."""

from starlette.responses import Response

from commands.desk.uploads import save_uploads, without_folder
from commands.desk.visit import HOME, Page, Redirect, Visit, done, go
from commands.receipts import referees_receipt
from commands.revising import revise
from ledger.errors import Refusal
from ledger.i18n import _
from projections.story import tell


def show(visit: Visit) -> Response:
    return visit.render("revise")


def take(visit: Visit) -> Redirect:
    if visit.text("record"):
        path, because, head = visit.kept("revision")
        if head != visit.game.head:
            raise Refusal(
                _("The campaign has moved on since this was shown. Nothing was recorded: look again.")
            )
        return done(HOME, receipt=referees_receipt(visit.service, revise(visit.service, path, because)))
    folder, because, head = visit.desk.scratch_folder(), visit.text("because"), visit.game.head
    paths = save_uploads(visit, "files", folder)
    if text := visit.text("tables"):
        paths.append(folder / "revision.toml")
        paths[-1].write_text(text, encoding="utf-8")
    candidates = [path for path in paths if path.suffix.lower() == ".toml"] or paths
    if len(candidates) != 1:
        raise Refusal(_("Give one sheet of units, or one setup with the files that it names."))
    try:
        receipt = revise(visit.service, candidates[0], because, dry_run=True)
    except Refusal as refusal:
        raise Refusal(without_folder(refusal, folder)) from None
    warnings = [warning.text for warning in receipt.outcome.warnings]
    if not receipt.outcome.records:
        raise Refusal("\n".join([_("This file changes nothing, so nothing was recorded."), *warnings]))
    changes = tell(receipt.outcome.lines[0], receipt.rules).events
    return go("revise", revision=(candidates[0], because, head), changes=changes, warnings=warnings)


PAGES = [Page("revise", show, take)]

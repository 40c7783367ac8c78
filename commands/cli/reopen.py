from functools import partial

from commands.console.correcting import because_option, drop_option, preview_option, show_correction
from commands.console.session import Session, json_option, subcommand
from ledger.i18n import N_
from ledger.intake.message import Correction


@subcommand("reopen", N_("Undo the end of the last turn, as for a post that was missed."))
@because_option
@drop_option
@preview_option
@json_option
def command(session: Session, because: str, drop: bool, dry_run: bool, as_json: bool) -> None:
    reopen = partial(session.service.correct, Correction(because, {}, drop, dry_run))
    show_correction(session.service, reopen, as_json=as_json)

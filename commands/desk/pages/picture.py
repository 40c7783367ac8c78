"""Adding, replacing or removing the referee's own drawing under the map."""

import shutil
from functools import partial

from starlette.responses import Response

from commands.desk.pages.maps import desk_map
from commands.desk.uploads import save_uploads, without_folder
from commands.desk.visit import Page, Redirect, Visit, done
from commands.revising import change_picture
from ledger.errors import Refusal
from ledger.i18n import _
from ledger.inputs.pictures import read_picture


def show(visit: Visit) -> Response:
    return visit.render("picture", picture=visit.ledger.picture(), map=desk_map(visit))


def take(visit: Visit) -> Redirect:
    if visit.text("remove"):
        return done("picture", notice=change_picture(visit.service, None))
    folder = visit.desk.scratch_folder()
    try:
        if not (paths := save_uploads(visit, "picture", folder)):
            raise Refusal(_("Choose a file first."))
        file = visit.desk.apart(partial(read_picture, paths[0]))
    except Refusal as refusal:
        raise Refusal(without_folder(refusal, folder)) from None
    finally:
        shutil.rmtree(folder)
    return done(
        "picture", notice=change_picture(visit.service, file) or _("The map has this drawing already.")
    )


PAGES = [Page("picture", show, take)]

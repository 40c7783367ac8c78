"""Opening a campaign: an example, a new world, the referee's own files, or a backup."""

import re
import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from starlette.responses import RedirectResponse, Response

from campaigns import shipped
from commands.console.shipped import example_folder
from commands.desk.pages.maps import opening_map, show_opening_ground
from commands.desk.setup_draft import SetupDraft
from commands.desk.state import DeskState, unused
from commands.desk.uploads import save_uploads, without_folder
from commands.desk.visit import HOME, Page, Redirect, Visit, done, download, go
from commands.receipts import referees_receipt
from ledger import limits
from ledger.campaign import Ledger
from ledger.core.state import CampaignOpened
from ledger.errors import Refusal
from ledger.i18n import LANGUAGES, _, language, speaking
from ledger.inputs.documents import parse_toml
from ledger.inputs.drafting import SETUP_FILE
from ledger.inputs.setup import picture_name, read_setup
from ledger.inputs.starters import StarterOptions
from ledger.inputs.text import read_text
from ledger.intake.message import Outcome
from ledger.registry import rule_set
from projections.view import GameView, views

PATH = "start"


class _Game(NamedTuple):
    """An installed game, and what the pages may ask for its starter."""

    view: GameView
    takes: tuple[str, ...]


def _games() -> dict[str, _Game]:
    games = {}
    for name, view in views().items():
        with suppress(Refusal):  # one that can't be loaded is not offered
            games[name] = _Game(view, rule_set(name).STARTER_TAKES)
    return games


def show(visit: Visit) -> Response:
    desk = visit.desk
    folders = desk.campaigns() if isinstance(desk, DeskState) else []
    setups = {name: read_text(path / SETUP_FILE, limits.MAP_BYTES) for name, path in shipped().items()}
    return visit.render(
        "start",
        games=_games(),
        titles={name: _(game.view.title) for name, game in _games().items()},
        examples={name: parse_toml(text) for name, text in setups.items()},
        campaigns=[folder for folder in folders if folder != desk.folder],
        has_setup=(desk.root / SETUP_FILE).is_file() and desk.root not in folders,
    )


def sample(visit: Visit) -> Response:
    code = visit.query.get("in", "")
    samples = {name: view for name, view in views().items() if view.has("sample")}
    if not (view := samples.get(visit.query.get("rules") or next(iter(samples), ""))):
        raise Refusal(_("The desk has no such page."))
    with speaking(code if code in LANGUAGES else language()):
        return download(view.part("sample").workbook(), _("my-campaign.xlsx"))


def switch(visit: Visit) -> Redirect:
    assert isinstance(visit.desk, DeskState)
    folders = {str(folder): folder for folder in visit.desk.campaigns()}
    if visit.text("folder") not in folders:
        raise Refusal(_("This form can't be read. Nothing was changed."))
    visit.desk.take_up(Ledger.open(folders[visit.text("folder")]))
    return done(HOME)


def open_example(visit: Visit) -> Redirect:
    opened = read_setup(example_folder(visit.text("example")) / SETUP_FILE)
    return _open(visit, opened.but(language=language()))


def restore_backup(visit: Visit) -> Redirect:
    scratch = visit.desk.scratch_folder()
    if not (paths := save_uploads(visit, "backup", scratch)):
        raise Refusal(_("Choose a file first."))
    try:
        with visit.desk.restore(paths[0]) as (service, desk):
            name, folder = service.ledger.opened.name, service.ledger.folder
    except Refusal as refusal:
        raise Refusal(without_folder(refusal, scratch)) from None
    finally:
        shutil.rmtree(scratch)
    if visit.desk.is_hosted:
        notice = _(
            "“{name}” is ready to play on here. Make its players new links, under “Players”.", name=name
        )
        return done(desk, notice=notice)
    return done(desk, notice=_("“{name}” is ready to play on in {folder}.", name=name, folder=folder))


def begin_draft(visit: Visit) -> Redirect:
    if visit.text("found"):
        root = visit.desk.root
        return go("draft", draft=SetupDraft("", StarterOptions(root, sheets=(root / SETUP_FILE,))).checked())
    rules = visit.text("rules")
    options = _with_form(visit, rules, StarterOptions(visit.desk.scratch_folder()))
    draft = visit.desk.apart(_with_uploads(visit, SetupDraft(rules, options)).checked)
    if "map" in visit.form and not draft.files:
        raise Refusal(_("Choose a file first."))
    if not (draft.files or draft.setup):  # nothing on the draft's page could put it right
        raise Refusal("\n".join(fault.message for fault in draft.faults))
    return go("draft", draft=draft)


def _with_form(visit: Visit, rules: str, options: StarterOptions) -> StarterOptions:
    """With what the form's fields say."""
    if "name" in visit.form:
        options = replace(options, name=" ".join(visit.text("name").split()) or None)
    if not (game := _games().get(rules)):
        return options
    if "turn" in game.takes and "turn" in visit.form:
        options = replace(options, turn=visit.number("turn"))
    if (option := game.view.players_option) and option.name in visit.form:
        names = (" ".join(part.split()) for part in re.split("[,;\n]", visit.text(option.name)))
        options = replace(options, players=tuple(filter(None, names)))
    if "grid" in game.takes and "columns" in visit.form:
        options = replace(options, grid=f"{visit.number('columns') or 0}x{visit.number('rows') or 0}")
    return options


def show_draft(visit: Visit) -> Response:
    if not (draft := visit.carried.get("draft")):
        return RedirectResponse(PATH, 303)
    return visit.render(
        "draft",
        game=_games().get(draft.rules),
        drawn=None if draft.faults else opening_map(visit, draft.opened),
        takes_files=draft.options.folder != visit.desk.root,
    )


def take_draft(visit: Visit) -> Redirect:
    shown: SetupDraft = visit.kept("draft")
    draft = replace(shown, options=_with_form(visit, shown.rules, shown.options))
    if "setup" in visit.form and visit.text("setup") != draft.setup.strip():
        draft = replace(draft, own_setup=visit.text("setup") and visit.text("setup") + "\n")
    is_uploaded = draft.options.folder != visit.desk.root
    draft = visit.desk.apart((_with_uploads(visit, draft) if is_uploaded else draft).checked)
    # Enter, in a field that was just changed, presses the button that opens.
    is_seen = replace(draft.options, map=shown.options.map, sheets=shown.options.sheets) == shown.options
    if not (visit.text("open") and draft.opened and is_seen):
        return go("draft", draft=draft)
    return _open(visit, draft.opened, draft if is_uploaded else None)


def _with_uploads(visit: Visit, draft: SetupDraft) -> SetupDraft:
    folder = draft.options.folder
    dropped = [str(name) for name in visit.form.getlist("drop")]
    maps, others, pictures = (save_uploads(visit, field, folder) for field in ("map", "sheets", "picture"))
    return draft.with_files(maps, others, pictures, dropped)


def _keep_files(draft: SetupDraft, folder: Path) -> None:
    """The campaign no longer reads them, but a revision may start from them."""
    folder.mkdir()
    for path in draft.files:
        shutil.copyfile(path, folder / path.name)
    if draft.picture and picture_name(parse_toml(draft.setup)) == draft.picture.name:
        shutil.copyfile(draft.picture, folder / draft.picture.name)
    (folder / SETUP_FILE).write_text(draft.setup, encoding="utf-8")


def _open(visit: Visit, opened: CampaignOpened, uploaded: SetupDraft | None = None) -> Redirect:
    with visit.desk.create(opened) as (service, desk):
        if uploaded and service.ledger.folder:
            _keep_files(uploaded, unused(service.ledger.folder, "setup"))
        outcome = Outcome([service.ledger.store.newest(1)])
        return done(desk, receipt=referees_receipt(service, service.settle(outcome)))


PAGES = [
    Page(PATH, show, begin_draft, needs_campaign=False),
    Page("sample.xlsx", sample, needs_campaign=False),
    Page("switch", take=switch, needs_campaign=False, is_local=True),
    Page("example", take=open_example, needs_campaign=False),
    Page("restore", take=restore_backup, needs_campaign=False, most_bytes=limits.DESK_BACKUP_BYTES),
    Page("draft", show_draft, take_draft, needs_campaign=False),
    Page("draft-ground", show_opening_ground, needs_campaign=False),
]

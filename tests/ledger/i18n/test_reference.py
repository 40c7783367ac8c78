import click
import pytest

from tools import reference


def test_the_generated_pages_are_current():
    for path, page in reference.pages().items():
        assert path.read_text(encoding="utf-8") == page, "run: python -m tools.reference"


@pytest.mark.parametrize("ctx", list(reference.commands()), ids=lambda ctx: ctx.info_name)
def test_every_command_and_option_has_help(ctx):
    assert ctx.command.help
    options = [each for each in ctx.command.params if isinstance(each, click.Option) and not each.hidden]
    assert [option.name for option in options if not option.help] == []

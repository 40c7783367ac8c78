"""A commented setup that opens as it is, for a referee to edit."""

from ledger.i18n import _
from ledger.i18n.terminal import terminal_or_page
from ledger.inputs.starters import StarterOptions, comment, heading

_STARTER = """\
{heading}

[house_rules]
rounds = 5
{measured}
measured = true
{rescued_only}
rescued_only = false

{table}
[table]
width = 72
depth = 48

{scenery}
[scenery.Chapel]
{kind}
kind = "building"
from = [30, 20]
to = [38, 28]

[attacker]
name = "Relief"
{satellite}
command_points = 3

[attacker.units]
Alpha = {{ models = 10, leadership = 7, range = 24 }}
Bravo = {{ models = 10, leadership = 7, range = 24 }}

[defender]
name = "Rebels"
{stratagems}
command_points = 3

{tokens}
[defender.units]
Snipers = {{ models = 5, leadership = 7, range = 36 }}
Militants = {{ models = 10, leadership = 6, range = 18 }}
"""


def write_starter(options: StarterOptions) -> str:
    return _STARTER.format(
        heading=heading("civil-war", options),
        measured=comment(
            _("At a real table, set false: no positions, and the attacker says “spot 3 with Alpha”.")
        ),
        rescued_only=comment(_("With true, civilians score only once rescued.")),
        table=comment(
            _("Lengths are in inches, with one decimal at most. A position is X Y, from one corner.")
        ),
        scenery=comment(
            _("Each piece of scenery is a rectangle, given by two opposite corners. All block sight.")
        ),
        kind=comment(_('Either "building", "ruin" or "cover", which only hides.')),
        satellite=comment(_("The satellite costs 3.")),
        stratagems=comment(_("Decoys cost 1 or 3, and the trap 2.")),
        tokens=comment(
            terminal_or_page(
                _("The defender places two tokens for each unit. “campaign deployment” proposes where."),
                _("The defender places two tokens for each unit."),
            )
        ),
    )

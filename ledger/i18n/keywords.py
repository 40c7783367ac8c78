"""The keywords that tables store, as people read them. English shows them as they are."""

from ledger.i18n import KEYWORD, in_context

# For the catalogue, which holds them in a context of their own: "open" alone could be anything.
KEYWORDS = (
    *("treaty", "alliance", "contract"),
    *("proposed", "active", "ended", "broken", "declined", "withdrawn"),
    *("open", "kept", "repaired", "forgiven", "waived", "untested", "void"),
    *("pay", "repay", "lease", "station", "spare", "defend", "cede", "return", "grant", "peace", "oath"),
    *("overall", "supplier", "employer", "referee", "attacker", "defender"),
    *("abandoned", "conquered", "repelled", "stalemate", "cancelled", "taken", "truce", "annihilation"),
    *("improvised", "militia", "basic", "medium", "elite", "land", "naval", "air", "all", "sea"),
    *("seed", "table"),
    *("capital", "resource", "holding", "units", "occupation"),
    *("morning", "afternoon", "urban", "impassable", "forge", "tower", "granary"),
    *("horses", "cattle", "grain", "medicine", "melee", "arrows", "withdrawal"),
    *("building", "ruin", "cover", "civilians", "decoy", "unit", "decoys", "trap", "satellite"),
    *("true", "false", "action", "house_rules", "board"),
    *("exposed", "removed", "rescued", "unrevealed", "wiped out"),
    *("destroyed", "hidden", "in play", "waiting", "token"),
    *("blind fire", "choice", "entry", "losses", "range", "shot", "sight", "spotted", "blind"),
    *("merge", "move", "split", "start", "archery", "mind", "morale"),
)


def keyword(value: str) -> str:
    """An unknown one is unchanged. Never give it a name: a nation may be called "open"."""
    return in_context(KEYWORD, value)

"""The campaigns that ship with the tool: one folder each, with `campaign.toml` and `orders.txt`."""

from pathlib import Path

DEFAULT = "salt-war"


def shipped() -> dict[str, Path]:
    return {
        setup.parent.name: setup.parent for setup in sorted(Path(__file__).parent.glob("*/campaign.toml"))
    }

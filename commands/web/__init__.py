"""The live site: what keeps it current, and the routes through which players give orders."""

import re

JOIN_PATH = "/join"
PRIVATE_LINK = re.compile(rf"{JOIN_PATH}/([\w-]{{40,50}})", re.ASCII)
PLAY_PATH = "/play"
SERVED_AT = "served at"  # the setting that holds the address of the last `serve --players`

"""The live site: what keeps it current, and the routes through which players give orders."""

JOIN_PATH = "/join"
PLAY_PATH = "/play"
SERVED_AT = "served at"  # the setting that holds the address of the last `serve --players`

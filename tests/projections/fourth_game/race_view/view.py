from projections.view import GameView, PlayersOption

VIEW = GameView(
    package=__package__,
    rules_package="race_rules",
    title="Race: a die for each stride",
    players_table="runners",
    player_page="runner",
    map_table="strides",
    turn_name="Lap {turn}",
    players_option=PlayersOption("runners", "With --rules: the runners.", "The runners"),
)

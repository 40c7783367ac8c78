from projections.view import GameView

VIEW = GameView(
    __package__, players_table="runners", player_page="runner", map_table="strides", turn_name="Lap {turn}"
)

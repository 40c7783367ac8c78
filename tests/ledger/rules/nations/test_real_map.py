import pytest

from ledger.inputs.maps.files import read_map
from tests.ledger.inputs.made_maps import hexjson
from tests.support import Play, map_file, maps_to_try

UK = "uk-constituencies-2023.hexjson"
MADE = {"vales.hexjson": hexjson(26, 25)}
CAPITALS = {
    "vales.hexjson": ("Vale 5 and Hill 20", "Vale 18 and Hill 6"),
    UK: ("Barnsley North", "Beckenham and Penge"),
}


def realm_around(board, capital):
    near = [cell for ring in board.distances(capital) for cell in ring]
    return f"capital = '{capital}'\nmetropole = {[capital, *near[:6]]}\ncells = {near[6:18]}", near[6:18]


@pytest.mark.parametrize("file", maps_to_try(MADE, UK))
def test_a_war_of_several_turns_on_a_large_map_verifies(file, tmp_path):
    path = map_file(file, MADE, tmp_path)
    board = read_map(path)
    find = board.lexicon().find
    (north, _), (south, marches) = (realm_around(board, find(name)) for name in CAPITALS[file])
    means = "treasury = 200\npopulation = 95000\nincome = 5"
    play = Play(
        f"name = 'Roses'\nrules = 'nations'\nmap.file = '{file}'\n"
        f"[nations.North]\n{north}\n{means}\nreserve = {{ elite = 60 }}\n"
        f"[nations.'Le Sud']\n{south}\n{means}\nreserve = {{ basic = 40 }}",
        path.parent,
    )
    play("North: declare war on le sud")
    for cell in marches[:4]:
        label = board.cells[cell].label
        play(
            f"North: attack {label} with 20 elite",
            f'Le Sud: defend "{label}" from all',
            f"referee: resolve {cell}",
            "referee: end turn",
        )
    play(
        f"Le Sud: propose treaty Truce with North: peace; Le Sud cedes {marches[0]} to North",
        "North: sign Truce",
        "referee: end turn",
    )
    north = play.row("nations", name="North")
    assert (north["cells"], north["upkeep"], north["happiness"], north["population"]) == (23, 3, 95, 115000)
    assert len(play.rows("territory")) == 650
    assert (play.audit().verified, play.audit().failed) == (len(play.lines), 0)

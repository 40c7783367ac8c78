from ledger.inputs.maps.files import read_map
from tests.support import MAPS, Play, needs_maps

UK = "uk-constituencies-2023.hexjson"


def realm_around(board, capital):
    near = [cell for ring in board.distances(capital) for cell in ring]
    return f"capital = '{capital}'\nmetropole = {[capital, *near[:6]]}\ncells = {near[6:18]}", near[6:18]


@needs_maps
def test_a_war_of_several_turns_on_a_real_map_verifies():
    board = read_map(MAPS / UK)
    find = board.lexicon().find
    (north, _), (south, marches) = (
        realm_around(board, find(name)) for name in ("Barnsley North", "Beckenham and Penge")
    )
    means = "treasury = 200\npopulation = 95000\nincome = 5"
    play = Play(
        f"name = 'Roses'\nrules = 'nations'\nmap.file = '{UK}'\n"
        f"[nations.North]\n{north}\n{means}\nreserve = {{ elite = 60 }}\n"
        f"[nations.'Le Sud']\n{south}\n{means}\nreserve = {{ basic = 40 }}",
        MAPS,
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

"""What a player's news must tell, and never fold away."""

import html
import re

from projections.news import news_between
from tests.ledger.rules.operations.field import Field, setup_text, troop

BOASTS = [f'declare "Boast {k}."' for k in range(8)]


def unfolded(player):
    news = player.get("/play").text.partition('id="results"')[2].partition('id="decisions"')[0]
    news = news.partition('id="asked"')[0] + news.partition('id="news"')[2]
    while (shorter := re.sub("<details(?:(?!<details).)*?</details>", "", news, flags=re.DOTALL)) != news:
        news = shorter
    return html.unescape(news)


def test_a_sighting_and_the_winner_of_a_battle_are_in_plain_view(cli, host, tmp_path):
    setup = tmp_path / "field.toml"
    setup.write_text(
        setup_text({"Reds": troop("B1", 300)}, {"Blues": troop("C2", 20)}, rows=["...", ".u.", "..."])
    )
    cli("new", cli.folder, "--setup", setup)
    site = host.start()
    blue = site.player("Blue")
    site.orders(
        "Blue: let Red go first",
        "Red: move Reds to C1 dice 4",
        "Blue: pass",
        "Red: pass",
        "Blue: pass",
        *(f"Red: {boast}" for boast in BOASTS),
    )
    news = unfolded(blue)
    assert "Reds (Red) at C1: 300 soldiers" in news and "Blues (Blue)" not in news and "Boast 0" not in news
    site.orders("Red: move Reds to C2 dice 4", "Red: choose attack", "Blue: choose wait")
    site.orders("referee: resolve C2", *(f"Red: {boast}" for boast in BOASTS))
    assert "The battle of C2 is over" in unfolded(blue)


def test_a_crowd_of_news_is_cut_but_for_the_players_own(site):
    souricette = site.player("Souricette")
    site.orders(*(f"Bahamut: pay Souricette {k}" for k in range(1, 6)))
    site.orders(*(f'Bahamut: declare "Boast {k}."' for k in range(30)))
    page = souricette.get("/play").words
    assert "Souricette 1 UM" in page and "Boast 15." in page and "Boast 14." not in page


def test_their_own_news_outlasts_a_turn_of_many_players(site, monkeypatch):
    monkeypatch.setattr("commands.web.news._MOST_ENTRIES", 4)
    souricette = site.player("Souricette")
    souricette.give("pay Bahamut 2")
    site.orders("Bahamut: pay Souricette 7", "Bahamut: pay Condottieri 3")
    site.orders(*(f"Bahamut: {boast}" for boast in BOASTS))
    for browser in (souricette, site.player("Souricette")):
        news = unfolded(browser)
        assert "pays Souricette 7 UM" in news and "Condottieri 3" not in news and "Boast 1." not in news


def test_a_secret_breach_is_dated_in_the_news(site):
    souricette = site.player("Souricette")
    site.orders("Bahamut: propose secret treaty Hush with Souricette: peace", "Souricette: sign Hush")
    site.orders("Bahamut: attack 8 with 1 basic", "Souricette: abandon 8", "referee: end turn")
    site.orders("Bahamut: disclose Hush", *(f"Bahamut: {boast}" for boast in BOASTS))
    assert "This was done in turn 1 (entry 4)" in unfolded(souricette)


def test_messages_tell_of_sightings_and_of_who_won_but_not_of_hidden_moves():
    field = Field({"Reds": troop("C1", 300)}, {"Blues": troop("B2", 20)})

    def told(since):
        return " ".join(news_between(field.ledger, since, len(field.lines)).told["Blue"])

    since = len(field.lines)
    field.move("Reds to C2", die=1)
    assert "C2" not in told(since)
    field.clash("Reds to B2")
    assert "Reds (Red) at B2" in told(since)
    field("referee: resolve B2")
    assert "The battle of B2 is over" in told(since)

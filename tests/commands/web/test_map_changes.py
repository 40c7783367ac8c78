"""The rings on a player's own page, from one visit to the next."""

import re

RINGED = re.compile(r'<g data-on="([^"]+)"><title>Changed since you last looked')


def test_what_changed_is_ringed_until_there_is_more_news(site):
    player = site.player("Condottieri")

    def ringed():
        return RINGED.findall(player.get("/play").text)

    assert not ringed()
    site.orders("Bahamut: attack 8 with 6 elite")
    attacked = ringed()
    assert len(attacked) == 1 and ringed() == attacked
    site.orders("Bahamut: pay Souricette 1")
    assert not ringed()

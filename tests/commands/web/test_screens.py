import re

from commands.web import player_view

CONTRACT = "Bahamut: propose contract Rent with Souricette for 3 turns: Souricette pays Bahamut {} per turn"


def send(player, form, **fields):
    return player.request("POST", "/play/send", data=form | fields)


def news_on(answer):
    return answer.words.partition('id="news"')[2].partition('id="decisions"')[0]


def test_a_preview_keeps_its_forms_identity(site):
    bahamut = site.player("Bahamut")
    form = bahamut.form()
    for _time in range(2):
        bahamut.give("pay Souricette 5", bahamut.form_on(bahamut.send("preview", "pay Souricette 5", form)))
    assert site.entries == 2


def test_a_preview_keeps_the_stale_check_until_he_says_he_has_read_it(site):
    site.orders(CONTRACT.format(1))
    souricette = site.player("Souricette")
    form = souricette.form()
    site.orders("Bahamut: withdraw Rent", CONTRACT.format(40))
    shown = souricette.send("preview", "sign Rent", form)
    assert "pays Bahamut 40" in shown.words
    assert souricette.give("sign Rent", souricette.form_on(shown)).status_code == 409
    renewed = re.search('name="renewed" value="([^"]+)"', shown.text)[1]
    assert (
        "as entry 5" in souricette.give("sign Rent", souricette.form_on(shown) | {"renewed": renewed}).words
    )


def test_a_button_from_before_a_swap_signs_nothing(site):
    site.orders(CONTRACT.format(1))
    souricette = site.player("Souricette")
    form = souricette.form()
    site.orders("Bahamut: withdraw Rent", CONTRACT.format(40))
    refused = send(souricette, form, tap="sign Rent")
    assert (refused.status_code, site.entries) == (409, 4)
    assert "pays Bahamut 40" in refused.words


def test_the_pages_forms_lead_to_addresses_that_hold_no_order_and_are_his_alone(site):
    bahamut = site.player("Bahamut")
    for action, order, status in (("preview", "plan retreat below 37%", 200), ("give", "pay Nobody 37", 400)):
        answer = send(bahamut, bahamut.form(), action=action, order=order)
        assert (answer.history[0].status_code, answer.status_code) == (303, status)
        assert re.fullmatch(rb"/play\?draft=[\w-]{12}", answer.url.raw_path)
        assert order in answer.words
        assert order not in site.player("Souricette").get(str(answer.url)).words


def test_a_post_to_play_itself_is_answered_at_once(site):
    bahamut = site.player("Bahamut")
    assert not bahamut.preview("pay Souricette 5").history
    assert not bahamut.give("pay Nobody 5").history


def test_prose_is_never_given_unseen(site):
    bahamut = site.player("Bahamut")
    shown = bahamut.give("I have sent Souricette five gold.")
    assert (shown.status_code, site.entries) == (400, 1)
    assert "as entry 2" in bahamut.give("I have sent Souricette five gold.", bahamut.form_on(shown)).words


def test_a_tick_does_not_pass_to_other_words(site):
    site.orders("Bahamut: propose treaty Pact with Souricette: peace", "Souricette: sign Pact")
    bahamut = site.player("Bahamut")
    form = bahamut.form_on(send(bahamut, bahamut.form(), action="preview", order="attack 8 with 1 basic"))
    send(bahamut, form, action="give", order="attack 8 with 14 basic", anyway="1")
    assert site.entries == 3


def test_a_phrase_is_recorded_only_with_an_order_that_is_taken_and_leads_to_dice(site):
    bahamut = site.player("Bahamut")
    form = bahamut.form() | {"luck": "abc"}
    for order, entries in (
        ("pay Souricette 5", 2),
        ("attack 8 with 999 basic", 2),
        ("attack 8 with 9 basic", 4),
        ("attack 8 with 9 basic", 4),
    ):
        bahamut.give(order, form)
        assert site.entries == entries, order


def test_the_news_stays_until_there_is_more(site):
    bahamut = site.player("Bahamut")
    site.orders('Souricette: declare "First"', "Souricette: plan retreat below 37%")
    for _look in range(2):
        news = news_on(bahamut.get("/play"))
        assert "First" in news and "Souricette gives a sealed order" in news and "37" not in news
    site.orders('Souricette: declare "Second"')
    news = news_on(bahamut.get("/play"))
    assert "Second" in news and "First" not in news


def test_others_orders_do_not_bury_the_news_that_concerns_him(site):
    bahamut = site.player("Bahamut")
    site.orders("Souricette: pay Bahamut 9", *(f'Condottieri: declare "Boast {k}."' for k in range(40)))
    folded, _end, shown = news_on(bahamut.get("/play")).partition("</details>")
    assert "pays Bahamut 9" in shown and "pays Bahamut 9" not in folded
    assert "Boast 39." in shown and "Boast 30." in folded and "The whole chronicle" in folded


def test_a_later_instalment_is_not_shown_as_awaited(site):
    site.orders(CONTRACT.format(5), "Souricette: sign Rent")
    receipt = site.player("Souricette").give("pay Bahamut 5 for Rent").words
    assert "Coming up for you" in receipt and "Awaited from you" not in receipt


def test_a_secret_signature_is_news_to_the_parties_alone(site):
    site.orders("Bahamut: propose secret treaty Nightjar with Souricette: peace")
    party, stranger = site.player("Bahamut"), site.player("Condottieri")
    site.orders("Souricette: sign Nightjar")
    assert "Nightjar" in news_on(party.get("/play"))
    assert "Nightjar" not in stranger.get("/play").words


def test_he_is_told_whose_turn_it_is(site):
    site.orders("Bahamut: attack 8 with 14 basic")
    assert "Waiting for Souricette." in site.player("Bahamut").get("/play").words
    assert "Meanwhile, you can give" in site.player("Condottieri").get("/play").words
    assert "Your move" in site.player("Souricette").get("/play").words


def test_a_late_order_is_marked_in_its_receipt(site):
    bahamut = site.player("Bahamut")
    assert "after the deadline" not in bahamut.give("pay Souricette 1").words
    site.orders("referee: deadline 2001-01-31 20:00 anyway")
    assert "after the deadline" in bahamut.give("pay Souricette 2").words


def test_offers_are_worked_out_once_for_a_head(site, monkeypatch):
    heads, offers = [], player_view.offers
    monkeypatch.setattr(player_view, "offers", lambda seat: heads.append(seat.state.entry) or offers(seat))
    bahamut = site.player("Bahamut")
    bahamut.preview("pay Souricette 1")
    site.orders("Souricette: pay Bahamut 1")
    assert bahamut.get("/play/head").text == site.cli.json("verify")["head"]
    assert heads == [1]
    bahamut.get("/play")
    assert heads == [1, 2]


def test_fields_that_make_no_sense_get_a_page(site):
    bahamut = site.player("Bahamut")
    page, form = bahamut.get("/play"), bahamut.form()
    for offer in re.findall(r"offer=(\w+)", page.text):
        assert bahamut.get(f"/play?offer={offer}&spot=8").status_code == 200
        for junk in ({"add": "f.clauses=x", "ok": "f.x"}, {"drop": "f", "f.cell": "?", "f.cell!": "1"}):
            assert send(bahamut, form, offer=offer, **junk).status_code == 200
    assert "no longer offered" in bahamut.get("/play?offer=x").words
    assert "has expired" in bahamut.get("/play?draft=x").words
    for junk in ({"action": "give"}, {"tap": ""}, {"ask": "\0"}, {"order": "\0", "action": "give"}):
        assert send(bahamut, form, **junk).status_code in (200, 400)
    assert site.entries == 1

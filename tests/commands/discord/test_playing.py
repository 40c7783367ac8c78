"""Whole turns from Discord, with no paste."""

import pytest

from commands.inbox.rounds import tick_after_posts


def fight(*people):
    """Each presses the first button of their card, until the battle is over."""
    while cards := [(each, card) for each in people for card in each.mail if is_of_a_battle(card)]:
        person, card = cards[0]
        assert "It is recorded." in person.press(card, card.labels[0]).text


def is_of_a_battle(card):
    return any(label.startswith(("Strike", "Lose")) for label in card.labels)


@pytest.mark.slow
def test_three_turns_with_a_battle_and_a_secret_treaty_and_two_restarts(world, war, nations):
    bahamut, souricette, condottieri = nations
    condottieri.order(
        "propose contract Lames with Bahamut for 2 turns: "
        "Condottieri leases Bahamut 4 medium; Bahamut pays Condottieri 5 per turn"
    )
    bahamut.press(bahamut.card("Sign"), "Sign")
    bahamut.press(bahamut.card("Pay 5"), "Pay 5")
    war_post = bahamut.post("Enough! I declare war on Souricette. I attack 8 with 6 elite and 8 medium.")

    world.kill()
    missed = condottieri.say("I pay 1 to Souricette.")
    secret = condottieri.tell("propose secret treaty Ombre with Souricette for 3 turns: peace")
    world.start()
    bahamut.press(war_post, "Confirm")
    condottieri.press(world.reply_to(missed), "Confirm")
    condottieri.press(world.reply_to(secret), "Confirm")
    souricette.press(souricette.card("Sign"), "Sign")
    souricette.press(souricette.card("Defend alone"), "Defend alone")
    fight(bahamut, souricette)
    world.rule("end turn")

    debt = bahamut.card("Pay 5")
    world.kill()
    world.start()
    bahamut.press(debt, "Pay 5")
    souricette.order("I pay 2 to Condottieri.")
    world.rule("end turn")
    souricette.order("I pay 2 to Condottieri.")
    world.rule("end turn")

    assert [verb for verb in world.verbs if verb not in ("strike", "lose")] == [
        *("propose", "sign", "pay", "declare war", "attack", "pay", "secret", "secret", "defend", "end turn"),
        *("pay", "pay", "end turn", "pay", "end turn"),
    ]
    assert [len(world.replies_to(each)) for each in (missed, secret)] == [1, 1]
    assert [each["outcome"] for each in war.json("show", "battles")] == ["conquered"]
    war("verify")
    said = world.said()
    maps = [n for n, each in enumerate(said) if each.message.attachments]
    assert len(maps) == 3
    assert world.act(said[maps[-1]].message.attachments[0].read()).startswith(b"\x89PNG")
    assert world.service.ledger.head()[1] in said[maps[-1] - 1].text
    assert "Ombre" not in "".join(each.text for each in said[: maps[1]])
    assert "Ombre" not in "".join(each.text for each in bahamut.mail)
    assert not (world.warnings or world.inbox.waiting())


def test_a_day_of_operations(world, cli):
    cli("new", cli.folder, "--example", "the-ford")
    horde, garde = world.begin(cli.folder, "Horde", "Garde")
    horde.press(horde.card("Play first"), "Play first")
    horde.fill(horde.card("Write an order"), "Write an order", "move Loups to C1")
    assert "C1" in horde.press(horde.card("Confirm"), "Confirm").text
    garde.secret("move Piques to B3")
    while world.service.public_game().state.turn == 1:
        person = next(each for each in (horde, garde) if any("Pass" in card.labels for card in each.mail))
        assert "It is recorded." in person.press(person.card("Pass"), "Pass").text

    assert "at C1" in horde.slash("status").text
    assert "C1" not in world.public + garde.slash("status").text + "".join(each.text for each in garde.mail)
    assert world.said()[-1].message.attachments
    assert "No agreement" in horde.slash("promises").text
    cli("verify")


def test_dice_get_a_phrase_that_nobody_knew_and_other_orders_none(world, nations):
    bahamut, souricette, _condottieri = nations
    bahamut.order("I declare war on Souricette.")
    bahamut.order("I attack 8 with 6 elite.")
    souricette.press(souricette.card("Defend alone"), "Defend alone")
    verbs = [each["order"]["verb"] for each in world.entries[1:]]
    assert verbs == ["declare war", "luck", "attack", "luck", "defend"]


def test_a_grave_answer_asks_first_and_an_old_card_says_that_it_is_stale(world, nations):
    bahamut, souricette, _condottieri = nations
    bahamut.order("I declare war on Souricette. I attack 8 with 6 elite.")
    earlier = souricette.slash("status")[1]
    (asked,) = souricette.press(souricette.card("Abandon"), "Abandon")
    assert "Bahamut takes the cell" in asked.text and world.verbs[-1] == "attack"
    souricette.press(asked, "Confirm")
    assert "no longer offered" in souricette.press(earlier, "Defend alone").text
    assert world.verbs[-1] == "abandon"
    assert not any(each.labels for each in souricette.mail)


def test_a_button_that_is_pressed_twice_pays_once(world, nations):
    bahamut, _souricette, condottieri = nations
    condottieri.order("propose contract Or with Bahamut for 2 turns: Bahamut pays Condottieri 5 per turn")
    bahamut.press(bahamut.card("Sign"), "Sign")
    card = bahamut.slash("status")[1]
    bahamut.press(card, "Pay 5")
    bahamut.press(card, "Pay 5")
    world.rule("end turn")
    bahamut.press(card, "Pay 5")
    assert world.verbs.count("pay") == 1


@pytest.mark.long_sample
@pytest.mark.parametrize("where", ["slash", "slash_in_private"])
def test_slash_commands_answer_the_player_alone(world, war, nations, where):
    bahamut, souricette, condottieri = nations
    condottieri.secret("propose secret treaty Ombre with Bahamut for 3 turns: peace")
    ask = getattr(bahamut, where)
    assert "Treasury 100 UM" in ask("status").text
    assert "Ombre" in ask("promises").text and "Ombre" not in getattr(souricette, where)("promises").text
    assert ask("map")[0].message.attachments[0].filename == "map.png"
    assert "no site yet" in ask("link").text
    war("invite", "Souricette", "--url", "https://example.org")
    assert "<https://example.org/join/" in ask("link").text
    assert not any(word in world.public for word in ("Ombre", "Treasury", "/join/"))


def test_an_ended_secret_agreement_is_in_the_status_and_no_longer_among_the_promises(world, war, nations):
    war("order", "Condottieri: propose secret treaty Ombre with Bahamut for 1 turn: peace")
    war("order", "Bahamut: sign Ombre")
    assert "Ombre" in nations[0].slash("promises").text
    world.rule("end turn")
    assert "Ombre" not in nations[0].slash("promises").text
    assert "Ombre" in nations[0].slash("status").text


def test_in_french(world, cli):
    cli("new", cli.folder, "--example", "mer-d-ambre")
    first, second, *_others = cli.json("status")["standings"]
    payer, payee = next(iter(first.values())), next(iter(second.values()))
    (person,) = world.begin(cli.folder, payer)
    reply = person.post(f"Je paie 2 à {payee}.")
    assert reply.labels == ["Confirmer", "Modifier", "Simple récit"]
    assert "enregistré" in person.press(reply, "Confirmer").text
    commands = {each["name"]: each for each in world.env.backend.commands[None].values()}
    assert commands["map"]["description_localizations"] == {"fr": "La carte"}


def test_the_clock_waits_for_a_post_that_was_missed_and_tells_its_author(world, nations):
    world.rule("clock every Sunday 20:00 UTC auto")
    tick_after_posts(world.service)
    deadline = world.service.public_game().state.due_at
    world.kill()
    post = nations[0].say("I pay 2 to Souricette.")
    world.clock.advance((deadline - world.clock.now()).total_seconds() + 3600)
    world.start()
    tick_after_posts(world.service)
    world.go_round()
    assert "The clock waits" in "".join(each.text for each in nations[0].mail)
    nations[0].press(world.reply_to(post), "Confirm")
    tick_after_posts(world.service)
    assert world.verbs[-3:] == ["pay", "end turn", "deadline"]

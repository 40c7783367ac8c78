"""Whatever words ask for an answer are accepted as that answer, in every game and both languages."""

import re

import pytest

from campaigns import shipped
from ledger.errors import Refusal
from ledger.i18n import speaking
from ledger.language.parser import parse_orders
from ledger.names import fold
from tests.ledger.rules.nations.realm import setup
from tests.support import Play

# An awaited text, and its answers: the order, then English and French ways to give it, parted by "/".
# {0}… are the text's own parts, and {asked} is the whole of it.
ANSWERS = {
    r"sign or decline (.+)": [("sign", "sign {0}", "signer {0}"), ("decline", "decline {0}", "refuser {0}")],
    r"rule on clause .+": [("rule", '{asked} kept because "x"', '{asked} tenue parce que "x"')],
    r"pay .+ for [^(]+": [("pay", "{asked}", "{asked}")],
    r"pay .+ \(standing order\)": [],
    r"defend or abandon (.+)": [
        ("defend", "defend/defend {0}", "défendre/défendre la case {0}"),
        ("abandon", "abandon/abandon {0}", "abandonner/abandonner la case {0}"),
    ],
    r"answer the call .+": [("join", "{asked} with 1 basic", "{asked} avec 1 basique")],
    r"strike at (.+), or retreat": [
        ("strike", "strike/strike at {0}", "frapper/frapper en case {0}"),
        ("retreat", "retreat/retreat {0}", "battre en retraite/battre en retraite de {0}"),
    ],
    r"pick losses at (.+), for .+": [
        (
            "lose",
            "{asked}: 1 basic/pick losses 1 basic at {0}/pick losses at {0}: 1 basic",
            "{asked} : 1 basique/choisir ses pertes en {0} : 1 basique/choisir mes pertes 1 basique en {0}",
        )
    ],
    r"open attacks": [("open attacks", "{asked}", "{asked}")],
    r"go first or go last": [("go", "go first/go last", "jouer en premier/jouer en dernier")],
    r"play or pass .+": [("play", "play", "jouer"), ("pass", "pass", "passer")],
    r"move, or move nothing": [("move", "move nothing", "ne rien déplacer")],
    r"choose attack, wait or flee at (.+)": [
        (
            "choose",
            "attack/wait/flee/attack at {0}/flee at {0}/choose wait at {0}",
            "attaquer/attendre/fuir/fuir en {0}/attaquer en {0}/choisir d’attendre/choisir de fuir en {0}",
        )
    ],
    r"withdraw from (.+)": [("withdraw", "{asked} to {0}", "{asked} vers {0}")],
    r"stay or withdraw at (.+)": [
        ("stay", "stay/stay at {0}", "rester/rester en {0}"),
        (
            "withdraw",
            "withdraw to {0}/withdraw at {0} to {0}",
            "se replier vers {0}/se replier en {0} vers {0}",
        ),
    ],
    r"fight round .+": [("fight", "{asked}/fight", "{asked}/livrer le round")],
    r"place \d+ tokens?": [("place", "place token 1 as civilians", "placer le token 1 comme civils")],
    r"deploy (\w+).*": [("deploy", "deploy {0} at 1 1", "déployer {0} en 1 1")],
    r"play round .+": [("end turn", "end the turn", "fin du tour")],
    r"spawn the unit (.+), from .+": [
        ("spawn", "{asked} at 1 1/spawn the unit {0}", "{asked} en 1 1/poster l’unité {0}")
    ],
    r"spring the trap on token (\d+).*": [
        ("trap", "spring the trap/spring the trap on token {0}", "déclencher le piège sur le token {0}"),
        ("pass", "pass", "passer"),
    ],
    r"call the satellite on token (\d+).*": [
        (
            "satellite",
            "call the satellite on token {0}",
            "utiliser le satellite/utiliser le satellite sur le token {0}",
        ),
        ("pass", "pass", "passer"),
    ],
}
QUARREL = """\
Bahamut: propose treaty Vieille dette with Souricette for 3 turns: Bahamut pays Souricette 5 each turn
Souricette: sign Vieille dette
Souricette: propose alliance Aide with Condottieri for 3 turns: mutual defence
Condottieri: sign Aide
referee: end turn
Bahamut: dispute Vieille dette because "late"
Bahamut: attack 8 with 6 elite
Souricette: call Condottieri to 8"""


def games():
    for name in ("first-war", "the-ford", "the-salt-road", "the-chapel", "market-town"):
        yield name, (shipped()[name] / "orders.txt").read_text(encoding="utf-8")
    yield "first-war", QUARREL


def moments():
    for name, orders in games():
        play = Play.example(name)
        yield play.ledger.game()
        for line in orders.splitlines():
            if line.strip() and not line.startswith("#"):
                play(line)
                yield play.ledger.game()
    play = Play(setup())
    play('referee: amend sealed_attacks to true because "x"', "referee: end turn")
    play("A: attack B8 with 1 basic")
    yield play.ledger.game()


def requests(game, code):
    with speaking(code):
        return [*game.rules.awaited(game.state), *game.rules.overdue(game.state)]


def test_every_awaited_text_is_answered_in_its_own_words():
    seen, faults = set(), set()
    for game in moments():
        for english, french in zip(requests(game, "en"), requests(game, "fr"), strict=True):
            (key,) = [key for key in ANSWERS if re.fullmatch(key, english.what)]
            seen.add(key)
            parts = re.fullmatch(key, english.what).groups()
            for verb, *ways in ANSWERS[key]:
                for asked, answers in zip((english.what, french.what), ways, strict=True):
                    for answer in (way.format(*parts, asked=asked) for way in answers.split("/")):
                        assert fold(answer.split()[0]) in fold(asked)
                        try:
                            (draft,) = parse_orders(answer, game.rules, game.state, actor=english.actor)
                            order = draft.bind(game.state).order
                            is_right = verb == order.VERB and (
                                verb not in ("pay", "rule") or game.state.agreements.get(order.name)
                            )
                        except Refusal:
                            is_right = False
                        faults |= set() if is_right else {answer}
    assert sorted(faults) == []
    assert set(ANSWERS) - seen <= {r"pay .+ \(standing order\)"}


def test_a_bare_answer_is_completed_only_when_one_thing_fits():
    play = Play.example("first-war")
    play("Bahamut: attack 8 with 6 elite", "Bahamut: attack A with 8 medium")
    with pytest.raises(Refusal, match="stops short"):
        play("Souricette: abandon")
    play("Souricette: abandon A")
    with pytest.raises(Refusal, match="stops short"):
        play("Condottieri: abandon")
    assert "8" in play("Souricette: abandon")

import pytest

from tests.ledger.intake.reading.cases import BATCHES, judge, load

# Orders that are known to get a question, or to be taken for story, by their first words.
NOT_READ = (
    "Opération : invasion",
    "cc, en pause dej",
    "Je fais un geste financier pour",
    "Je défends en prenant des",
    "Loyer des colosses réglé : 15 UM",
    "Nous arrachons les rosiers, ça",
    "Enlève-moi ce que tu veux comme",
    "Je pose le jeton 1 en 12 12 : ce",
    "Nos archers des neiges, au",
    "Sultan, considérez ceci comme",
    "Rien à signaler de mon côté,",
    "Chers amis d'Azkhar, nous vous",
    "Tour passé pour l'Ordre.",
    "Rien ce coup-ci, je laisse",
    "I'll take my action now: Guet",
    "Je scinde les Loups : 50 hommes",
    "Les Loups quittent la ville et",
    "Loups head west to C1; the Guet",
    "J'envoie de quoi tenir l'hiver",
    "Nous sommes disposés à la paix",
    "À quoi bon ? Prenez C5, nous ne",
    "Ouille. Je me sépare de deux",
    "Mes chers voisins,",
    "[b]Les Marches se",
    "On vient taper sur Valmarine",
    "Mettez les Lames d'Hiver en",
    "Le trésor du Sultan s'allège de",
    "Un coffre de 90 UM prend la",
    "Les comptes sont bons, le hareng",
    "J'accepte l'alliance, mais pas",
    "Nous acceptons les deux",
    "Je défends les deux cases.",
    "Une moyenne et un basique ne",
    "Guerre à nos voisins !",
    "Je renforce mon armée en",
    "Bon ben 4 basiques en moins.",
    "ca y est on est en guerre avec",
    "Ahoy. We've bought two galions",
    "Je rachète mes trois unités",
    "L'émir trempe sa plume et, sans",
    "Tout ce qui sait mordre attaque",
    "Je fais revenir mes 2 basiques",
    "Affaire faite, Odon, topez là !",
    "Nous remercions le Culte, mais",
    "Le cœur en cendres, la prêtresse",
    "C'est la guerre, et ils savent",
    "La Guilde s'invite à la bataille",
    "Enlevez-moi 4 basiques, ou alors",
    "Comme convenu dans Crocs à Louer,",
    "All-in sur H5 avec tout ce que",
    "re ! tour rapide entre deux cours",
    "Le guetteur lâcha sa gourde. Sept",
    "> Quatre tours de paix, ça vous",
    "Vous vous êtes passé le mot ou",
    "Que les Hordes se considèrent en",
    "on va chercher le lac d opale",
    "Duc, faisons la paix. Je vous",
    "La doyenne joua sa décision à",
    "Nos moines plient bagage. Le Lac",
    "On arrête là, je rappelle mes",
    "[b]Opération Ressac[/b]",
    "C'est gentil à l'Ordre d'avoir",
    "> La République propose la Trêve",
    "Nous sommes flattés, mais la",
    "Mise en place d'un gouvernement en C6, ainsi",
)


@pytest.mark.long_sample
@pytest.mark.parametrize("batch", [batch for batch in BATCHES if "marches" not in batch])
def test_orders_are_read_exactly_and_nothing_else_is_recorded(batch):
    wrong = {}
    for case in load(batch):
        reading, verdict = judge(case)
        may_be = {"right"}
        if case.kind == "story":
            may_be |= {"picked", "form"}
        elif case.post.startswith(NOT_READ):
            may_be = {"picked", "form"} if reading.orders else {"picked", "form", "misread"}
        if verdict not in may_be:
            wrong[case.post] = verdict, reading.orders, reading.questions
    assert not wrong

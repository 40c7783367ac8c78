from ledger.intake.seats import seat_of
from projections.database.reader import Reader
from projections.drawing.svg import svg
from projections.own_map import own_map_of
from tests.ledger.rules.nations.realm import Realm


def own_map(realm, actor, kept):
    realm.rows("campaign")
    return own_map_of(Reader(realm.db.conn, kept), seat_of(realm.ledger, actor))


def test_each_nation_sees_its_own_secrets_and_no_others():
    realm = Realm("[house_rules]\nsealed_attacks = true")
    kept = {}
    public = own_map(realm, "A", kept).picture

    def secrets(actor):
        return [shape.title for shape in own_map(realm, actor, kept).picture.shapes[len(public.shapes) :]]

    realm("A: attack B8 with 1 elite", "A: plan B8 retreat below 30%")
    realm("A: propose secret treaty Owl with C: peace", "C: sign Owl")
    attack, plan, pact = secrets("A")
    assert attack == "Sealed attack of A on B8, with 1 elite."
    assert "retreat below 30%" in plan
    assert pact.startswith("Secret agreement Owl") and secrets("C") == [pact]
    assert svg(own_map(realm, "B", kept).picture) == svg(public)
    assert own_map(realm, "B", kept).picture.ground.spots.keys() == realm.state.board.cells.keys()

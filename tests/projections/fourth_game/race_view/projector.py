from projections.database.projector import Projector
from projections.database.tables import Table


class RaceProjector(Projector):
    TABLES = (
        Table("runners", "Each runner's place.", {"name": str, "place": int}),
        Table("strides", "Each run.", {"entry": int, "runner": str, "place": int}),
    )

    def see(self, state, entry, event, summary):
        if event.TYPE == "runner.ran":
            self.rows.put("strides", entry.n, event.runner, state.places[event.runner])

    def flush(self, state):
        self.rows.replace_all("runners", state.places.items())

    @staticmethod
    def standings(state):
        return [{"name": name, "place": place} for name, place in state.places.items()]


PROJECTOR = RaceProjector

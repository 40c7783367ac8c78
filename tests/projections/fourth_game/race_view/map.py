from projections.drawing.cartographer import Cartographer
from projections.drawing.shapes import Disc, Group, Link, Picture


class RaceCartographer(Cartographer):
    CHANGES = ("strides",)

    def players(self):
        return self.reader.column("SELECT name FROM runners")

    def draw(self, entry):
        sql = "SELECT coalesce(max(place), 0) FROM strides WHERE runner = ? AND entry <= ?"
        picture = Picture(400, 100)
        for lane, name in enumerate(self.players(), start=1):
            place = self.reader.value(sql, name, entry)
            disc = Disc((20 + 10 * place, 30 * lane), 10, "ink")
            picture.shapes.append(Group([disc], f"{name} at {place}", Link("runner", name)))
        return picture


CARTOGRAPHER = RaceCartographer

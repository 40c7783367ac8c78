"""What reading a post costs: one of 30 lines against a dry run of its orders, and long ones by length."""

import tempfile
import time
from pathlib import Path

from benchmarks.timing import campaign, print_ratio, run, typical
from ledger.campaign import Ledger
from ledger.intake.reading import read_in

_SETUP = """
name = "Lecture"
rules = "nations"
language = "fr"
map = { grid = "14x10" }
units = { elite = { cost = 30 }, medium = { cost = 20 }, basic = { cost = 10 } }
"""
_NATION = """
[nations."{name}"]
capital = "{column}1"
metropole = [{metropole}]
cells = ["{column}8", "{column}9", "{column}10"]
treasury = 5000
income = 40
population = 200000
reserve = {{ elite = 20, medium = 20, basic = 40 }}
"""
_ACTOR = "Royaume d'Avalon"
_STANZA = """\
[i]La reine reposa la lettre. Trois fois elle avait réclamé le péage, trois fois on avait ri.[/i]
Nous lèverons ce tour-ci {many} élites ainsi qu'une moyenne.
Par prudence, {many} basiques iront garder A{row}.
Jamais le Royaume ne battra en retraite devant la Ligue.
- Versement de {many} UM aux Clans, pour leurs bons offices
Nos troupes marchent sur B{row} : {many} moyennes et deux élites.
« Qu'ils viennent donc », souffla le vieux capitaine.
Je recrute {many} basiques et j'envoie {row} UM à la Ligue.
Les bourgeois des cités nous jettent encore des harengs.
Au tour dernier, nous avions perdu bien des braves.
"""
_LONG = {
    "payments": "We pay the Ligue {n} UM.\n",
    "payments in one line": "pay Ligue 1 UM and ",
    "figures in one line": "{n} et ",
}


def _seconds(ledger: Ledger, line: str, count: int) -> float:
    post, start = "".join(line.format(n=n + 1) for n in range(count)), time.process_time()
    read_in(ledger, post, _ACTOR)
    return time.process_time() - start


def main() -> None:
    nations = zip((_ACTOR, "Ligue des Brumes", "Clans du Givre"), "ABC", strict=True)
    setup = _SETUP + "".join(
        _NATION.format(
            name=name, column=column, metropole=", ".join(f'"{column}{row}"' for row in range(1, 8))
        )
        for name, column in nations
    )
    post = "".join(
        _STANZA.format(many=many, row=row) for many, row in (("deux", 8), ("3", 9), ("quatre", 10))
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder, setup_file, post_file, orders = (
            Path(scratch, name) for name in ("c", "c.toml", "post", "orders")
        )
        setup_file.write_text(setup, encoding="utf-8")
        post_file.write_text(post, encoding="utf-8")
        run(campaign(folder, "new", "--setup", setup_file))
        ledger = Ledger.open(folder)
        reading = read_in(ledger, post, _ACTOR)
        for shape, line in _LONG.items():
            short, long = (_seconds(ledger, line, count) for count in (130, 520))
            print_ratio(f"reading 520 {shape} / 130 of them", long, short, 5)
        ledger.close()
        if len(reading.orders) != 18:
            raise SystemExit(f"The post is no longer read whole: {reading}")
        orders.write_text(reading.text, encoding="utf-8")
        commands = (["read", post_file], ["submit", orders, "--dry-run"])
        read, dry_run = typical(
            [campaign(folder, *command, "--as", _ACTOR) for command in commands], rounds=11
        )
    print_ratio("reading a post of 30 lines / a dry run of its 18 orders", read.seconds, dry_run.seconds, 2)


if __name__ == "__main__":
    main()

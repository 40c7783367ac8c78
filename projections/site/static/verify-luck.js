// Each player's dice against what fair dice would give.
"use strict";

const Luck = (() => {
  const high = (player, sides, value) => ({ player, sides, value, lowIsGood: false });
  const low = (player, sides, value) => ({ player, sides, value, lowIsGood: true });

  // For each game, a reader that is shown every event in turn, and says whose dice it tells of.
  const GAMES = {
    nations() {
      const generals = new Map();
      return (event) => {
        if (event.type === "initiative.rolled") {
          generals.set(event.battle, event.generals);
          return event.dice.map((die, side) => high(event.generals[side], 10, die));
        }
        if (event.type === "strike.made") {
          const struck = generals.get(event.battle)[event.side === "attacker" ? 1 : 0];
          return [high(event.general, 10, event.dice[0]), high(struck, 10, event.dice[1])];
        }
        return [];
      };
    },

    operations() {
      return (event) => {
        if (event.type === "stealth.rolled") return [low(event.side, 4, event.die)];
        const tests = event.test ? [[event.side, event.test]] : Object.entries(event.tests || {});
        return tests.flatMap(([side, test]) =>
          [test.first_die, test.die].filter(Boolean).map((die) => low(side, 100, die)));
      };
    },

    "civil-war"({ attacker, defender }) {
      return (event) => {
        if (event.type === "trap.sprung") {
          return [event.unit_wounds, event.civilian_wounds].map((die) => high(defender.name, 3, die));
        }
        if (event.type === "hits.rolled") {
          // Only civilians are rolled for, and it is the attacker who needs them alive.
          return [
            ...event.wound_dice.map((die) => low(attacker.name, 6, die)),
            ...event.save_dice.map((die) => high(attacker.name, 6, die)),
          ];
        }
        return [];
      };
    },
  };

  function claimsOf(entry, reader) {
    try {
      return entry.events.flatMap(reader);
    } catch {
      return []; // events of a shape that this page doesn't know: their dice go to nobody
    }
  }

  // One row for each player and kind of die, and how many dice no event gives to a player.
  function tally({ rules, setup }, entries) {
    const reader = Object.keys(GAMES).includes(rules) ? GAMES[rules](setup || {}) : () => [];
    const rows = new Map();
    let unclaimed = 0;
    for (const entry of entries) {
      const rolls = [...entry.rolls];
      for (const { player, value, lowIsGood, sides } of claimsOf(entry, reader)) {
        const at = rolls.findIndex((roll) => roll.value === value && roll.sides === sides);
        if (at < 0) continue;
        const [roll] = rolls.splice(at, 1);
        const key = JSON.stringify([player, roll.sides, lowIsGood]);
        if (!rows.has(key)) rows.set(key, { player: String(player), sides: roll.sides, lowIsGood, count: 0, sum: 0 });
        rows.get(key).count++;
        rows.get(key).sum += value;
      }
      unclaimed += rolls.length;
    }
    const byPlayer = (a, b) => a.player.localeCompare(b.player) || b.sides - a.sides;
    return { rows: [...rows.values()].map(judged).sort(byPlayer), unclaimed };
  }

  // `score` is in standard deviations, and positive for good luck.
  function judged(row) {
    const mean = row.sum / row.count, expected = (row.sides + 1) / 2;
    const deviation = Math.sqrt((row.sides ** 2 - 1) / 12 / row.count);
    const score = deviation ? ((mean - expected) / deviation) * (row.lowIsGood ? -1 : 1) : 0;
    return { ...row, mean, expected, score };
  }

  return { tally };
})();

// Each player's dice against what fair dice would give.
"use strict";

const Luck = (() => {
  const high = (player, sides, value) => ({ player, sides, value, lowIsGood: false });
  const low = (player, sides, value) => ({ player, sides, value, lowIsGood: true });
  const diceOf = (player, formula, dice) => dice.map((die) => high(player, Number(/d(\d+)/i.exec(formula)[1]), die));

  function claimsOf(entry, reader) {
    try {
      return entry.events.flatMap(reader);
    } catch {
      return []; // events of a shape that this page doesn't know: their dice go to nobody
    }
  }

  // One row for each player and kind of die, and how many dice no event gives to a player.
  function tally({ setup }, entries) {
    // The site's game says whose dice its events tell of. Those of another game's file go to nobody.
    const ofGame = luckReader({ high, low, diceOf }, setup || {});
    const reader = (event) => (event.type === "dice.rolled" ? diceOf(event.actor, event.formula, event.dice) : ofGame(event));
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

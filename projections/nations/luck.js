// Whose dice each event holds, for the verify page.
"use strict";

function luckReader({ high, diceOf }) {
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
    if (event.type === "action.done" && event.roll) return diceOf(event.nation, event.roll, event.dice);
    return [];
  };
}

// Whose dice each event holds, for the verify page.
"use strict";

function luckReader({ high, low }, { attacker, defender }) {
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
}

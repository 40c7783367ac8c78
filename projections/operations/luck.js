// Whose dice each event holds, for the verify page.
"use strict";

function luckReader({ low }) {
  return (event) => {
    if (event.type === "stealth.rolled") return [low(event.side, 4, event.die)];
    const tests = event.test ? [[event.side, event.test]] : Object.entries(event.tests || {});
    return tests.flatMap(([side, test]) =>
      [test.first_die, test.die].filter(Boolean).map((die) => low(side, 100, die)));
  };
}

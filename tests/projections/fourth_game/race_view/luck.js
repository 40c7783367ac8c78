function luckReader({ high }) {
  return (event) => (event.type === "runner.ran" ? [high(event.runner, 6, event.die)] : []);
}

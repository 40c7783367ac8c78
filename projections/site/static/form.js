// Adds to a form what needs a script: picking on the map, and counters that step and add up.

const all = (root, selector) => [...root.querySelectorAll(selector)];
const numbers = (text) => text?.split(" ").map(Number);
const MANY = 100; // spots to pick from: the map then opens on the player's own land

async function pickOnMap(control) {
  const map = control.querySelector(".map"), inputs = all(control, "input[data-for]");
  const typed = control.querySelector("[data-offered]"); // where there are too many to list
  const spots = (some) => [...new Set(some.map((input) => input.dataset.for))];
  const chosen = () => typed?.value.split(",").map((name) => name.trim()).filter(Boolean) ?? spots(all(control, ".option input:checked"));
  const offered = typed ? JSON.parse(typed.dataset.offered) : spots(inputs);
  control.querySelector("details.long")?.removeAttribute("open");
  await customElements.whenDefined("game-map");
  await map.ready;
  const show = () => {
    const checked = all(control, ".option input:checked");
    map.mark("chosen", chosen());
    control.querySelector(".picked")?.replaceChildren(...checked.map((input) => input.nextElementSibling.cloneNode(true)));
  };
  map.offered = new Set(offered);
  map.mark("pickable", offered);
  map.lookAt(map.offered.size > MANY && map.dataset.home ? [map.dataset.home] : offered);
  map.addEventListener("spot", ({ detail }) => {
    if (typed) {
      const names = new Set("many" in typed.dataset ? chosen() : []);
      if (!names.delete(detail.name)) names.add(detail.name);
      typed.value = [...names].join(", ");
      return show();
    }
    const there = inputs.filter((input) => input.dataset.for === detail.name);
    // Several options on one spot take turns.
    there[(there.findIndex((input) => input.checked) + 1) % there.length]?.click();
  });
  control.addEventListener("change", show);
  show();
}

function pointOnMap(control) {
  const plane = control.querySelector(".plane");
  const axes = all(control, ".axis");
  const [left, top, right, bottom] = numbers(control.dataset.bounds);
  const within = numbers(control.dataset.within);
  const show = () => {
    const path = axes.every((axis) => axis.value) ? `M${axes.map((axis) => 10 * axis.value)}h0` : "";
    for (const pin of all(control, ".pin")) pin.setAttribute("d", path);
  };
  const put = (point) => {
    axes.forEach((axis, k) => { axis.value = point[k] / 10; });
    show();
  };
  const byHand = () => {
    const own = control.querySelector(".option input[value='']");
    if (own) own.checked = true;
  };
  plane?.ownerSVGElement.addEventListener("click", (event) => {
    let { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(plane.getScreenCTM().inverse());
    [x, y] = [Math.round(Math.min(Math.max(x, left), right)), Math.round(Math.min(Math.max(y, top), bottom))];
    const share = within ? within[2] / Math.hypot(x - within[0], y - within[1]) : 1;
    // Beyond reach, it goes as far as it can that way.
    put(share < 1 ? [x, y].map((value, k) => within[k] + Math.trunc((value - within[k]) * share)) : [x, y]);
    byHand();
  });
  control.addEventListener("input", ({ target }) => {
    if (target.dataset.point) put(numbers(target.dataset.point));
    else if (axes.includes(target)) byHand();
    show();
  });
  show();
}

function addUp(control) {
  const { least, most } = control.dataset;
  const show = () => {
    const total = all(control, "[data-weight]").reduce((sum, input) => sum + input.value * input.dataset.weight, 0);
    const output = control.querySelector("output");
    output.value = total.toLocaleString(document.documentElement.lang);
    output.parentElement.classList.toggle("bad", total > Number(most) || (total < Number(least) && least > 1));
  };
  control.addEventListener("input", show);
  show();
}

function step({ currentTarget: button }) {
  const input = button.parentElement.querySelector("input");
  const wanted = Number(input.value) + Number(button.dataset.step);
  input.value = Math.min(Math.max(wanted, Number(input.min)), Number(input.max));
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

for (const element of all(document, ".scripted, [data-step]")) element.hidden = false;
for (const element of all(document, ".all.plain")) element.hidden = true;
for (const button of all(document, "[data-step]")) button.addEventListener("click", step);
all(document, ".pick:has(.map)").forEach(pickOnMap);
all(document, ".place").forEach(pointOnMap);
all(document, ".counters:has(output)").forEach(addUp);
document.querySelector(".fault")?.scrollIntoView({ block: "center" });

// Adds to a form what needs a script: picking on the map, and counters that step and add up.

const all = (root, selector) => [...root.querySelectorAll(selector)];
const numbers = (text) => text?.split(" ").map(Number);
const REACH = 22; // a tap this many pixels from a spot still picks it

function distance(event, shape) {
  const { left, right, top, bottom } = shape.getBoundingClientRect();
  const across = Math.max(left - event.clientX, 0, event.clientX - right);
  return Math.hypot(across, Math.max(top - event.clientY, 0, event.clientY - bottom));
}

export function tapped(event, spots) {
  const near = spots.filter((spot) => distance(event, spot) <= REACH);
  return spots.includes(event.target) ? event.target : near.sort((a, b) => distance(event, a) - distance(event, b))[0];
}

function centre(sheet, shapes) {
  const frames = shapes.map((shape) => shape.getBoundingClientRect());
  if (!frames.length) return;
  const view = sheet.getBoundingClientRect();
  const offset = (near, far) => {
    const [first, last] = [Math.min(...frames.map((f) => f[near])), Math.max(...frames.map((f) => f[far]))];
    const one = frames[frames.length >> 1]; // if they don't all fit, there may be none at their middle
    return ((last - first <= view[far] - view[near] ? first + last : one[near] + one[far]) - view[near] - view[far]) / 2;
  };
  sheet.scrollBy(offset("left", "right"), offset("top", "bottom"));
}

function pickOnMap(control) {
  const spots = all(control, ".pickable");
  const inputs = all(control, "input[data-for]");
  const show = () => {
    const checked = all(control, ".option input:checked");
    for (const spot of spots) {
      spot.classList.toggle("chosen", checked.some((input) => input.dataset.for === spot.dataset.spot));
    }
    control.querySelector(".picked")?.replaceChildren(...checked.map((input) => input.nextElementSibling.cloneNode(true)));
  };
  control.querySelector(".sheet svg").addEventListener("click", (event) => {
    const spot = tapped(event, spots);
    const there = inputs.filter((input) => input.dataset.for === spot?.dataset.spot);
    // Several options on one spot take turns.
    there[(there.findIndex((input) => input.checked) + 1) % there.length]?.click();
  });
  control.addEventListener("change", show);
  control.querySelector("details.long")?.removeAttribute("open");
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

export function lookAt(view) {
  const kinds = [".pickable, .zone", ".ringed", ".home", ".tappable"].map((kind) => all(view, kind));
  centre(view.querySelector(".sheet"), kinds.find((shapes) => shapes.length) ?? []);
}

// A map whose labels are too small to read opens enlarged, on what matters to them.
function openMap(view) {
  const width = view.querySelector(".sheet svg").clientWidth;
  if (width && width < 0.8 * view.dataset.legible) view.querySelector(".zoom input").checked = true;
  lookAt(view);
}

for (const element of all(document, ".scripted, [data-step]")) element.hidden = false;
for (const element of all(document, ".all.plain")) element.hidden = true;
for (const button of all(document, "[data-step]")) button.addEventListener("click", step);
all(document, ".pick:has(.pickable)").forEach(pickOnMap);
all(document, ".place").forEach(pointOnMap);
all(document, ".counters:has(output)").forEach(addUp);
all(document, ".chart-view").forEach(openMap);
document.querySelector(".fault")?.scrollIntoView({ block: "center" });
document.addEventListener("change", ({ target }) => target.closest(".zoom") && lookAt(target.closest(".chart-view")));

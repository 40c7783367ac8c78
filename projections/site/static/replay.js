// Steps the map through the campaign. Every moment is a page of its own: this only swaps them without a reload.
"use strict";

const form = document.querySelector("form.replay");
const slider = form.elements.at;
const stops = JSON.parse(form.dataset.stops || "null"); // a published site has only these moments
const absoluteStops = stops?.map(([entry, address]) => [entry, new URL(address, location).href]);
const canFetch = location.protocol !== "file:";
const KEYS = { ArrowLeft: "earlier", ArrowRight: "later" };
let queue = Promise.resolve();
let wanted = null;

slider.hidden = false;
form.querySelector("button")?.remove();

function addressOf(entry) {
  if (!absoluteStops) return `${form.action}?at=${entry}`;
  return absoluteStops.findLast(([stop]) => stop <= entry)[1];
}

async function show(address, { moveSlider }) {
  if (!address) return;
  // A published site's links are relative, so they hold only while the address stays in one folder.
  const folder = (url) => new URL(".", url).href;
  if (!canFetch || folder(address) !== folder(location)) return location.assign(address);
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) return location.assign(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement.dataset?.step;
  const { scrollLeft, scrollTop } = document.querySelector(".sheet");
  for (const id of ["when", "steps", "turns", "picture", "moment"]) {
    document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  document.querySelector(".sheet").scrollTo(scrollLeft, scrollTop);
  const { entry, newest } = page.getElementById("when").dataset;
  slider.max = newest;
  if (moveSlider) slider.value = entry;
  if (focused) form.querySelector(`[data-step=${focused}]`)?.focus();
  document.title = page.title;
  history.replaceState(null, "", address);
}

function step(name) {
  queue = queue.then(() => show(form.querySelector(`[data-step=${name}]`)?.href, { moveSlider: true }));
}

function slide() {
  // While one moment loads, only the last place that the slider reached is kept.
  const isQueued = wanted !== null;
  wanted = Number(slider.value);
  if (isQueued) return;
  queue = queue.then(() => {
    const entry = wanted;
    wanted = null;
    return show(addressOf(entry), { moveSlider: false });
  });
}

const swapsInPlace = canFetch && (!stops || new URL(".", absoluteStops[0][1]).href === new URL(".", location).href);
slider.addEventListener(swapsInPlace ? "input" : "change", slide);

form.addEventListener("click", (event) => {
  const name = event.target.dataset.step;
  if (!name || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  step(name);
});

document.addEventListener("keydown", (event) => {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  step(KEYS[event.key]);
});

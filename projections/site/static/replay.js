// Steps the map through the campaign. Every moment is a page of its own: this only swaps them without a reload.
"use strict";

const form = document.querySelector("form.replay");
const slider = form.elements.at;
// A published site has only some moments, and its atlas holds the pieces that their maps share.
const atlasScript = document.getElementById("atlas");
const atlasAddress = atlasScript?.src;
const root = atlasScript && new URL(atlasScript.dataset.root || ".", location);
const stops = window.atlas?.stops.map(([entry, file]) => [entry, new URL(file, root).href]);
const canFetch = location.protocol !== "file:";
const KEYS = { ArrowLeft: "earlier", ArrowRight: "later" };
let queue = Promise.resolve();
let wanted = null;

slider.hidden = false;
form.querySelector("button")?.remove();
assemble(document);

function assemble(page) {
  for (const holder of page.querySelectorAll("[data-piece]")) holder.innerHTML = window.atlas.pieces[holder.dataset.piece];
}

function addressOf(entry) {
  if (!stops) return `${form.action}?at=${entry}`;
  return stops.findLast(([stop]) => stop <= entry)[1];
}

async function show(address, { moveSlider }) {
  if (!address) return;
  // A published site's links are relative, so they hold only while the address stays in one folder.
  const folder = (url) => new URL(".", url).href;
  if (!canFetch || folder(address) !== folder(location)) return location.assign(address);
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) return location.assign(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // The site may have been published again since this page was loaded.
  const named = page.getElementById("atlas")?.getAttribute("src");
  if (named && new URL(named, address).href !== atlasAddress) return location.assign(address);
  const focused = document.activeElement.dataset?.step;
  assemble(page);
  for (const part of document.querySelectorAll("#when, #steps, #turns, #moment, .map [data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
  }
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

const swapsInPlace = canFetch && (!stops || new URL(".", stops[0][1]).href === new URL(".", location).href);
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

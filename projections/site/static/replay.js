// Plays the map through the campaign. Every moment is a page of its own: this only swaps them without a reload.
"use strict";

const form = document.querySelector("form.replay");
const slider = form.elements.at;
// A published site has only some moments.
const stops = window.moments?.map(([entry, file]) => [entry, new URL(file, document.getElementById("moments").src).href]);
let atlas = { address: null, parts: null };
const canFetch = location.protocol !== "file:";
const KEYS = { ArrowLeft: "earlier", ArrowRight: "later" };
let wanted = null;
const [map, moment, playButton, pace] = [".map", "#moment", "#play", "#pace"].map((it) => document.querySelector(it));
const MS_A_LETTER = 55;
let isPlaying = false, timer = null, alreadyRead = [];

slider.hidden = playButton.hidden = pace.hidden = false;
document.getElementById("show")?.remove();
placeSlider(document);
let queue = assemble(document, location);

// A large map's parts are published apart from its page, in the atlas of their turn.
async function assemble(page, pageAddress) {
  const { atlas: named, page: name } = page.getElementById("when").dataset;
  if (!named) return;
  const address = new URL(named, pageAddress).href;
  if (address !== atlas.address || !atlas.parts) atlas = { address, parts: await unpacked(address) };
  for (const [id, versions] of Object.entries(atlas.parts ?? {})) {
    const [markup] = versions.find(([, pages]) => pages.includes(name)) ?? [];
    if (markup) page.getElementById(id).innerHTML = markup;
  }
}

function placeSlider(page, isMoved = true) {
  const { entry, newest } = page.getElementById("when").dataset;
  slider.max = Math.max(newest, stops?.at(-1)[0] ?? 1);
  if (isMoved) slider.value = entry;
}

function addressOf(entry) {
  if (!stops) return `${form.action}?at=${entry}`;
  return stops.findLast(([stop]) => stop <= entry)[1];
}

// Where a page must be loaded anew, its address carries the map's position and the playing.
function leave(address) {
  const view = [map.scale, map.sheet.scrollLeft, map.sheet.scrollTop], kept = [];
  if (!map.classList.contains("whole")) kept.push(`view=${view}`);
  if (isPlaying) kept.push(`play=${pace.value}`);
  location.assign(kept.length ? `${address}#${kept.join("&")}` : address);
}

async function arrive() {
  const kept = new URLSearchParams(location.hash.slice(1));
  if (!kept.has("view") && !kept.has("play")) return;
  history.replaceState(null, "", location.href.split("#")[0]);
  await customElements.whenDefined(map.localName);
  await Promise.all([map.ready, queue]);
  const [scale, left, top] = (kept.get("view") ?? "0").split(",").map(Number);
  map.zoomTo(scale || 0);
  map.sheet.scrollTo(left, top);
  pace.value = kept.get("play") || 1;
  setPlaying(kept.has("play"));
  goOn();
}

// Time for all the prose that is new, and for a glance at the ledger's telling.
function readingTime() {
  const prose = [...moment.querySelectorAll("blockquote")].map((words) => words.textContent);
  const letters = prose.filter((words) => !alreadyRead.includes(words)).join("").length;
  alreadyRead = prose;
  const told = Math.min(moment.querySelector(".headlines, .events").textContent.length, 120);
  return (pace.value || 1) * (1200 + MS_A_LETTER * (letters + told));
}

function setPlaying(wish) {
  clearTimeout(timer);
  if (wish !== isPlaying) [playButton.textContent, playButton.dataset.other] = [playButton.dataset.other, playButton.textContent];
  isPlaying = wish;
}

function goOn() {
  setPlaying(isPlaying && Boolean(linkTo("later")));
  if (isPlaying) timer = setTimeout(() => step("later"), readingTime());
}

const linkTo = (name) => form.querySelector(`[data-step=${name}]`)?.href;

async function show(address, { moveSlider }) {
  if (!address) return;
  // A published site's links are relative, so they hold only while the address stays in one folder.
  const folder = (url) => new URL(".", url).href;
  if (!canFetch || folder(address) !== folder(location)) return leave(address);
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) return leave(address);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement.dataset?.step;
  await assemble(page, address);
  for (const part of document.querySelectorAll("#when, #steps, #turns, #moment, .map [data-live]")) {
    const fresh = page.getElementById(part.id);
    if (fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
  }
  placeSlider(page, moveSlider);
  if (focused) form.querySelector(`[data-step=${focused}]`)?.focus();
  moment.scrollTop = 0;
  document.title = page.title;
  history.replaceState(null, "", address);
}

function step(name) {
  clearTimeout(timer);
  queue = queue.then(() => show(linkTo(name), { moveSlider: true })).then(goOn);
}

function slide() {
  setPlaying(false);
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

playButton.addEventListener("click", () => {
  alreadyRead = [];
  setPlaying(!isPlaying);
  if (isPlaying && !linkTo("later")) step("first");
  else goOn();
});
pace.addEventListener("change", goOn);
document.addEventListener("visibilitychange", () => document.hidden && setPlaying(false));
arrive();

// Keeps a player's page up to date, answers taps on their map, and sends a luck phrase with each order.

import "./form.js";

const REST_MS = 2000; // at the least, from one request for news to the next
const HIDDEN_REST_MS = 30000;
const page = document.getElementById("play");
const { address, since } = page.dataset; // only the home page has `since`
const all = (root, selector) => [...root.querySelectorAll(selector)];
let spot = document.getElementById("here")?.dataset.name;
page.classList.add("has-script");

// The site records the phrase only with an order that leads to dice.
document.addEventListener("formdata", ({ target, formData }) => {
  if (!target.matches("[action$='/play/send']")) return;
  const words = crypto.getRandomValues(new Uint32Array(3));
  formData.set("luck", Array.from(words, (word) => word.toString(36)).join("-"));
}, true);

function replace(old, html) {
  const range = document.createRange();
  range.selectNode(old); // so that a piece of the map is read as SVG
  const fresh = range.createContextualFragment(html).firstElementChild;
  for (const fold of all(old, "details[id]")) {
    fresh.querySelector(`#${CSS.escape(fold.id)}`)?.toggleAttribute("open", fold.open);
  }
  const isSameSpot = old.dataset.name === fresh.dataset.name;
  if (isSameSpot && old.querySelector(".offer") && old.textContent !== fresh.textContent) {
    // A thumb that is already on its way must not land on a button that has just changed.
    old.inert = true;
    setTimeout(() => { old.inert = false; }, 1200);
  }
  Object.assign(old.dataset, fresh.dataset);
  old.replaceChildren(...fresh.childNodes);
  if (!isSameSpot) old.scrollTop = 0;
}

// Gets the regions of a page that differ from those that are here. One at a time, so that none comes late.
let fetching = Promise.resolve();
function bring(from, query = {}) {
  const get = async () => {
    const url = new URL(from, location);
    const have = all(document, "[data-live]").map((region) => region.dataset.live).join(".");
    for (const [name, value] of Object.entries({ ...query, have, spot: spot ?? "" })) url.searchParams.set(name, value);
    for (const fold of all(page, "[data-asks][open]")) url.searchParams.append("open", fold.id);
    const answer = await fetch(url);
    if (!answer.headers.get("content-type")?.includes("json")) throw new TypeError(answer.statusText);
    const news = await answer.json();
    for (const [id, html] of Object.entries(news.regions)) {
      const old = document.getElementById(id);
      if (old) replace(old, html);
    }
    document.dispatchEvent(new Event("updated"));
    return news;
  };
  return (fetching = fetching.then(get, get));
}

async function show(name) {
  spot = name;
  page.querySelector(".map").mark?.("chosen", [name]);
  const here = document.getElementById("here");
  here.ariaBusy = true;
  try {
    await bring(`${address}/parts`);
  } catch {
    location.assign(`${address}?spot=${encodeURIComponent(name)}#own-map`); // which says what is wrong
  }
  here.ariaBusy = false;
  // The page moves only if the answer or the map is out of sight.
  const board = document.getElementById("own-map");
  const isHidden = here.getBoundingClientRect().top > 0.75 * innerHeight || board.getBoundingClientRect().top < -0.2 * innerHeight;
  if (name && isHidden) board.scrollIntoView();
  pointOut();
}

// The spot may have been chosen by its name, far from what the map shows.
async function pointOut() {
  const map = page.querySelector(".map"), { name } = document.getElementById("here").dataset;
  await customElements.whenDefined("game-map");
  await map.ready;
  map.mark("chosen", [name]);
  if (name) document.getElementById("spot").value = name;
  if (!map.spots.has(name)) return;
  const { x, y } = map.pointOf(name), view = map.sheet.getBoundingClientRect();
  if (Math.min(x - view.left, view.right - x, y - view.top, view.bottom - y) < 12) map.lookAt([name]);
}

if (since) {
  page.addEventListener("spot", ({ detail }) => show(detail.name));
  if (spot) pointOut();
  page.addEventListener("click", (event) => {
    const name = event.target.closest("[data-shows]")?.dataset.shows;
    if (name !== undefined) event.preventDefault(), show(name);
    else if (event.target.closest("#here .urgent, #bar a") && spot) show(""); // its answer may lie over the card
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && spot && show(""));
  document.getElementById("chooser").addEventListener("submit", (event) => {
    event.preventDefault();
    show(event.target.elements.spot.value);
  });
}
page.addEventListener("toggle", ({ target }) => target.matches("[data-asks][open]") && bring(`${address}/parts`), true);

async function update() {
  const news = await bring(location, { since, ...(document.hidden && { unseen: 1 }) });
  document.title = document.getElementById("situation").dataset.title;
  // Words that are begun stay on the form of the page that was read, so that the stale check holds.
  for (const input of all(page, "[name=form]")) {
    if (!input.form.querySelector("#order")?.value) input.value = news.form;
  }
  return news.head;
}

async function listen() {
  // The site answers once there is news. A hidden page doesn't wait, since a browser has few connections.
  const answer = await fetch(`${address}/head${document.hidden ? "" : `?after=${page.dataset.head}`}`);
  // Revoked, or signed out. It never asks again, since the next page says why only once.
  if (answer.status === 403) return new Promise(() => location.replace(address));
  const head = await answer.text();
  if (!answer.ok || head === page.dataset.head) return;
  if (!since) document.getElementById("moved-on")?.removeAttribute("hidden");
  page.dataset.head = since ? await update() : (await bring(`${address}/parts`)).head;
}

function tellTimeLeft() {
  for (const badge of all(page, ".time-left")) {
    const due = new Date(badge.dataset.due), { lang } = document.documentElement;
    const minutes = Math.ceil((due - Date.now()) / 60000);
    badge.previousElementSibling.textContent = due.toLocaleString(lang, { // in the player's own zone
      day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23",
    });
    const parts = { day: Math.floor(minutes / 1440), hour: Math.floor(minutes / 60) % 24, minute: minutes % 60 };
    const time = Object.entries(parts).slice(...(parts.day ? [0, 2] : [1])).filter(([, count]) => count).map(
      ([unit, count]) => count.toLocaleString(lang, { style: "unit", unit, unitDisplay: "narrow" }),
    );
    badge.textContent = minutes > 0 ? badge.dataset.left.replace("…", time.join(" ")) : badge.dataset.passed;
    badge.classList.toggle("soon", minutes < 180);
  }
}

tellTimeLeft();
setInterval(tellTimeLeft, 20000);
document.addEventListener("updated", tellTimeLeft);

let wake;
document.addEventListener("visibilitychange", () => document.hidden || wake());
(async () => {
  for (;;) {
    const rest = new Promise((done) => setTimeout(wake = done, document.hidden ? HIDDEN_REST_MS : REST_MS));
    await listen().catch((error) => error instanceof TypeError || reportError(error)); // out of reach: try again
    await rest;
  }
})();

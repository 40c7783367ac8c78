// A published site has no server to search it, so this searches an index that was written with it.
"use strict";

const AT_ONCE = 200;
const SPELLED_OUT = { œ: "oe", æ: "ae", "’": "'", "ʼ": "'", "‐": "-", "–": "-", "−": "-", ς: "σ" };
const found = document.getElementById("found"), more = document.getElementById("more");
const form = document.querySelector("form.search");
const indexAddress = new URL(form.dataset.index, location);
let index, matches;

// As `_searchable` in pages/chronicle.py. Going through upper case spells out "ß".
function folded(text) {
  const shown = text.replace(/\b([0-9a-f]{12})[0-9a-f]{52}\b/g, "$1…").normalize("NFKD");
  const plain = shown.replace(/[\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufeff]/g, "").toLowerCase().toUpperCase().toLowerCase();
  return plain.replace(/[œæ’ʼ‐–−ς]/g, (sign) => SPELLED_OUT[sign]);
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

async function loadIndex() {
  const entries = await unpacked(indexAddress) ?? [];
  return entries.map((entry) => ({ ...entry, words: folded([entry.order, ...entry.events].join(" ")) }));
}

function passage(entry) {
  return element(
    "article",
    { className: entry.voided ? "passage voided" : "passage" },
    element("header", {}, element("a", { href: new URL(entry.link, indexAddress) }, entry.when)),
    element("ul", { className: "events" }, ...entry.events.map((told) => element("li", {}, told))),
    element("footer", {}, element("code", {}, entry.order)),
  );
}

function showMore() {
  found.append(...matches.slice(found.children.length, found.children.length + AT_ONCE).map(passage));
  more.hidden = found.children.length === matches.length;
}

async function search(event) {
  event.preventDefault();
  const entries = await (index ??= loadIndex());
  const words = folded(form.elements.q.value).split(/\s+/).filter(Boolean);
  const actor = form.elements.actor?.value;
  const isMatch = (entry) => (!actor || entry.actor === actor) && words.every((word) => entry.words.includes(word));
  matches = words.length ? entries.filter(isMatch) : [];
  found.replaceChildren();
  showMore();
  document.getElementById("unsearched").hidden = !words.length || entries[entries.length - 1].n === 1;
  document.getElementById("page").hidden = words.length > 0;
  document.getElementById("nothing").hidden = !words.length || matches.length > 0;
}

form.hidden = false;
more.addEventListener("click", showMore);
form.addEventListener("input", search);
form.addEventListener("submit", search);

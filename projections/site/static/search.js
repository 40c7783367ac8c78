// A published site has no server to search it, so this searches an index that was written with it.
"use strict";

const MOST_MATCHES = 200;
const form = document.querySelector("form.search");
const indexAddress = new URL(form.dataset.index, location);
let index;

function folded(text) {
  const plain = text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  return plain.replaceAll("’", "'").replaceAll("œ", "oe").replaceAll("æ", "ae");
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function loadIndex() {
  return new Promise((resolve) => {
    const onload = () =>
      resolve(window.chronicle.map((entry) => ({ ...entry, words: folded([entry.order, ...entry.events].join(" ")) })));
    document.head.append(element("script", { src: indexAddress, onload }));
  });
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

async function search(event) {
  event.preventDefault();
  const entries = await (index ??= loadIndex());
  const words = folded(form.elements.q.value).split(/\s+/).filter(Boolean);
  const actor = form.elements.actor?.value;
  const isMatch = (entry) => (!actor || entry.actor === actor) && words.every((word) => entry.words.includes(word));
  const matches = words.length ? entries.filter(isMatch).slice(0, MOST_MATCHES) : [];
  document.getElementById("found").replaceChildren(...matches.map(passage));
  document.getElementById("page").hidden = words.length > 0;
  document.getElementById("nothing").hidden = !words.length || matches.length > 0;
}

form.hidden = false;
form.addEventListener("input", search);
form.addEventListener("submit", search);

// Keeps a player's page up to date, begins orders from their map, and sends a luck phrase with each.

import "./form.js";

const POLL_MS = 4000;
const page = document.getElementById("play");
page.classList.add("has-script");

// The site records the phrase only with an order that leads to dice.
document.addEventListener("formdata", ({ target, formData }) => {
  if (!target.matches("[action$='/play/send']")) return;
  const words = crypto.getRandomValues(new Uint32Array(3));
  formData.set("luck", Array.from(words, (word) => word.toString(36)).join("-"));
}, true);

page.addEventListener("spot", ({ detail }) => {
  if (!page.querySelector("#here")) return;
  const there = [...page.querySelectorAll(".offer[data-spots]")].filter(
    (offer) => JSON.parse(offer.dataset.spots).includes(detail.name),
  );
  const here = document.getElementById("here");
  here.className = "offers";
  here.replaceChildren(...there.map((offer) => {
    const copy = offer.cloneNode(true);
    delete copy.dataset.spots;
    copy.search += `&spot=${encodeURIComponent(detail.name)}`;
    copy.querySelector(".effect")?.remove();
    return copy;
  }));
  here.scrollIntoView({ block: "nearest" });
});

function replace(old, fresh) {
  for (const fold of old.querySelectorAll("details[id]")) {
    fresh.querySelector(`#${CSS.escape(fold.id)}`)?.toggleAttribute("open", fold.open);
  }
  if (old.textContent !== fresh.textContent && old.querySelector(".offer")) {
    // A thumb that is already on its way must not land on a button that has just changed.
    old.inert = true;
    old.classList.add("changed");
    setTimeout(() => { old.inert = false; old.classList.remove("changed"); }, 1200);
  }
  old.replaceChildren(...fresh.childNodes);
}

async function update() {
  const address = new URL(location);
  address.searchParams.set("since", page.dataset.since);
  if (document.hidden) address.searchParams.set("unseen", 1);
  const answer = await fetch(address);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (!fresh.getElementById("situation")) return;
  page.dataset.head = fresh.getElementById("play").dataset.head;
  document.title = fresh.title;
  // Words that are begun stay on the form of the page that was read, so that the stale check holds.
  const [typing, next] = [document, fresh].map((root) => root.getElementById("order-form"));
  if (typing && !typing.elements.order.value) {
    if (next) typing.elements.form.value = next.elements.form.value;
    else typing.remove();
  }
  for (const region of page.querySelectorAll("[data-live]")) replace(region, fresh.getElementById(region.id));
  document.querySelector(".colophon").replaceWith(fresh.querySelector(".colophon"));
  document.dispatchEvent(new Event("updated"));
}

let polling = false, newest = page.dataset.head;
async function poll() {
  if (polling) return;
  polling = true;
  try {
    // A host answers once there is news. A hidden page doesn't wait, since a browser has few connections.
    const answer = await fetch(`${page.dataset.address}/head${document.hidden ? "" : `?after=${newest}`}`);
    if (answer.status === 403) return location.replace(page.dataset.address); // revoked, or signed out
    const head = await answer.text();
    if (!/^[0-9a-f]{64}$/.test(head) || head === page.dataset.head) return;
    if (page.dataset.since) await update();
    else document.getElementById("moved-on").hidden = false;
    newest = page.dataset.since ? page.dataset.head : head;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error; // out of reach: the next poll tries again
  } finally {
    polling = false;
  }
}

let ticks = 0;
setInterval(() => (!document.hidden || ++ticks % 8 === 0) && poll(), POLL_MS);
document.addEventListener("visibilitychange", () => document.hidden || poll());

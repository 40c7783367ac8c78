// A published site has no server to search it, so this narrows the page that is open.
"use strict";

const form = document.querySelector("form.search");
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

function narrow(event) {
  event.preventDefault();
  const words = folded(form.elements.q.value).split(/\s+/);
  let heading;
  for (const element of document.querySelectorAll("main h2, .passage")) {
    if (element.matches("h2")) {
      heading = element;
      heading.hidden = true;
    } else {
      const text = folded(element.textContent);
      element.hidden = !words.every((word) => text.includes(word));
      heading.hidden &&= element.hidden;
    }
  }
  document.getElementById("nothing").hidden = Boolean(document.querySelector(".passage:not([hidden])"));
}

form.hidden = false;
form.addEventListener("input", narrow);
form.addEventListener("submit", narrow);

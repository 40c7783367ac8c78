// Comforts only: every page of the desk works without them.
"use strict";

const TYPING_PAUSE = 600;

function readAsItIsPasted(form) {
  const reading = form.querySelector("#reading");
  const readButton = form.querySelector("#read");
  let timer, request, isGuessed = false;

  async function read() {
    request = new AbortController();
    const fields = new FormData(form);
    if (isGuessed) fields.delete("author");
    try {
      const answer = await fetch(form.getAttribute("action"), { method: "POST", body: fields, signal: request.signal });
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      const refusal = page.querySelector("#refusal");
      reading.replaceChildren(...(refusal ? [refusal] : []), ...page.querySelector("#reading").childNodes);
      document.querySelector("#map-ringed").replaceChildren(...page.querySelector("#map-ringed").childNodes);
      const author = page.querySelector("[name=author]:checked")?.value;
      isGuessed = fields.get("author") !== author;
      for (const radio of form.querySelectorAll("[name=author]")) radio.checked = radio.value === author;
      history.replaceState(null, "", answer.url); // so that a reload keeps the post
    } catch (error) {
      if (error.name === "AbortError") return;
      readButton.hidden = false; // it leads to a page that says what is wrong
    }
    reading.removeAttribute("aria-busy");
    reading.inert = false;
  }

  readButton.hidden = true;
  form.addEventListener("input", (event) => {
    if (reading.contains(event.target)) return;
    if (event.target.name === "author") isGuessed = false;
    clearTimeout(timer);
    request?.abort();
    reading.setAttribute("aria-busy", "true");
    reading.inert = true;
    const isTyped = event.inputType && event.inputType !== "insertFromPaste";
    timer = setTimeout(read, isTyped ? TYPING_PAUSE : 0);
  });
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  if (source.src) {
    const picture = fetch(source.src).then((answer) => answer.blob());
    await navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]);
  } else {
    await navigator.clipboard.writeText(source.value ?? source.textContent);
  }
  button.textContent = `✓ ${button.dataset.done}`;
}

// A language model is not asked again at each pause in the typing.
document.querySelectorAll("#paste:not([data-on-demand])").forEach(readAsItIsPasted);
for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", () => copy(button));
}
for (const form of document.querySelectorAll("[data-at-once]")) {
  form.querySelector("button").hidden = true;
  form.addEventListener("change", () => form.submit());
}
for (const input of document.querySelectorAll("[data-too-large]")) {
  // A browser sends the whole of a file before it shows the desk's refusal.
  input.addEventListener("change", () => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(bytes > input.dataset.most ? input.dataset.tooLarge : "");
    input.reportValidity();
  });
}
document.querySelector(".masthead [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
for (const zone of document.querySelectorAll("[name=zone]")) {
  zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}

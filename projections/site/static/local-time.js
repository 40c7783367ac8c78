// Tells a deadline in the reader's own zone, where that differs from the campaign's.
// A published page may be read long after it was written, so the deadline may have passed since.

function tell() {
  for (const badge of document.querySelectorAll("[data-until]")) {
    if (new Date(badge.dataset.until) <= new Date()) badge.textContent = badge.dataset.then;
  }
  for (const line of document.querySelectorAll(".local-time")) {
    const { moment } = line.dataset;
    const date = new Date(moment);
    const offset = moment.match(/([+-])(\d\d):(\d\d)$/);
    const minutes = offset ? Number(`${offset[1]}1`) * (60 * offset[2] + Number(offset[3])) : 0;
    line.querySelector("time").textContent = date.toLocaleString(document.documentElement.lang, {
      weekday: "long", day: "numeric", month: "long", hour: "2-digit", minute: "2-digit", hourCycle: "h23",
    });
    const hasZone = offset || moment.endsWith("Z");
    line.hidden = !hasZone || minutes === -date.getTimezoneOffset();
  }
}

tell();
document.addEventListener("updated", tell);

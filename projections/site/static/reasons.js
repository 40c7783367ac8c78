// Opens the reasons that a link points into, in browsers that don't do so themselves.
"use strict";

function openReasons() {
  const reasons = document.getElementById(location.hash.slice(1))?.closest("details");
  if (!reasons) return;
  reasons.open = true;
  reasons.scrollIntoView({ block: "nearest" });
}

addEventListener("hashchange", openReasons);
openReasons();

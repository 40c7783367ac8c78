// The page: loads an export, runs the audit, and shows what it found. Its wording comes with the page.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const page = JSON.parse($("verify-data").textContent);
  const language = document.documentElement.lang;
  const FEWEST_DICE = 5;
  const WIDEST_SCORE = 3.5;
  let audit = null;
  let newestRun = 0;

  const say = (key, values = {}) => page.messages[key].replace(/{(\w+)}/g, (_, name) => values[name]);
  const number = (value, digits = 0) =>
    value.toLocaleString(language, { minimumFractionDigits: digits, maximumFractionDigits: digits });

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  function announce(notice, tone, headline, ...details) {
    notice.hidden = false;
    notice.className = `notice ${tone}`;
    notice.textContent = "";
    notice.append(element("strong", "", headline), ...details.filter(Boolean).map((text) => element("p", "", text)));
  }

  function showVerdict(state, ...words) {
    announce($("verdict"), { passed: "good", failed: "bad", unread: "warn" }[state] || "", ...words);
    $("verdict").dataset.state = state;
  }

  // Not fetch, which older browsers lack.
  function download(address) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.open("GET", address);
      request.responseType = "arraybuffer";
      request.setRequestHeader("Cache-Control", "no-cache");
      request.onload = () => (request.status === 200 || request.status === 0 ? resolve(request.response) : reject());
      request.onerror = reject;
      request.send();
    });
  }

  function readFile(file) {
    return new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result);
      reader.onerror = reject;
      reader.readAsArrayBuffer(file);
    });
  }

  async function check(loading, fileName) {
    const run = ++newestRun;
    audit = null;
    $("findings").hidden = $("luck").hidden = $("hash-result").hidden = true;
    showVerdict("working", say("working", { percent: 0 }));
    const bytes = await loading.then((buffer) => new Uint8Array(buffer), () => null);
    const found = bytes && await Audit.run(bytes, (fraction) => {
      if (run === newestRun) showVerdict("working", say("working", { percent: Math.round(100 * fraction) }));
      return new Promise((resolve) => setTimeout(resolve));
    });
    if (run !== newestRun) return;
    if (!found) return showVerdict("unread", say("unread"), say("pick"));
    audit = found;
    report(fileName);
    if ($("hash").value.trim()) checkHash();
  }

  // The last line of a chain vouches for all the others, but only a hash from elsewhere vouches for it.
  function againstThisSite(fileName) {
    const { hashes } = audit;
    if (hashes[page.entries - 1] === page.head) return {};
    if (fileName && hashes[0] !== page.first) return { note: say("otherCampaign") };
    if (hashes.length >= page.entries) return { failure: say("notThisSite", { n: page.entries }) };
    const lengths = { count: hashes.length, n: page.entries };
    return fileName ? { note: say("olderFile", lengths) } : { failure: say("cutShort", lengths) };
  }

  function report(fileName) {
    const { fault, counts, hashes } = audit;
    const source = fileName && say("fromFile", { file: fileName });
    if (fault) {
      return showVerdict("failed", say("failed", { n: fault.n }), say(fault.problem, fault.values), source);
    }
    const { failure, note } = againstThisSite(fileName);
    if (failure) return showVerdict("failed", say("differs"), failure, source);
    const waiting = counts.pendingDice + counts.closed > 0 && say("waiting");
    showVerdict("passed", say("passed", { n: hashes.length }), source, note, waiting);
    for (const cell of document.querySelectorAll("[data-count]")) cell.textContent = number(counts[cell.dataset.count]);
    $("head").textContent = hashes[hashes.length - 1];
    $("findings").hidden = false;
    showLuck(Luck.tally(audit.opening, audit.entries));
  }

  function showLuck({ rows, unclaimed }) {
    $("luck-rows").textContent = "";
    $("luck-rows").append(...rows.map(luckRow));
    $("luck-table").hidden = !rows.length;
    $("no-dice").hidden = rows.length + unclaimed > 0;
    $("unclaimed").textContent = unclaimed ? say("unclaimed", { count: number(unclaimed) }) : "";
    $("luck").hidden = false;
  }

  function luckRow({ player, sides, lowIsGood, count, mean, expected, score }) {
    const size = Math.abs(score), [some, much] = score > 0 ? ["lucky", "veryLucky"] : ["unlucky", "veryUnlucky"];
    const verdict = count < FEWEST_DICE ? "tooFew" : size < 1 ? "ordinary" : size < 2 ? some : much;
    const mark = element("i", "");
    mark.style.left = `${50 + (50 * Math.sign(score) * Math.min(size, WIDEST_SCORE)) / WIDEST_SCORE}%`;
    const die = element("span", "soft small", say(lowIsGood ? "lowDie" : "highDie", { sides }));
    return element(
      "tr", "",
      Object.assign(element("th", "", player, die), { scope: "row" }),
      element("td", "number", number(count)),
      element("td", "number", number(mean, 2)),
      element("td", "number", number(expected, 2)),
      element("td", "", element("span", "small", say(verdict)), element("span", "gauge", mark)),
    );
  }

  function checkHash() {
    const pasted = $("hash").value.toLowerCase();
    // A forum may break a long word with spaces, some of them invisible.
    const [hash] = pasted.match(/\b[0-9a-f]{64}\b/) || pasted.replace(/[\s\u00ad\u200b]/g, "").match(/^[0-9a-f]{64}$/) || [];
    const answer = (...words) => announce($("hash-result"), ...words);
    if (!hash) return answer("warn", say("notAHash"));
    if (!audit) return answer("warn", say("noExportYet"));
    const n = audit.hashes.indexOf(hash) + 1;
    if (n) answer("good", say("hashFound", { n }), say("hashVouches"));
    else if (audit.fault) answer("bad", say("hashBeyond", { n: audit.fault.n }));
    else answer("bad", say("hashMissing"), say("hashMissingWhy"));
  }

  $("hash-form").addEventListener("submit", (event) => {
    event.preventDefault();
    checkHash();
  });
  $("file").addEventListener("change", ({ target: { files: [file] } }) => file && check(readFile(file), file.name));
  $("tools").hidden = false;
  if (location.protocol === "file:") showVerdict("unread", say("onDisk"), say("pick"));
  else check(download(page.export));
})();

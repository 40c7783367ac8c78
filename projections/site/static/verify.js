// The page: loads an export, runs the audit, and shows what it found. Its wording comes with the page.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const page = JSON.parse($("verify-data").textContent);
  const language = document.documentElement.lang;
  const FEWEST_DICE = 5;
  const WIDEST_SCORE = 3.5;
  const witness = Compare.witness(new URL(page.export, location.href).pathname);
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
    announce($("verdict"), { passed: "good", failed: "bad" }[state] || (state === "working" ? "" : "warn"), ...words);
    // A chain that is sound in itself has passed, but it is green only if it was compared.
    $("verdict").dataset.state = state === "uncompared" ? "passed" : state;
  }

  // The hash of each of the site's entries. It is a script, since a page on a disk can read nothing else.
  function siteHashes() {
    return new Promise((resolve) => {
      const script = Object.assign(document.createElement("script"), { src: `${page.hashes}?${Date.now()}` });
      script.onload = script.onerror = () => {
        const hashes = (window.SITE_HASHES || "").match(/.{64}/g) || [];
        resolve(hashes[page.entries - 1] === page.head ? hashes : null);
      };
      document.head.append(script);
    });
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
    const found = bytes && await Audit.run(bytes, page.revisions, (fraction) => {
      if (run === newestRun) showVerdict("working", say("working", { percent: Math.round(100 * fraction) }));
      return new Promise((resolve) => setTimeout(resolve));
    });
    const isTheSites = found && found.hashes.length === page.entries && found.hashes[page.entries - 1] === page.head;
    const site = found && !found.fault && (isTheSites ? found.hashes : await siteHashes());
    if (run !== newestRun) return;
    if (!found) return showVerdict("unread", say("unread"), say("pick"));
    audit = found;
    report(site, fileName);
    if (fileName) $("verdict").scrollIntoView({ block: "nearest" });
    if ($("hash").value.trim()) checkHash();
  }

  // The last line of a chain vouches for all the others, but only a hash from elsewhere vouches for it.
  function againstThisSite(site, fileName) {
    const { hashes } = audit, n = hashes.length;
    if (!site) return ["partial", say("uncompared", { n }), say("siteUnread")];
    const same = Compare.common(hashes, site);
    if (fileName && !same) return ["uncompared", say("uncompared", { n }), say("otherCampaign")];
    if (same < Math.min(n, site.length)) return ["failed", say("differs"), say("notThisSite", { n: same + 1 })];
    if (same < n) return ["partial", say("partly", { n: same }), say("longerFile", { count: n })];
    const lengths = { count: n, n: site.length };
    if (!fileName && n < page.entries) return ["failed", say("differs"), say("cutShort", lengths)];
    return ["passed", say("passed", { n }), fileName && n < site.length && say("olderFile", lengths)];
  }

  function showWitness({ n, hash, at }) {
    const date = new Date(at).toLocaleString(language, { dateStyle: "long", timeStyle: "short" });
    showVerdict("failed", say("rewritten"), say("wasSeen", { n, date }), element("code", "hash", hash), say("keepIt"));
    const forget = element("button", "", say("forget"));
    forget.addEventListener("click", () => {
      witness.forget();
      location.reload();
    });
    $("verdict").append(element("p", "", forget));
  }

  function report(site, fileName) {
    const { fault, counts, hashes } = audit;
    const source = fileName && say("fromFile", { file: fileName });
    if (fault) {
      return showVerdict("failed", say("failed", { n: fault.n }), say(fault.problem, fault.values), source);
    }
    const [state, ...words] = againstThisSite(site, fileName);
    if (state === "failed") return showVerdict(state, ...words, source);
    const seen = state === "passed" && witness.contradicts(site);
    if (seen) return showWitness(seen);
    showVerdict(state, ...words, source, counts.pendingDice + counts.closed > 0 && say("waiting"));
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
    const values = Compare.valuesIn($("hash").value);
    const answer = (...words) => announce($("hash-result"), ...words);
    if (!values.length) return answer("warn", say("notAHash"));
    if (!audit) return answer("warn", say("noExportYet"));
    const found = values.map((value) => Compare.recognise(value, audit));
    const lines = values.map((value, i) => `${value.slice(0, 8)}… ${found[i] ? say(found[i].what, found[i]) : say("isUnknown")}`);
    const newest = Math.max(0, ...found.map((mark) => (mark && mark.what === "hashFound" ? mark.n : 0)));
    const each = values.length > 1 ? lines : [];
    if (found.includes(undefined)) {
      if (audit.fault) answer("bad", say("hashBeyond", { n: audit.fault.n }), ...each);
      else answer("bad", say(each.length ? "someMissing" : "hashMissing"), ...each, say("hashMissingWhy"));
    } else if (newest) {
      answer("good", each.length ? say("allFound") : say("hashFound", { n: newest }), ...each, say("hashVouches", { n: newest }));
    } else {
      answer("", each.length ? say("allFound") : say(found[0].what, found[0]), ...each, say("noEntryHash"));
    }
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

// The page: loads an export, runs the audit, and shows what it found. Its wording comes with the page.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const page = JSON.parse($("verify-data").textContent);
  const language = document.documentElement.lang;
  const FEWEST_DICE = 5;
  const WIDEST_SCORE = 3.5;
  const witness = Compare.witness(new URL(page.export.replace(/\.zip$/, ""), location.href).pathname);
  const isOnDisk = location.protocol === "file:";
  let shown = null; // what the verdict on the page is about; null while a check runs
  let newestCheck = 0, newestLookUp = 0;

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
    $("verdict").dataset.state = state;
  }

  // The hash of each of the site's entries, now. It is a script, since a page on a disk can read nothing else.
  function siteHashes() {
    return new Promise((resolve) => {
      const script = Object.assign(document.createElement("script"), { src: `${page.hashes}?${Date.now()}` });
      script.onload = script.onerror = () => {
        const hashes = (window.SITE_HASHES || "").match(/.{64}/g) || [];
        window.SITE_HASHES = null;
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
      request.onerror = request.onabort = reject;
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

  // A long campaign's published export is the one file of a zip, whose header gives its place and length.
  function unzipped(buffer) {
    const header = new DataView(buffer);
    if (buffer.byteLength < 30 || header.getUint32(0) !== 0x504b0304) return buffer;
    const start = 30 + header.getUint16(26, true) + header.getUint16(28, true);
    const packed = new Blob([buffer.slice(start, start + header.getUint32(18, true))]);
    return new Response(packed.stream().pipeThrough(new DecompressionStream("deflate-raw"))).arrayBuffer();
  }

  // Audits some bytes, and holds them against the site. `fileName` is that of a visitor's own file.
  async function examine(loading, fileName, progress = () => {}) {
    const pause = (fraction) => new Promise((resolve) => setTimeout(resolve, 0, progress(fraction)));
    const audit = await loading.then(unzipped).then((buffer) => Audit.run(new Uint8Array(buffer), page.revisions, pause)).catch(() => null);
    if (!audit) return { state: "unread", words: [say("unread"), say("pick")] };
    const { fault, hashes } = audit;
    if (fault) return { state: "failed", words: [say("failed", { n: fault.n }), say(fault.problem, fault.values)], fileName };
    const isThePages = !fileName && hashes.length === page.entries && hashes[page.entries - 1] === page.head;
    const site = isThePages ? hashes : await siteHashes();
    const [state, ...words] = againstThisSite(hashes, site, fileName);
    const seen = state !== "failed" && site && witness.contradicts(site);
    return { state: seen ? "failed" : state, words, fileName, audit, seen };
  }

  // The last line of a chain vouches for all the others, but only a hash from elsewhere vouches for it.
  function againstThisSite(hashes, site, fileName) {
    if (!site) return ["uncompared", say("uncompared"), say("siteUnread")];
    const same = Compare.common(hashes, site), lengths = { count: hashes.length, n: site.length };
    if (!same) return ["failed", say("differs"), say("otherCampaign")];
    if (same < Math.min(hashes.length, site.length)) return ["failed", say("differs"), say("notThisSite", { n: same + 1 })];
    if (same < hashes.length) return ["longer", say("partly", { n: same }), say("longerFile", lengths)];
    if (fileName && same < site.length) return ["shorter", say("onlyTheStart"), say("olderFile", lengths)];
    if (same < page.entries) return ["failed", say("differs"), say("cutShort", lengths)];
    return ["passed", say("passed", { n: same })];
  }

  async function check(loading, fileName) {
    const run = ++newestCheck;
    const progress = (fraction) => run === newestCheck && showVerdict("working", say("working", { percent: Math.round(100 * fraction) }));
    shown = null;
    forgetLookUp();
    $("findings").hidden = $("luck").hidden = true;
    progress(0);
    const result = await examine(loading, fileName, progress);
    if (run !== newestCheck) return;
    report(result);
    if (fileName) $("verdict").scrollIntoView({ block: "nearest" });
    if ($("hash").value.trim()) lookUp();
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

  function report(result) {
    const { state, words, fileName, audit, seen } = (shown = result);
    const source = fileName && say("fromFile", { file: fileName });
    $("findings").hidden = $("luck").hidden = true;
    if (seen) return showWitness(seen);
    if (!audit || state === "failed") return showVerdict(state, ...words, source);
    const { counts, hashes } = audit;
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

  const answer = (...words) => announce($("hash-result"), ...words);
  const isTheSites = ({ state }) => state === "passed" || state === "shorter";

  function forgetLookUp() {
    $("hash-result").hidden = true;
    return ++newestLookUp;
  }

  // The page may have been open for days, so the site is asked what it holds now.
  async function lookUp() {
    const run = forgetLookUp(), values = Compare.valuesIn($("hash").value), earlier = shown;
    if (!values.length) return answer("warn", say("notAHash"));
    if (!earlier || earlier.state === "unread") return answer("warn", say("noExportYet"));
    if (earlier.state === "failed") return answer("bad", say("hashRejected"));
    const isKnown = isTheSites(earlier) && values.every((value) => Compare.recognise(value, earlier.audit));
    if (isKnown) showFound(values, earlier.audit);
    else answer("", say("lookingUp"));
    const site = await siteHashes();
    const isWhole = (result) => site && isTheSites(result) && Compare.common(result.audit.hashes, site) === site.length;
    const now = isWhole(earlier) || isOnDisk ? earlier : await examine(download(page.export));
    if (run !== newestLookUp) return;
    if (!earlier.fileName && now.state !== "unread") report(now);
    if (now.state === "failed") return answer("bad", say("hashRejected"));
    if (isTheSites(now)) showFound(values, now.audit, isWhole(now));
    else if (!isKnown || now.audit) answer("warn", say("hashUnsure"), say(isOnDisk ? "pick" : "siteUnread"));
  }

  // Only the whole of a ledger that can't have gone on elsewhere shows that a value is not in it.
  function showFound(values, audit, isWhole) {
    const found = values.map((value) => Compare.recognise(value, audit));
    const lines = values.map((value, i) => `${value.slice(0, 8)}… ${found[i] ? say(found[i].what, found[i]) : say("isUnknown")}`);
    const newest = Math.max(0, ...found.map((mark) => (mark && mark.what === "hashFound" ? mark.n : 0)));
    const each = values.length > 1 ? lines : [], n = audit.hashes.length;
    if (found.includes(undefined) && (!isWhole || page.mayBeBehind)) {
      answer("warn", say("perhapsNewer", { n }), say("unlessOlder", { n }));
    } else if (found.includes(undefined)) {
      answer("bad", say(each.length ? "someMissing" : "hashMissing"), ...each, say("hashMissingWhy"));
    } else if (newest) {
      answer("good", each.length ? say("allFound") : say("hashFound", { n: newest }), ...each, say("hashVouches", { n: newest }));
    } else {
      answer("", each.length ? say("allFound") : say(found[0].what, found[0]), ...each, say("noEntryHash"));
    }
  }

  function checkFile([file]) {
    if (file) check(readFile(file), file.name);
    $("file").value = ""; // or the browser would say nothing when the same name is picked again
  }

  $("hash").addEventListener("input", forgetLookUp);
  $("hash-form").addEventListener("submit", (event) => {
    event.preventDefault();
    lookUp();
  });
  $("file").addEventListener("change", ({ target }) => checkFile(target.files));
  for (const name of ["dragover", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (name === "drop") checkFile(event.dataTransfer.files);
    });
  }
  $("tools").hidden = false;
  if (isOnDisk) showVerdict("unread", say("onDisk"), say("pick"));
  else check(download(page.export));
})();

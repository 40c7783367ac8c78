// Holding a checked chain against hashes from elsewhere: the site's, a forum post's, and this browser's memory.
"use strict";

const Compare = (() => {
  // How many entries two chains have in common, from the first.
  function common(hashes, others) {
    let count = 0;
    while (count < hashes.length && hashes[count] === others[count]) count++;
    return count;
  }

  // Every 64-digit value of a post. A forum may break a long word with spaces, some of them invisible.
  function valuesIn(pasted) {
    const whole = /\b[0-9a-f]{64}\b/g;
    const text = pasted.toLowerCase().replace(/[\u00ad\u200b]/g, "");
    const broken = text.replace(whole, "|").match(/\b[0-9a-f]{8,}(?:\s+[0-9a-f]+\b)+/g) || [];
    const mended = broken.map((run) => run.split(/\s+/).reduce((value, part) => (value.length < 64 ? value + part : value)));
    return [...new Set([...(text.match(whole) || []), ...mended.filter((value) => value.length === 64)])];
  }

  // What a value is in a chain, as the name of a message and its figures; or nothing.
  function recognise(value, { hashes, landmarks }) {
    const n = hashes.indexOf(value) + 1;
    return n ? { what: "hashFound", n } : landmarks.get(value);
  }

  // The newest entry that this browser has checked at one address. Storage may be forbidden, or full.
  function witness(address) {
    const key = `verify ${address}`;
    const attempt = (step) => {
      try {
        return step();
      } catch {
        return null;
      }
    };
    return {
      // What was seen and is no longer in this chain. It stays remembered, as the evidence.
      contradicts(hashes) {
        const seen = attempt(() => JSON.parse(localStorage.getItem(key)));
        if (seen && hashes[seen.n - 1] !== seen.hash) return seen;
        const newest = { n: hashes.length, hash: hashes[hashes.length - 1], at: Date.now() };
        if (!seen || seen.n < newest.n) attempt(() => localStorage.setItem(key, JSON.stringify(newest)));
        return null;
      },
      forget: () => attempt(() => localStorage.removeItem(key)),
    };
  }

  return { common, valuesIn, recognise, witness };
})();

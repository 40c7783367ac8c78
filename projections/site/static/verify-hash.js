// SHA-256 and its HMAC. Browsers withhold crypto.subtle from plain-http pages, and it is slower on short texts.
"use strict";

const Hash = (() => {
  const primes = [];
  for (let n = 2; primes.length < 64; n++) {
    if (primes.every((prime) => n % prime)) primes.push(n);
  }
  const fractionBits = (root) => Math.floor((root % 1) * 2 ** 32);
  const START = Int32Array.from(primes.slice(0, 8), (prime) => fractionBits(Math.sqrt(prime)));
  const ROUNDS = Int32Array.from(primes, (prime) => fractionBits(Math.cbrt(prime)));
  const BLOCK = 64;
  const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
  const words = new Int32Array(64);
  const encoder = new TextEncoder();

  const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

  function absorb(state, bytes, at) {
    for (let i = 0; i < 16; i++, at += 4) {
      words[i] = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
    }
    for (let i = 16; i < 64; i++) {
      const far = words[i - 15], near = words[i - 2];
      words[i] = words[i - 16] + (rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3))
        + words[i - 7] + (rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10));
    }
    let a = state[0], b = state[1], c = state[2], d = state[3];
    let e = state[4], f = state[5], g = state[6], h = state[7];
    for (let i = 0; i < 64; i++) {
      const choice = (h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g))
        + ROUNDS[i] + words[i]) | 0;
      const majority = ((rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) ^ (a & c) ^ (b & c))) | 0;
      h = g; g = f; f = e; e = (d + choice) | 0;
      d = c; c = b; b = a; a = (choice + majority) | 0;
    }
    state[0] += a; state[1] += b; state[2] += c; state[3] += d;
    state[4] += e; state[5] += f; state[6] += g; state[7] += h;
  }

  function writeWord(bytes, at, word) {
    for (let i = 0; i < 4; i++) bytes[at + i] = word >>> (24 - 8 * i);
  }

  function sha256(bytes) {
    const state = START.slice();
    const left = bytes.length % BLOCK, whole = bytes.length - left;
    for (let at = 0; at < whole; at += BLOCK) absorb(state, bytes, at);
    const tail = new Uint8Array(left < BLOCK - 8 ? BLOCK : 2 * BLOCK);
    tail.set(bytes.subarray(whole));
    tail[left] = 0x80;
    writeWord(tail, tail.length - 8, Math.floor(bytes.length / 2 ** 29));
    writeWord(tail, tail.length - 4, bytes.length << 3);
    for (let at = 0; at < tail.length; at += BLOCK) absorb(state, tail, at);
    const digest = new Uint8Array(32);
    state.forEach((word, i) => writeWord(digest, 4 * i, word));
    return digest;
  }

  function join(first, second) {
    const both = new Uint8Array(first.length + second.length);
    both.set(first);
    both.set(second, first.length);
    return both;
  }

  // For a key of at most one block, as a seed is.
  function hmac(key, message) {
    const padded = (mask) => new Uint8Array(BLOCK).map((_, i) => (key[i] || 0) ^ mask);
    return sha256(join(padded(0x5c), sha256(join(padded(0x36), message))));
  }

  return {
    hmac,
    join,
    digest: (bytes) => sha256(bytes).reduce((text, byte) => text + HEX[byte], ""),
    utf8: (text) => encoder.encode(text),
    fromHex: (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16)),
    isDigest: (text) => typeof text === "string" && /^[0-9a-f]{64}$/.test(text),
  };
})();

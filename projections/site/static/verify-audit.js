// The part of the audit that needs no rule: the chain, seeds, luck, counters, dice, seals, voids and corrections.
"use strict";

const Audit = (() => {
  const FORMAT = 1, CORRECTED_FORMAT = 2;
  const MOST_REPLACEMENTS = 100;
  const NO_HASH = "0".repeat(64);
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

  // `problem` names a message of the page, and `values` fill it in.
  class Fault extends Error {
    constructor(problem, values = {}) {
      super(problem);
      this.problem = problem;
      this.values = values;
    }
  }

  function need(condition, problem, values) {
    if (!condition) throw new Fault(problem, values);
  }

  // The lines as they were hashed, even if Windows has saved the file again.
  function linesOf(bytes) {
    const utf16 = { 0xfffe: "utf-16le", 0xfeff: "utf-16be" }[(bytes[0] << 8) | bytes[1]];
    if (utf16) bytes = Hash.utf8(new TextDecoder(utf16).decode(bytes));
    const lines = [];
    let start = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
    while (start < bytes.length) {
      const lineFeed = bytes.indexOf(0x0a, start), next = lineFeed < 0 ? bytes.length : lineFeed;
      let end = next;
      while (end > start && bytes[end - 1] === 0x0d) end--;
      if (end > start) lines.push(bytes.subarray(start, end));
      start = next + 1;
    }
    return lines;
  }

  const isUtf16 = (bytes) => [0xfffe, 0xfeff].includes((bytes[0] << 8) | bytes[1]);

  // JSON.parse keeps the last of two equal keys, and other readers the first.
  function checkKeys(json) {
    const open = [];
    for (const token of json.match(/"[^"\\]*(?:\\.[^"\\]*)*"\s*:?|[{}]/g) || []) {
      if (token === "{") open.push(new Set());
      else if (token === "}") open.pop();
      else if (token.endsWith(":")) {
        const keys = open[open.length - 1], key = JSON.parse(token.slice(0, -1));
        need(!keys.has(key), "repeatedKey");
        keys.add(key);
      }
    }
  }

  function read(text) {
    const entry = JSON.parse(text);
    if (JSON.stringify(entry) !== text) checkKeys(text);
    need(!(entry.format > (entry.n === 1 ? FORMAT : CORRECTED_FORMAT)), "newerFormat");
    const texts = [entry.prev, entry.at, entry.actor, entry.order.verb, ...entry.events.map((event) => event.type)];
    const numbers = [entry.n, entry.turn];
    for (const roll of entry.rolls) {
      need(roll.source === "seed" || roll.source === "table", "unreadable");
      texts.push(roll.stream, roll.luck);
      numbers.push(roll.n, roll.sides, roll.value);
    }
    need(texts.every((text) => typeof text === "string") && numbers.every(Number.isSafeInteger), "unreadable");
    return entry;
  }

  function dieValue(seed, { stream, luck, n, sides }) {
    const mac = Hash.hmac(seed, Hash.utf8(`${stream}\n${luck}\n${n}`));
    return mac.reduce((rest, byte) => (rest * 256 + byte) % sides, 0) + 1;
  }

  const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
  const seriesOf = (stream) => stream.replace(/(.)\/\d+$/, "$1");
  const orderSeal = (entry) => entry.events.find((event) => event.type === "secret.sealed" && event.holds_order) || {};

  // An entry that a correction calls for: it repeats a struck one, or replaces it.
  function checkRedone(entry, { original, isRepeat }) {
    const origin = (each) => [each.actor, each.for, each.source, each.given_at || each.at];
    const typed = (each) => each.rolls.filter((roll) => roll.source === "table").map((roll) => roll.value);
    need(same([entry.repeats, entry.corrects], isRepeat ? [original.n, null] : [null, original.n]), "wrongCorrection");
    need(entry.given_at && same(origin(entry), origin(original)), "wrongCorrection");
    need(!entry.events.some((event) => event.type === "dice.revealed"), "wrongCorrection");
    need(orderSeal(entry).carries === (isRepeat ? orderSeal(original).seal : undefined), "wrongRepeat", original);
    need(!isRepeat || same([entry.order, typed(entry)], [original.order, typed(original)]), "wrongRepeat", original);
  }

  // It rolls its own dice first, and then goes on after every struck one.
  function placeOf({ stream }, rolled, { own, inUse, ends }) {
    const hasOwnElsewhere = [...own.keys()].some((other) => !inUse.has(other) && seriesOf(other) === seriesOf(stream));
    need(own.has(stream) || inUse.has(stream) || !hasOwnElsewhere, "outOfSequence");
    inUse.add(stream);
    return (own.get(stream) || []).length ? own.get(stream).shift() : Math.max(rolled, ends.get(stream) || 0);
  }

  class Auditor {
    constructor(revisions) {
      this.revisions = revisions; // the newest that the site's program knows, by game
      this.revision = 0;
      this.hashes = [];
      this.landmarks = new Map(); // each seed, commitment and seal, as a post may quote it
      this.shown = new Set(); // the hash of every public value that could serve as a seed
      this.fault = null; // the first one: nothing after it can be trusted
      this.counts = { seeds: 0, dice: 0, opened: 0, phrases: 0, pendingDice: 0, tableDice: 0, voided: 0 };
      this.opening = null;
      this.closedSeals = new Map();
      this.counting = []; // the entries that no void cancels, each with the luck that it began with
      this.seeds = new Map();
      this.dice = null;
      this.voidFloor = 1;
      this.turnBeganIn = 1;
      this.due = []; // the entries that a correction still calls for
      this.rolledLast = 0; // the newest entry with dice, struck or not
      this.contents = new Map(); // of opened seals
      this.turn = null; // null when the entry before may have begun a new one
      this.ended = false;
    }

    // A seed is revealed after the dice that it gave.
    lookAhead(line) {
      try {
        const text = decoder.decode(line);
        if (!text.includes('"dice.revealed"')) return;
        for (const event of JSON.parse(text).events) {
          if (event.type !== "dice.revealed" || !Hash.isDigest(event.seed)) continue;
          const seed = Hash.fromHex(event.seed);
          this.seeds.set(Hash.digest(seed), seed);
        }
      } catch {
        // Reported when its turn comes.
      }
    }

    take(line) {
      const n = this.hashes.length + 1;
      try {
        const text = decoder.decode(line);
        for (const value of new Set(text.match(/"[0-9a-f]{64}"/g))) this.shown.add(Hash.digest(Hash.fromHex(value.slice(1, -1))));
        this.check(n, read(text));
        this.hashes.push(Hash.digest(line));
      } catch (error) {
        const { problem, values } = error instanceof Fault ? error : new Fault("unreadable");
        if (problem === "brokenLink") this.hashes.pop();
        this.fault = { n: this.hashes.length + 1, problem, values };
      }
    }

    check(n, entry) {
      need(entry.n === n, "missing", { found: entry.n });
      if (n === 1) {
        this.opening = entry.events[0];
        need(entry.prev === NO_HASH && entry.format === FORMAT, "noOpening");
        need(this.opening && this.opening.type === "campaign.opened", "noOpening");
      } else {
        need(entry.prev === this.hashes[n - 2], "brokenLink", { next: n });
        need(entry.format === undefined || entry.format === CORRECTED_FORMAT, "unreadable");
      }
      need(!this.ended, "afterEnd");
      const kind = (entry.events.find((event) => event.type.startsWith("entries.")) || {}).type;
      need(this.turn === null || entry.turn === this.turn - (kind === "entries.reopened"), "wrongTurn");
      this.turn = entry.turn;
      const step = this.due.shift(), corrects = kind === "entries.corrected" || kind === "entries.reopened";
      const isRedone = ["repeats", "corrects", "given_at", "swapped"].some((key) => key in entry);
      need(isRedone === Boolean(step) && !(step && kind), "wrongCorrection");
      need((entry.format === CORRECTED_FORMAT) === (isRedone || corrects), "wrongCorrection");
      if (kind === "entries.corrected") return this.checkCorrection(entry);
      if (kind === "entries.reopened") return this.checkReopening(entry);
      if (kind) return this.checkVoid(entry);
      if (step) checkRedone(entry, step);

      // A roll uses the commitment and the luck in force when its entry began.
      const dice = this.dice, luck = dice ? dice.luck : "", { revision } = this;
      const rolled = entry.rolls.length && dice ? entry.rolls.map(({ stream }) => [stream, dice.rolled.get(stream) || 0]) : [];
      for (const event of entry.events) this.checkEvent(entry, event);
      need(this.dice && this.dice.revealed === this.ended, "seedOrder");
      const stirred = entry.events.some((event) => event.type === "luck.added");
      need(stirred === (entry.order.verb === "luck"), "wrongLuck");
      for (const roll of entry.rolls) this.checkRoll(roll, dice || this.dice, luck, step);
      if (entry.rolls.length) this.rolledLast = entry.n;
      this.checkCarried(entry);
      this.counting.push({ entry, dice, luck, revision, rolled });
    }

    checkEvent(entry, event) {
      const mark = (value, what) => this.landmarks.set(value, { what, n: entry.n, turn: entry.turn });
      switch (event.type) {
        case "campaign.opened":
        case "rules.revised":
          this.checkRevision(entry, event);
          break;
        case "dice.committed":
          need(Hash.isDigest(event.commitment) && (!this.dice || this.dice.revealed), "seedOrder");
          need(!this.shown.has(event.commitment), "publicSeed");
          mark(event.commitment, "isCommitment");
          this.dice = { commitment: event.commitment, revealed: false, luck: "", rolled: new Map(), pinned: new Map() };
          if (entry.n > 1 && entry.order.verb !== "reopen") [this.turn, this.turnBeganIn] = [null, entry.n];
          break;
        case "dice.revealed":
          need(!this.dice.revealed, "seedOrder");
          need(Hash.isDigest(event.seed) && Hash.digest(Hash.fromHex(event.seed)) === this.dice.commitment, "wrongSeed");
          this.dice.revealed = true;
          this.shown.add(this.dice.commitment);
          mark(event.seed, "isSeed");
          this.voidFloor = entry.n;
          this.counts.seeds++;
          break;
        case "luck.added":
          this.dice.luck = Hash.digest(Hash.utf8(`${this.dice.luck}\n${event.phrase}`));
          need(event.luck === this.dice.luck && event.phrase === entry.order.phrase, "wrongLuck");
          mark(event.luck, "isLuck");
          this.counts.phrases++;
          break;
        case "secret.sealed":
          need(Hash.isDigest(event.seal) && !this.landmarks.has(event.seal), "usedSeal");
          mark(event.seal, "isSeal");
          this.closedSeals.set(event.seal, { entry: entry.n, owner: event.owner, carries: event.carries });
          break;
        case "seal.opened":
          this.checkOpening(event);
          this.voidFloor = entry.n;
          break;
        case "campaign.ended":
          need(this.closedSeals.size === 0, "leftSealed");
          this.ended = true;
          break;
      }
    }

    checkRevision(entry, event) {
      const { revision } = event, isInPlace = event === entry.events[0] && (entry.n === 1) === (event === this.opening);
      need(isInPlace && (entry.n === 1 || event.type === "rules.revised"), "misplacedRevision");
      need(entry.n === 1 || revision > this.revision, "olderRevision");
      const newest = this.revisions[this.opening.rules] || 1;
      need(Number.isInteger(revision) && revision >= 1 && revision <= newest, "unknownRevision", { revision });
      this.revision = revision;
    }

    checkOpening({ seal, salt, content, entry, owner }) {
      const sealed = this.closedSeals.get(seal);
      need(sealed && sealed.entry === entry && sealed.owner === owner, "wrongSeal");
      need(Hash.isDigest(salt) && typeof content === "string", "wrongSeal");
      need(Hash.digest(Hash.join(Hash.fromHex(salt), Hash.utf8(content))) === seal, "wrongSeal");
      checkKeys(content);
      this.closedSeals.delete(seal);
      this.contents.set(seal, { ...sealed, order: JSON.stringify(JSON.parse(content).order) });
      this.counts.opened++;
    }

    // A seal that carries a struck one opens with it, and holds the same order.
    checkCarried(entry) {
      for (const { type, seal } of entry.events) {
        const opened = type === "seal.opened" && this.contents.get(seal);
        if (!opened || !opened.carries) continue;
        const original = this.contents.get(opened.carries);
        need(original, "wrongSeal");
        need(original.order === opened.order, "wrongRepeat", { n: original.entry });
      }
    }

    checkRoll(roll, dice, luck, step) {
      if (!dice.pinned.has(roll.stream)) dice.pinned.set(roll.stream, luck);
      const rolled = dice.rolled.get(roll.stream) || 0;
      need(roll.n === (step ? placeOf(roll, rolled, step) : rolled) && roll.luck === dice.pinned.get(roll.stream), "outOfSequence");
      dice.rolled.set(roll.stream, Math.max(rolled, roll.n + 1));
      need(roll.value >= 1 && roll.value <= roll.sides, "impossibleDie", roll);
      const seed = this.seeds.get(dice.commitment);
      if (roll.source === "table") {
        need(this.opening.table_dice === true, "tableDice");
        this.counts.tableDice++;
      } else if (seed) {
        need(roll.value === dieValue(seed, roll), "wrongDie");
        this.counts.dice++;
      } else {
        this.counts.pendingDice++;
      }
    }

    checkVoid(entry) {
      const [{ first, because }] = entry.events;
      need(same(entry.order, { verb: "void", first, because }) && entry.events.length === 1, "wrongVoid");
      need(first > this.voidFloor, "wrongVoid");
      this.strike(entry, "wrongVoid");
    }

    checkCorrection(entry) {
      const [{ first, because, entries, replaced_by: counts, dropped }] = entry.events;
      need(same(entry.order, { verb: "correct", entry: first, because }) && entry.events.length === 1, "wrongCorrection");
      need(first > this.voidFloor && entries[0] === first && counts.length === entries.length, "wrongCorrection");
      const struck = this.strike(entry, "wrongCorrection"), ends = new Map();
      const among = (numbers) => struck.map(({ n }) => n).filter((n) => numbers.includes(n));
      need(same(among(entries), entries) && same(among(dropped).filter((n) => !entries.includes(n)), dropped), "wrongCorrection");
      for (const original of struck) {
        const own = new Map(), at = entries.indexOf(original.n);
        for (const { stream, n } of original.rolls) {
          own.set(stream, [...(own.get(stream) || []), n]);
          ends.set(stream, Math.max(ends.get(stream) || 0, n + 1));
        }
        const count = at >= 0 ? counts[at] : Number(!dropped.includes(original.n));
        need(count >= 0 && count <= MOST_REPLACEMENTS, "wrongCorrection");
        this.due.push(...Array(count).fill({ original, isRepeat: at < 0, own, inUse: new Set(), ends }));
      }
    }

    // The seals that the turn's end opened count as closed again, and are opened anew at its next end.
    checkReopening(entry) {
      const [{ first, because, turn }, ...rest] = entry.events, given = this.dice;
      need(same(entry.order, { verb: "reopen", because }) && turn === entry.turn, "wrongCorrection");
      need(first > 1 && first === this.turnBeganIn && first === this.voidFloor && this.rolledLast <= first, "wrongCorrection");
      const types = rest.map(({ type }) => type).filter((type) => type !== "clock.paused");
      need(same(types, ["dice.revealed", "dice.committed"]), "wrongCorrection");
      const [ending] = this.strike(entry, "wrongCorrection", true);
      need(ending.turn === turn, "wrongTurn");
      for (const { type, seal } of ending.events) if (type === "seal.opened") this.closedSeals.set(seal, this.contents.get(seal));
      this.dice = given;
      for (const event of rest) this.checkEvent(entry, event);
      this.counting.push({ entry });
    }

    // Takes back counters and luck, and returns the entries that counted. Pinned luck and seals outlive it.
    strike(entry, problem, rolled = false) {
      const [{ first, last, because, dice_seen: diceSeen }] = entry.events, struck = [];
      const newest = () => this.counting[this.counting.length - 1].entry.n;
      need(entry.actor === "referee" && entry.rolls.length === 0, problem);
      need(because.trim() && first <= last && last === newest(), problem);
      while (newest() >= first) {
        const cancelled = this.counting.pop(), { rolls } = cancelled.entry;
        cancelled.dice.luck = cancelled.luck;
        this.revision = cancelled.revision;
        for (const [stream, count] of cancelled.rolled) cancelled.dice.rolled.set(stream, count);
        rolled = rolled || rolls.length > 0;
        this.counts.tableDice -= rolls.filter((roll) => roll.source === "table").length;
        this.counts.voided++;
        struck.push(cancelled.entry);
      }
      need(struck.reverse()[0].n === first && diceSeen === rolled, problem);
      return struck;
    }
  }

  // Audits an export's bytes. `pause(fraction)` is awaited now and then, so that the page stays alive.
  async function run(bytes, revisions, pause = async () => {}) {
    const lines = linesOf(bytes), auditor = new Auditor(revisions);
    lines.forEach((line) => auditor.lookAhead(line));
    for (let i = 0; i < lines.length && !auditor.fault; i++) {
      auditor.take(lines[i]);
      if (i % 2000 === 1999) await pause(i / lines.length);
    }
    // PowerShell's ">" reads UTF-8 in the console's code page, and saves the result as UTF-16.
    const { fault } = auditor;
    if (fault && isUtf16(bytes) && lines[fault.n - 1].some((byte) => byte > 0x7f)) fault.problem = "garbled";
    return {
      hashes: auditor.hashes,
      landmarks: auditor.landmarks,
      fault: lines.length ? auditor.fault : { n: 1, problem: "empty", values: {} },
      counts: { ...auditor.counts, entries: auditor.hashes.length, closed: auditor.closedSeals.size },
      opening: auditor.opening,
      entries: auditor.counting.map(({ entry }) => entry),
    };
  }

  return { run };
})();

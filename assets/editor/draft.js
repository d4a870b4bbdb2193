// The text, with the suggestions and decisions that are pinned to it. Nothing here draws.
//
// A mark is a suggestion: {id, start, end, original, replacement, group, status, …}. Its status
// is "open", "accepted" or "rejected". Offsets count UTF-16 units, as JavaScript does; the
// checker's count code points, and are converted as they arrive.

const UNDO_DEPTH = 200;
const TYPING_PAUSE = 1000; // Milliseconds. Keystrokes closer than this are undone together.

/** The one change {start, end, length} that turns `before` into `after`, ending at the caret. */
function changeBetween(before, after, caret) {
  let tail = 0;
  const longestTail = Math.min(before.length, after.length - caret);
  while (tail < longestTail && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  let start = 0;
  const longestHead = Math.min(before.length, after.length) - tail;
  while (start < longestHead && before[start] === after[start]) start++;
  return { start, end: before.length - tail, length: after.length - tail - start };
}

/** Where a span is after a change, or null if the change reached into it. */
function moved(span, { start, end, length }) {
  if (span.end <= start && span.start < end + (span.start < start)) return span;
  if (span.start < end || (span.start === span.end && span.start === start && start === end)) return null;
  const shift = length - (end - start);
  return { ...span, start: span.start + shift, end: span.end + shift };
}

/** The marks that survive typing. One that is typed over, or onto, takes its group along. */
function afterTyping(marks, change, text) {
  const joins = (index) => /[\p{sc=Latin}]{2}/u.test(text.slice(Math.max(index - 1, 0), index + 1));
  const placed = marks.map((mark) => {
    const span = moved(mark, change);
    const touched = mark.end === change.start || mark.start === change.end;
    const stale = span && touched && (mark.start === mark.end || joins(span.start) || joins(span.end));
    return stale && mark.status === "open" ? null : span;
  });
  const lost = new Set(marks.filter((_, index) => !placed[index]).map((mark) => mark.group));
  return placed.filter((mark) => mark && !lost.has(mark.group));
}

function unitOffsets(text) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return offsets;
}

/** Names a suggestion by its change and the words beside it, so it is known in a later draft. */
function signature(text, { start, end, replacement }) {
  const before = text.slice(Math.max(start - 30, 0), start).match(/(?:[\p{sc=Latin}\d']+|\S)?\s*$/u)[0];
  const after = text.slice(end, end + 30).match(/^\s*(?:[\p{sc=Latin}\d']+|\S)?/u)[0];
  return JSON.stringify([before, text.slice(start, end), replacement, after].map((part) => part.trim()));
}

class Draft {
  constructor({ text = "", marks = [], unchecked = [], refused = [], checked = null, serial = 0 } = {}) {
    Object.assign(this, { text, marks, unchecked, refused, checked, serial });
    this.past = [];
    this.future = [];
    this.typedAt = 0;
    this.changes = []; // Since the text was last sent to be checked; null if they are unknown.
  }

  toJSON() {
    const { text, marks, unchecked, refused, checked, serial } = this;
    return { text, marks, unchecked, refused, checked, serial };
  }

  get open() {
    return this.marks.filter((mark) => mark.status === "open");
  }

  find(id) {
    return this.marks.find((mark) => mark.id === id);
  }

  remember() {
    this.past = [...this.past.slice(1 - UNDO_DEPTH), this.toJSON()];
    this.future = [];
    this.typedAt = 0;
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.toJSON());
    Object.assign(this, from.pop(), { serial: this.serial, typedAt: 0, changes: null });
  }

  type(text, caret) {
    if (text === this.text) return;
    const change = changeBetween(this.text, text, caret);
    if (Date.now() - this.typedAt > TYPING_PAUSE || change.end - change.start > 20) this.remember();
    this.typedAt = Date.now();
    this.marks = afterTyping(this.marks, change, text);
    this.#changed(text, change);
  }

  #changed(text, change) {
    this.text = text;
    // A passage stays unchecked while it is typed in.
    const shift = change.length - (change.end - change.start);
    const within = (span) => span.start <= change.start && change.end <= span.end;
    this.unchecked = this.unchecked
      .map((span) => moved(span, change) ?? (within(span) && { ...span, end: span.end + shift }))
      .filter((span) => span && span.start < span.end);
    this.changes?.push(change);
  }

  /** Give marks, and the rest of their groups, a status. The text follows. */
  decide(marks, status) {
    this.remember();
    const groups = new Set(marks.map((mark) => mark.group));
    const parts = [];
    const changes = [];
    let done = 0;
    let shift = 0;
    const refused = new Set(this.refused);
    this.marks = this.marks.map((mark) => {
      const placed = { ...mark, start: mark.start + shift, end: mark.end + shift };
      if (!groups.has(mark.group)) return placed;
      refused[status === "rejected" ? "add" : "delete"](mark.signature);
      const wanted = status === "accepted" ? mark.replacement : mark.original;
      if (wanted !== this.text.slice(mark.start, mark.end)) {
        parts.push(this.text.slice(done, mark.start), wanted);
        changes.push({ start: placed.start, end: placed.end, length: wanted.length });
        done = mark.end;
        shift += wanted.length - (mark.end - mark.start);
      }
      return { ...placed, end: placed.start + wanted.length, status };
    });
    this.refused = [...refused];
    const text = parts.join("") + this.text.slice(done);
    for (const change of changes) this.#changed(text, change);
  }

  dismiss(marks) {
    const groups = new Set(marks.map((mark) => mark.group));
    this.marks = this.marks.filter((mark) => !groups.has(mark.group));
  }

  /** The text to check. Changes from now on are applied to the answer when it comes. */
  send() {
    this.changes = [];
    return this.text;
  }

  /** Take the checker's answer for `sent`, keeping decisions. False if it no longer fits. */
  receive(sent, { edits, unchecked }) {
    if (!this.changes) return false;
    const offsets = unitOffsets(sent);
    const inUnits = (span) => ({ ...span, start: offsets[span.start], end: offsets[span.end] });
    const replay = (span) => this.changes.reduce((now, change) => now && moved(now, change), span);
    const round = ++this.serial;
    const key = (mark) => JSON.stringify([mark.start, mark.end, mark.replacement]);
    const known = new Map(this.marks.map((mark) => [key(mark), mark]));
    const decided = this.marks.filter((mark) => mark.status !== "open");
    const clashes = (mark) =>
      decided.some((other) => (mark.start < other.end && other.start < mark.end) ||
        (mark.start === other.start && mark.end === other.end));
    const lost = new Set();
    const fresh = edits.map(inUnits).map((edit, index) => {
      const mark = replay(edit);
      if (!mark || clashes(mark)) return void lost.add(`${round}/${edit.group}`);
      const named = signature(sent, edit);
      return {
        ...mark,
        id: known.get(key(mark))?.id ?? `${round}-${index}`,
        hint: known.get(key(mark))?.hint ?? 0,
        group: `${round}/${edit.group}`,
        original: sent.slice(edit.start, edit.end),
        signature: named,
      };
    });
    const kept = fresh.filter((mark) => mark && !lost.has(mark.group));
    const refused = new Set(this.refused);
    const rejected = new Set(kept.filter((mark) => refused.has(mark.signature)).map((mark) => mark.group));
    for (const mark of kept) mark.status = rejected.has(mark.group) ? "rejected" : "open";
    this.marks = [...decided, ...kept].sort((a, b) => a.start - b.start || a.end - b.end);
    this.unchecked = unchecked.map(inUnits).map(replay).filter(Boolean);
    return true;
  }
}

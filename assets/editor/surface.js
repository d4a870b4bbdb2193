// The typing surface: a real textarea, so input methods and pasting just work, over a mirror
// that draws the underlines.

class Surface {
  constructor(textarea, mirror) {
    this.textarea = textarea;
    this.mirror = mirror;
    this.keys = []; // What each line of the mirror shows now.
  }

  draw(draft, selected) {
    if (this.textarea.value !== draft.text) {
      const { start, length } = changeBetween(this.textarea.value, draft.text, 0);
      this.textarea.value = draft.text;
      this.textarea.setSelectionRange(start + length, start + length);
    }
    const lines = this.#lines(draft, selected);
    const keys = lines.map((line) => JSON.stringify(line));
    // Redraw only the lines that differ, so that typing in a thesis stays quick.
    const { start, end, length } = changeBetween(this.keys, keys, 0);
    const old = [...this.mirror.children];
    old.slice(start, end).forEach((node) => node.remove());
    const fresh = document.createDocumentFragment();
    for (const line of lines.slice(start, start + length)) fresh.append(element("div", {}, ...line.map(pieceNode)));
    this.mirror.insertBefore(fresh, old[end] ?? null);
    this.keys = keys;
  }

  /** Each line as pieces of [text, class, mark id]. */
  #lines({ text, marks, unchecked }, selected) {
    const spans = [
      ...marks.map((mark) => {
        const classes = [mark.status, mark.start === mark.end && "gap", mark.group === selected?.group && "selected"];
        return { ...mark, classes: classes.filter(Boolean).join(" ") };
      }),
      ...unchecked.map((span) => ({ ...span, classes: span.waiting ? "waiting" : "unchecked" })),
    ].sort((a, b) => a.start - b.start || a.end - b.end);
    const lines = [[]];
    const add = (piece, ...rest) => piece.split("\n").forEach((part, index) => {
      if (index) lines.push([]);
      if (part || (rest.length && !index)) lines.at(-1).push([part, ...rest]);
    });
    let done = 0;
    for (const span of spans) {
      if (span.start < done) continue;
      add(text.slice(done, span.start));
      add(text.slice(span.start, span.end), span.classes, span.id ?? "");
      done = span.end;
    }
    add(text.slice(done));
    return lines;
  }

  /** The rectangle of a mark's last line, relative to the surface. */
  placeOf(mark) {
    const box = [...this.mirror.querySelectorAll(`[data-id="${mark.id}"]`)].at(-1)?.getClientRects();
    const last = box && [...box].at(-1);
    const frame = this.mirror.getBoundingClientRect();
    return { left: (last?.left ?? frame.left) - frame.left, bottom: (last?.bottom ?? frame.top) - frame.top, width: frame.width };
  }

  /** The mark that a click at the caret means. A missing word has no width, so near is enough. */
  markAtCaret(marks) {
    const { selectionStart: at, selectionEnd } = this.textarea;
    if (at !== selectionEnd) return undefined;
    const reach = (mark) => Math.max(mark.start - at, at - mark.end, 0) - (mark.start === mark.end ? 1 : 0);
    const near = marks.filter((mark) => mark.status !== "rejected" && reach(mark) <= 0);
    return near.sort((a, b) => (a.status !== "open") - (b.status !== "open") || reach(a) - reach(b))[0];
  }
}

function pieceNode([text, classes, id]) {
  if (!classes) return text;
  const node = element("span", { className: `mark ${classes}` }, text);
  node.dataset.id = id;
  return node;
}

// The editor: joins the draft to the page, to the browser's storage and to Python.

const LANGUAGE_NAMES = { en: "English", zh: "Chinese" };

class Editor {
  constructor(root, data) {
    this.data = data;
    this.root = root;
    this.part = (id) => root.querySelector(`#${id}`);
    this.surface = new Surface(this.part("text"), this.part("mirror"));
    this.link = new Link();
    this.saved = new Saved(() => ({ ...this.record, draft: this.draft.toJSON() }), (why) => this.say(why, true));
    this.checks = 0; // A newer check ends an older one.
    for (const name of Object.keys(data.examples)) this.part("examples").add(new Option(name));
    for (const [name, label] of Object.entries(data.englishModels)) this.part("english").add(new Option(label, name));
    for (const name of data.chineseModels) this.part("model").add(new Option(name));
    this.listen();
    this.restore(this.saved.load());
  }

  restore(record) {
    this.checks++;
    this.record = record;
    this.draft = new Draft(record.draft);
    this.selectedId = null;
    for (const [name, value] of Object.entries(record.options)) {
      const choice = Object.assign(this.part(name), { value });
      choice.selectedIndex = Math.max(choice.selectedIndex, 0); // A shared app offers fewer models.
    }
    this.part("hints").checked = record.hints;
    this.part("words").value = record.words.join("\n");
    this.draw();
  }

  listen() {
    const on = (id, event, act) => this.part(id).addEventListener(event, (happened) => this.attempt(() => act(happened)));
    const onChoice = (id, act) => on(id, "change", ({ target }) => {
      const { value } = target;
      target.value = "";
      return value && act(value);
    });
    on("text", "input", ({ target }) => this.typed(target.value, target.selectionEnd));
    on("text", "click", () => this.select(this.surface.markAtCaret(this.draft.marks), false));
    on("check", "click", () => this.check());
    on("undo", "click", () => this.undo());
    on("accept-all", "click", () => this.change(() => this.draft.decide(this.draft.open, "accepted")));
    on("graph", "click", () => this.showGraph());
    on("graph-close", "click", () => this.part("graph-dialog").close());
    on("copy", "click", () => copyText(this.part("text")).then(() => this.say("Copied.")));
    on("open", "click", () => this.part("file").click());
    on("file", "change", ({ target }) => this.openFile(target.files[0]).finally(() => (target.value = "")));
    on("hints", "change", ({ target }) => this.change(() => (this.record.hints = target.checked)));
    on("words", "input", ({ target }) => this.setWords(target.value.split("\n")));
    on("words", "change", () => this.recheck());
    on("new", "click", () => this.mayReplace() && this.startEssay(""));
    on("clear", "click", () => this.clear());
    onChoice("examples", (name) => this.mayReplace() && this.startEssay(this.data.examples[name]).then(() => this.check()));
    onChoice("download", (format) => this.download(format));
    for (const name of Object.keys(blankRecord().options)) {
      on(name, "change", ({ target }) => {
        this.change(() => (this.record.options[name] = target.value));
        return this.recheck();
      });
    }
    this.root.querySelector(".amrite").addEventListener("keydown", (event) => this.attempt(() => this.key(event)));
    this.stopListening = new AbortController();
    const { signal } = this.stopListening;
    addEventListener("pagehide", () => this.saved.flush(), { signal });
    addEventListener("resize", () => this.placeCard(), { signal });
    addEventListener("storage", ({ key }) => key === STORAGE_KEY && this.restore(this.saved.load()), { signal });
  }

  close() {
    this.checks++;
    this.saved.flush();
    this.link.close();
    this.stopListening.abort();
  }

  async attempt(act) {
    try {
      await act();
    } catch (error) {
      this.say(error.message, true);
    }
  }

  say(message, isError = false) {
    Object.assign(this.part("status"), { textContent: message, className: isError ? "error" : "" });
  }

  /** Make a change, show it and save it. */
  change(act) {
    act();
    this.draw();
    this.saved.soon();
  }

  get selected() {
    return this.draft.find(this.selectedId);
  }

  draw() {
    const { draft, selected, part } = this;
    const { hints, history } = this.record;
    this.surface.draw(draft, selected);
    drawPanel(part, draft, selected, hints, (mark) => this.select(mark, true));
    part("progress").replaceChildren(...progressParts(history, draft.refused, hints));
    part("undo").disabled = !draft.past.length;
    for (const id of ["check", "graph", "copy", "download"]) part(id).disabled = !draft.text.trim();
    part("card").hidden = !selected;
    // A card that is redrawn loses its focus and any half-typed attempt.
    const shown = JSON.stringify(selected && [selected.id, selected.status, selected.hint, selected.explanation, hints]);
    if (selected && shown !== this.cardShown) {
      part("card").replaceChildren(...cardFor(selected, draft, hints, {
        decide: (status, praise) => this.decide(status, praise),
        hint: () => this.hint(),
        listWord: () => this.listWord(),
        close: () => this.backToText(),
      }));
    }
    this.cardShown = shown;
    this.placeCard();
  }

  placeCard() {
    if (!this.selected) return;
    const card = this.part("card");
    const { left, bottom, width } = this.surface.placeOf(this.selected);
    card.style.left = `${Math.max(Math.min(left - 16, width - card.offsetWidth), 0)}px`;
    card.style.top = `${bottom + 10}px`;
  }

  select(mark, focus) {
    this.selectedId = mark?.id;
    this.draw();
    if (!mark) return;
    const card = this.part("card");
    if (focus) {
      this.part("text").setSelectionRange(mark.end, mark.end);
      card.querySelector("input, .primary").focus({ preventScroll: true });
    }
    card.scrollIntoView({ block: "nearest" });
  }

  backToText() {
    this.select(undefined);
    this.part("text").focus({ preventScroll: true });
  }

  /** Go to the next open suggestion, or the previous one, wrapping round. */
  step(direction, from = this.selected) {
    const { marks, open } = this.draft;
    const ordered = direction > 0 ? open : [...open].reverse();
    const caret = this.part("text").selectionStart;
    const beyond = from
      ? (mark) => direction * (marks.indexOf(mark) - marks.indexOf(from)) > 0
      : (mark) => direction * (mark.start - caret) >= 0;
    if (open.length) this.select(ordered.find(beyond) ?? ordered[0], true);
    else this.backToText();
  }

  decide(status, praise = "") {
    this.change(() => this.draft.decide([this.selected], status));
    this.say(praise);
    if (status === "open") this.select(this.selected, true);
    else this.step(1);
  }

  hint() {
    const { id } = this.selected;
    this.change(() => (this.draft.marks = this.draft.marks.map((m) => (m.id === id ? { ...m, hint: m.hint + 1 } : m))));
    this.select(this.selected, true);
  }

  setWords(words) {
    this.change(() => (this.record.words = [...new Set(words.map((word) => word.trim()).filter(Boolean))]));
  }

  /** One Chinese character is too little to list, so it takes its neighbours along. */
  listWord() {
    const { start, end, original } = this.selected;
    const around = this.draft.text.slice(Math.max(start - 1, 0), end + 1).match(/\p{sc=Han}+/u);
    const word = /^\p{sc=Han}$/u.test(original) ? around[0] : original.trim();
    this.draft.dismiss(this.draft.open.filter((mark) => mark.id === this.selectedId || mark.original.trim() === word));
    this.setWords([...this.record.words, word]);
    this.part("words").value = this.record.words.join("\n");
    this.say(`“${word}” is in your words now.`);
    this.backToText();
  }

  typed(text, caret) {
    this.selectedId = null;
    this.change(() => this.draft.type(text, caret));
    if (this.draft.checked !== null) this.say("The text has changed. Check it again when you are ready.");
  }

  key(event) {
    if (event.isComposing) return;
    const key = event.key.toLowerCase();
    const command = event.ctrlKey || event.metaKey;
    const inField = event.target.matches("input[type=text], #words");
    const onCard = this.part("card").contains(event.target) && !inField && !command && !event.altKey;
    const answering = this.selected?.status === "open" && !isHidden(this.selected, this.record.hints);
    const [, act] = [
      [command && key === "enter", () => this.check()],
      [command && !inField && (key === "y" || (key === "z" && event.shiftKey)), () => this.change(() => this.draft.redo())],
      [(command && !inField && key === "z") || (onCard && key === "u"), () => this.undoKey(onCard)],
      [event.altKey && key === "arrowdown", () => this.step(1)],
      [event.altKey && key === "arrowup", () => this.step(-1)],
      [key === "escape" && this.selected, () => this.backToText()],
      [onCard && key === "a" && answering, () => this.decide("accepted")],
      [onCard && key === "r" && this.selected?.status === "open", () => this.decide("rejected")],
    ].find(([applies]) => applies) ?? [];
    // Streamlit has one-key shortcuts of its own, and cannot see that a field has the focus here.
    event.stopPropagation();
    if (act) event.preventDefault();
    return act?.();
  }

  undoKey(onCard) {
    if (onCard && this.selected.status !== "open") return this.decide("open");
    this.undo();
  }

  /** Undoing a decision goes back to its card. */
  undo() {
    const statuses = new Map(this.draft.marks.map((mark) => [mark.id, mark.status]));
    this.change(() => this.draft.undo());
    const reopened = this.draft.open.find((mark) => statuses.has(mark.id) && statuses.get(mark.id) !== "open");
    if (reopened) this.select(reopened, true);
    else this.backToText();
  }

  recheck() {
    return this.draft.checked !== null && this.draft.text.trim() && this.check();
  }

  async check() {
    const { draft } = this;
    const length = [...draft.text].length;
    if (length > this.data.longestText) {
      throw new Error(`The text has ${counted(length, "character")}, and the limit is ${this.data.longestText.toLocaleString("en")}. Check it in parts.`);
    }
    const turn = ++this.checks;
    const { options, words } = this.record;
    const { english, model, ...shared } = options;
    const request = { action: "check", text: draft.send(), options: shared, models: { en: english, zh: model }, words };
    this.say("Checking…");
    let reply;
    do {
      reply = await this.link.ask(request);
      if (turn !== this.checks) return;
      if (reply.edits && !draft.receive(request.text, reply)) return this.check();
      const rest = reply.unchecked?.find((span) => span.waiting);
      this.say(reply.waiting ?? (rest ? `Checking… ${Math.floor((100 * rest.start) / length)}%` : ""));
      this.change(() => {});
    } while (reply.more);
    this.change(() => {
      const digest = digestOf(request.text);
      if (reply.size) this.record.history = withDraft(this.record.history, draft, reply, digest !== draft.checked);
      draft.checked = digest;
    });
    const parts = Object.entries(reply.sizes).filter(([, size]) => size)
      .map(([lang, size]) => `${counted(size, lang === "zh" ? "character" : "word")} of ${LANGUAGE_NAMES[lang]}`);
    const found = draft.open.length ? "Select an underline to see why." : "Amrite found nothing to change, though it can miss errors.";
    this.say(reply.size ? `Checked ${parts.join(" and ")}. ${found}` : "There is nothing here that Amrite can check.");
  }

  async showGraph() {
    const { text } = this.draft;
    const at = [...text.slice(0, this.selected?.start ?? this.part("text").selectionStart)].length;
    let reply;
    do {
      reply = await this.link.ask({ action: "graph", text, at });
      this.say(reply.waiting ?? "");
    } while (reply.more);
    this.part("graph-sentence").textContent = reply.sentence;
    this.part("graph-penman").textContent = reply.penman;
    this.part("graph-image").src = `data:image/svg+xml,${encodeURIComponent(reply.svg)}`;
    this.part("graph-dialog").showModal();
  }

  mayReplace() {
    const { text } = this.draft;
    return !text.trim() || Object.values(this.data.examples).includes(text) || confirm("Replace the text that is here now?");
  }

  /** Undo still brings the old text back. */
  replaceText(text, file) {
    this.checks++;
    this.selectedId = null;
    this.say("");
    this.change(() => {
      this.draft.remember();
      Object.assign(this.draft, { text, marks: [], unchecked: [], checked: null });
      this.record.file = file;
    });
  }

  async startEssay(text) {
    Object.assign(this.record, { history: [] });
    this.replaceText(text, blankRecord().file);
    this.part("text").setSelectionRange(0, 0);
    await this.saved.keepWordFile(null);
  }

  async openFile(file) {
    if (file.size > this.data.largestFile) {
      throw new Error(`${file.name}: It is larger than the limit of ${this.data.largestFile >> 20} MB.`);
    }
    this.say(`Reading ${file.name}…`);
    const content = await base64Of(file);
    const { text } = await this.link.ask({ action: "read", name: file.name, content });
    if (!text.trim()) throw new Error(`${file.name}: It is empty.`);
    if (!this.mayReplace()) return this.say("");
    const word = /\.docx$/i.test(file.name);
    // A textarea knows only "\n"; the file's own line ends come back in the download.
    this.replaceText(text.replace(/\r\n?/g, "\n"), { name: file.name.replace(/\.\w+$/, ""), crlf: text.includes("\r\n"), word });
    await this.saved.keepWordFile(word && content);
    await this.check();
  }

  async download(format) {
    const { name, crlf, word } = this.record.file;
    const { text } = this.draft;
    if (format === "txt") return offerDownload(`${name}.txt`, crlf ? text.replaceAll("\n", "\r\n") : text);
    const original = (word && (await this.saved.wordFile())) || "";
    const { content } = await this.link.ask({ action: "docx", text, original });
    offerDownload(`${name}.docx`, bytesOf(content));
  }

  async clear() {
    if (!confirm("Remove your draft, decisions, words and progress from this browser?")) return;
    this.restore(blankRecord());
    await this.saved.clear();
    this.say("Everything has been cleared.");
  }
}

/** Tells one draft from the next without keeping its text. */
function digestOf(text) {
  let digest = text.length;
  for (let index = 0; index < text.length; index++) digest = (Math.imul(digest, 31) + text.charCodeAt(index)) | 0;
  return digest;
}

// Streamlit calls this with every new `data`, and the returned function when the page is left.
export default function ({ parentElement, data, setStateValue }) {
  const editor = (parentElement.amriteEditor ??= new Editor(parentElement, data));
  editor.link.post = setStateValue;
  editor.link.hear(data.reply);
  return () => editor.close();
}

// What the browser keeps: one JSON record in localStorage, and the opened Word file in IndexedDB.

const STORAGE_KEY = "amrite";
const STORAGE_VERSION = 1;
const SAVE_DELAY = 200; // milliseconds

function blankRecord() {
  return {
    version: STORAGE_VERSION,
    draft: {},
    history: [],
    words: [],
    hints: false,
    file: { name: "essay", crlf: false, word: false },
    options: { lang: "auto", dialect: "auto", script: "auto", suggestions: "normal", explain_in: "en", english: "quick", model: "bert-gru" },
  };
}

class Saved {
  /** `current` gives the record to save, and `failed` hears why it could not be. */
  constructor(current, failed) {
    this.current = current;
    this.failed = failed;
    this.timer = null;
    this.locked = false;
  }

  load() {
    try {
      const record = { ...blankRecord(), ...JSON.parse(localStorage.getItem(STORAGE_KEY)) };
      if (record.version <= STORAGE_VERSION) return record;
      this.locked = true;
      this.failed("A newer Amrite saved a draft in this browser. Update Amrite to open it; nothing is saved until then.");
    } catch {
      this.failed("This browser's saved draft could not be read.");
    }
    return blankRecord();
  }

  soon() {
    this.timer ??= setTimeout(() => this.flush(), SAVE_DELAY);
  }

  flush() {
    if (this.timer === null) return;
    clearTimeout(this.timer);
    this.timer = null;
    if (this.locked) return;
    const record = this.current();
    // If all of it will not fit, the text and the decisions matter most.
    const decided = record.draft.marks.filter((mark) => mark.status !== "open");
    const lean = { ...record, history: [], draft: { ...record.draft, marks: decided, checked: null } };
    for (const attempt of [record, lean]) {
      try {
        return localStorage.setItem(STORAGE_KEY, JSON.stringify(attempt));
      } catch {
        continue;
      }
    }
    this.failed("This browser cannot keep your draft: its storage is full or turned off. Download a copy.");
  }

  async clear() {
    clearTimeout(this.timer);
    this.timer = null;
    this.locked = false;
    localStorage.removeItem(STORAGE_KEY);
    await this.keepWordFile(null);
  }

  keepWordFile(content) {
    return this.#files("readwrite", (files) => (content ? files.put(content, "word") : files.clear()));
  }

  wordFile() {
    return this.#files("readonly", (files) => files.get("word"));
  }

  #files(mode, act) {
    return new Promise((resolve, reject) => {
      const opening = indexedDB.open(STORAGE_KEY, STORAGE_VERSION);
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      opening.onerror = () => reject(opening.error);
      opening.onsuccess = () => {
        const transaction = opening.result.transaction("files", mode);
        const request = act(transaction.objectStore("files"));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
        opening.result.close();
      };
    });
  }
}

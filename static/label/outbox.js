// Answers on their way to the server. Each stays in localStorage until the server has acknowledged it.

const RETRY_MS = 1500;

export class Outbox {
  #entries = new Map();
  #sending = null;
  #retry = null;
  trouble = "";

  // One storage key for each card, so that two tabs never overwrite each other's answers.
  constructor(prefix, { send, onSaved, onChange }) {
    Object.assign(this, { prefix, send, onSaved, onChange });
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    const entries = stored.map((key) => JSON.parse(localStorage.getItem(key))).sort((a, b) => a.at - b.at);
    for (const entry of entries) this.#entries.set(entry.card.card, entry);
    addEventListener("storage", (event) => this.#follow(event));
  }

  get entries() {
    return [...this.#entries.values()];
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.refusal);
  }

  get refused() {
    return this.entries.filter((entry) => entry.refusal);
  }

  add(card, body) {
    this.#keep({ card, body, at: Date.now() });
    this.flush();
  }

  discard(entry) {
    this.#entries.delete(entry.card.card);
    const key = this.prefix + entry.card.card;
    if (JSON.parse(localStorage.getItem(key))?.at === entry.at) localStorage.removeItem(key);
    this.onChange();
  }

  // Resolves once everything has been tried, whether or not it was saved.
  flush() {
    clearTimeout(this.#retry);
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
    return this.#sending;
  }

  async #sendAll() {
    for (let entry; (entry = this.waiting[0]); ) {
      const isLatest = () => this.#entries.get(entry.card.card) === entry;
      try {
        const receipt = await this.send(entry.body);
        this.trouble = "";
        if (isLatest()) this.discard(entry);
        this.onSaved(entry.card, receipt);
      } catch (error) {
        this.trouble = error.isFinal ? "" : error.message;
        if (error.isFinal && isLatest()) this.#keep({ ...entry, refusal: error.message, isLocked: error.status === 409 });
        this.onChange();
        if (!error.isFinal) {
          this.#retry = setTimeout(() => this.flush(), RETRY_MS);
          return;
        }
      }
    }
  }

  // Another tab has saved or changed an answer that this one holds too, and the old one must not be sent after it.
  #follow({ key, newValue }) {
    const entry = this.entries.find(({ card }) => this.prefix + card.card === key);
    if (!entry) return;
    if (newValue) this.#entries.set(entry.card.card, JSON.parse(newValue));
    else this.#entries.delete(entry.card.card);
    if (!this.waiting.length) this.trouble = "";
    this.onChange();
  }

  #keep(entry) {
    this.#entries.set(entry.card.card, entry);
    try {
      localStorage.setItem(this.prefix + entry.card.card, JSON.stringify(entry));
    } catch {
      // Storage is full. The answer is still sent from memory, and leaving the page warns about it.
    }
  }
}

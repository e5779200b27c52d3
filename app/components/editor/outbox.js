/**
 * Edits that the server has not yet committed. Each is numbered and kept in the browser's storage until its receipt
 * comes, so it survives a reload. The server stores an id once, so sending again is always safe.
 */

import { Problem, connect } from "../shared/api.js";

const DRAW_FIRST_MS = 50; // the edit is kept already, so the screen gets the processor before the server does
const RETRY_MS = 500;
const PATIENCE_MS = 90_000; // longer than the server waits for the database
const MOST_AT_ONCE = 100;
const outboxes = new Map();

/** One for each project, which outlives the components and goes on sending from any page. */
export function outboxFor(api) {
  if (!outboxes.has(api)) outboxes.set(api, new Outbox(api));
  return outboxes.get(api);
}

class Outbox {
  /** Told of each change of state, with the edits just answered: `({edit, receipt}[]) => void`. */
  listeners = new Set();
  /** Edits that the server would not store, until the annotator has seen them. */
  refusals = [];
  #call;
  #prefix;
  #sender = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  #count = 0;
  #pending;
  #sending = null;
  #offline = false;
  #retry;
  /** Why the last edits could not be sent. */
  #trouble = "";

  constructor(api) {
    this.#call = connect(api);
    this.#prefix = `hoplens:${api}`;
    const leftOver = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    this.#pending = leftOver
      .sort()
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .filter(Boolean);
    addEventListener("beforeunload", (event) => this.#offline && event.preventDefault());
    this.#send();
  }

  get size() {
    return this.#pending.length;
  }

  /** @returns {"saved"|"saving"|"offline"} */
  get state() {
    if (!this.size) return "saved";
    return this.#offline ? "offline" : "saving";
  }

  /** Numbers the edit and keeps it. Throws if it cannot be kept. @returns {string} its id */
  add(unnumbered) {
    const edit = { ...unnumbered, id: `${this.#sender}-${String(++this.#count).padStart(8, "0")}` };
    try {
      localStorage.setItem(this.#prefix + edit.id, JSON.stringify(edit));
    } catch {
      throw new Problem("The browser has no room for more unsent edits. This one was not made.");
    }
    this.#pending.push(edit);
    setTimeout(() => this.#send(), DRAW_FIRST_MS);
    return edit.id;
  }

  /** Resolves once every edit is committed. Rejects if the server cannot be reached. */
  async flush() {
    await this.#send();
    if (this.#offline) throw new Problem(`${this.#trouble} Your edits are kept, and sent as soon as they can be.`);
  }

  #send() {
    if (this.size) this.#sending ??= this.#sendAll();
    return this.#sending;
  }

  async #sendAll() {
    clearTimeout(this.#retry);
    do {
      const edits = this.#pending.slice(0, MOST_AT_ONCE);
      const receipts = await this.#call("save", { edits }, AbortSignal.timeout(PATIENCE_MS)).catch((error) => {
        this.#trouble = error.message;
        return [];
      });
      this.#offline = !receipts.length;
      const answered = receipts.map((receipt, index) => ({ edit: edits[index], receipt }));
      for (const { edit } of answered) localStorage.removeItem(this.#prefix + edit.id);
      this.#pending.splice(0, answered.length);
      this.refusals.push(...answered.filter(({ receipt }) => receipt.outcome === "refused"));
      // Apart from this loop, so that a listener's fault cannot stop the sending.
      for (const listener of this.listeners) queueMicrotask(() => listener(answered));
    } while (this.size && !this.#offline);
    this.#sending = null;
    if (this.#offline) this.#retry = setTimeout(() => this.#send(), RETRY_MS);
  }
}

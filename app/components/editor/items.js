/** Fetching the sentences to edit. */

import { LIST_LAYERS } from "../shared/layers.js";
import { withLists } from "./sentence.js";

/**
 * The server's `Item`, which the editor keeps up to date as it edits.
 * @typedef {{id: ?number, version: ?string, sentence: import("./sentence.js").Sentence, status: string, flag: ?string,
 *   source: string, awaits_suggestions: boolean, supervision: ?object, cited: ?string[], conflict: ?object,
 *   labelsSent?: boolean}} Item
 */

/** @returns {Item} */
export const prepared = (item) => ({ ...item, sentence: withLists(item.sentence) });

export class ItemSource {
  #call;
  #outbox;
  #suggesting = Promise.resolve();
  /** Why the model gives no suggestions, if it does not. */
  modelProblem = "";
  onSuggested = () => {};

  constructor(call, outbox) {
    this.#call = call;
    this.#outbox = outbox;
  }

  /** Unsent edits go first, or the answer would be out of date. @returns {Promise<Item[]>} */
  async fetch(name, parameters) {
    await this.#outbox.flush();
    const items = [await this.#call(name, parameters)].flat().map(prepared);
    this.suggestFor(items);
    return items;
  }

  /** Suggestions follow their sentences, which so need not wait for the model to load. */
  suggestFor(items) {
    const waiting = items.filter((item) => item.awaits_suggestions);
    if (!waiting.length) return;
    // One request at a time: a browser has six connections, and saving needs one.
    this.#suggesting = this.#suggesting.then(async () => {
      let suggested = [];
      try {
        suggested = await this.#call("suggested_items", { ids: waiting.map((item) => item.id) });
        this.modelProblem = "";
      } catch (error) {
        this.modelProblem = error.message;
      }
      for (const item of waiting)
        fillIn(
          item,
          suggested.find(({ id }) => id === item.id),
        );
      queueMicrotask(this.onSuggested);
    });
  }
}

/** Never over an edit made in the meantime. */
function fillIn(item, suggested) {
  item.awaits_suggestions = false;
  if (!suggested || item.labelsSent) return;
  if (suggested.sentence.tokens.length !== item.sentence.tokens.length) return;
  const kept = LIST_LAYERS.filter((layer) => item.sentence[layer].length).map((layer) => [layer, item.sentence[layer]]);
  item.sentence = { ...withLists(suggested.sentence), ...Object.fromEntries(kept) };
}

/** The editor on a run's question. Its styles are its own, so it lives in a shadow root. */

import { Editor } from "../editor/editor.js";
import { prepared } from "../editor/items.js";
import { outboxFor } from "../editor/outbox.js";
import { el } from "../shared/dom.js";

export class Labels {
  /** Whether the runs on screen differ by corrections made here. */
  isCorrecting = false;
  #hasCorrected = false;
  #editor;

  /** @param {(...overrides: object[]) => void} replay a visitor's correction is not stored, and comes as an override */
  constructor(api, styles, isReadOnly, replay) {
    const editor = (this.#editor = new Editor(api, [], isReadOnly ? trialOutbox(() => editor.afterCommit()) : outboxFor(api)));
    editor.element.classList.add("embedded");
    editor.onCommitted = () => {
      replay(...(isReadOnly ? [{ action: "relabel", analysis: editor.sentence }] : []));
      this.#hasCorrected = true;
    };
    const host = el("div");
    host.attachShadow({ mode: "open" }).append(...styles.map((href) => el("link", { rel: "stylesheet", href })), editor.element);
    const fate = isReadOnly ? "Nothing is stored." : "It is stored, and every later run uses it.";
    const heading = el("h4", {}, "How the question was read", el("span.note", {}, `Correct a label, and the run is replayed. ${fate}`));
    this.element = el("section.labelling", { "aria-label": "Labels" }, heading, host);
  }

  setRuns(runs) {
    const [editor, item] = [this.#editor, runs.at(-1)?.item];
    [this.isCorrecting, this.#hasCorrected] = [this.#hasCorrected && runs.length > 1, false];
    this.element.hidden = !item;
    if (!item) return;
    // A replay may bring back a version that the annotator has long moved on from.
    const isNews = editor.outbox.state === "trial" ? !this.isCorrecting : !editor.seenVersions.has(item.version) && !editor.outbox.size;
    if (isNews || editor.item?.sentence.text !== item.sentence.text) editor.show(prepared(structuredClone(item)));
  }
}

/** It takes edits, and sends none. */
function trialOutbox(onEdit) {
  const add = () => {
    onEdit();
    return "trial";
  };
  return { state: "trial", size: 0, listeners: new Set(), refusals: [], add, flush: async () => {} };
}

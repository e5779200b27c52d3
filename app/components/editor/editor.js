/** The editor's state, and the path of every edit: from a key or a click, to the screen and the outbox. */

import { Problem, connect, reporting } from "../shared/api.js";
import { el } from "../shared/dom.js";
import { keyName } from "../shared/keys.js";
import { LAYERS, LIST_LAYERS } from "../shared/layers.js";
import { pick } from "../shared/picker.js";
import { Canvas } from "./canvas.js";
import { settled } from "./changes.js";
import { actionFor } from "./commands.js";
import { ItemSource } from "./items.js";
import { outboxFor } from "./outbox.js";
import { Panels } from "./panels.js";
import { patchBetween } from "./patch.js";
import { listenToPointer } from "./pointer.js";
import { Queue } from "./queue.js";
import { Selection, stopFor } from "./selection.js";
import { withLists } from "./sentence.js";
import { treeProblems } from "./trees.js";

const HIDDEN_LAYERS = "hoplens:hidden layers";
const SETTLE_MS = 300; // a burst of edits is followed up once

export class Editor {
  element = el("div.hoplens.editor.stack");
  canvas = new Canvas();
  selection = new Selection();
  /** Undefined while loading; null when no sentence is left. @type {import("./items.js").Item|null|undefined} */
  item;
  /** Without one, the editor stays on its sentence. @type {?Queue} */
  queue = null;
  /** The arc being drawn. @type {?{layer: string, from: number[], hints: Map<string, number[]>}} */
  linking = null;
  /** Label sets, progress and conflicts. */
  overview = null;
  notice = null;
  isComparing = false;
  /** Each version that has been on screen. */
  seenVersions = new Set();
  onCommitted = () => {};
  onShow = () => {};
  /** Escape with nothing selected. Tab is the editor's own, so this is the keyboard's way out. */
  leave = () => setTimeout(() => this.element.querySelector("button:enabled, select").focus());
  #panels;
  #hidden = JSON.parse(localStorage.getItem(HIDDEN_LAYERS)) ?? [];
  #colours = {};
  #heldKeys = null;
  #settling;

  /** @param {Node[]} leading controls to put at the start of the top bar */
  constructor(api, leading = [], outbox = outboxFor(api)) {
    this.call = connect(api);
    this.outbox = outbox;
    this.source = new ItemSource(this.call, this.outbox);
    this.source.onSuggested = () => this.render();
    this.#panels = new Panels(this, leading);
    this.element.onKey = (event) => this.#onKey(event);
    listenToPointer(this);
    this.outbox.listeners.add(this.#onReceipts);
    if (this.#hidden.includes(this.selection.layer)) this.selection.layer = this.layers[0];
    this.ready = this.#refreshOverview();
  }

  get sentence() {
    return this.item.sentence;
  }

  /** The visible ones. */
  get layers() {
    return LAYERS.filter((layer) => !this.#hidden.includes(layer));
  }

  labelsOf(layer) {
    return this.overview?.label_sets[layer] ?? [];
  }

  /** Works through the sentences that match `filter`, starting at `id` if given. */
  async start(filter, id, order = "file") {
    this.queue = new Queue(this.source, filter, () => ({ order, layers: this.layers }));
    await this.whileWaiting(async () => {
      await this.ready;
      await this.open(id);
    });
  }

  /** Fetches a sentence afresh. If it is gone, or there is no `id`, the queue's next stands in. */
  async open(id) {
    const [item] = id ? await this.source.fetch("items", { ids: [id] }) : [];
    this.queue?.forget();
    if (item || !this.queue) return this.show(item ?? this.item);
    await this.queue.prepare();
    this.show(this.queue.next());
  }

  show(item) {
    const { cursor } = this.selection;
    const isSame = item && item.sentence.text === this.item?.sentence.text;
    Object.assign(this, { item, linking: null, notice: null, isComparing: false });
    this.seenVersions.add(item?.version);
    this.selection.clear();
    if (isSame && cursor !== null)
      this.selection.moveTo(item.sentence, Math.min(cursor, item.sentence.tokens.length - 1));
    if (!isSame) this.canvas.element.scrollTop = 0;
    this.queue?.visit(item);
    this.onShow(item);
    this.render();
  }

  /**
   * Makes one edit: at once on screen, and through the outbox on the server.
   * @param {{description: string, sentence?: object, focus?: object, status?: string, flag?: ?string,
   *   supervision?: object}} change
   */
  commit(change) {
    const { item, selection } = this;
    if (item.conflict) throw new Problem("Settle the conflict first.");
    const sentence = change.sentence ? settled(item.sentence, change.sentence) : item.sentence;
    const patch = patchBetween(item.sentence, sentence);
    if (change.sentence && !change.status && !patch) return;
    const stillAccepted = item.status === "accepted" && sentence.confirmed.length >= item.sentence.confirmed.length;
    const status = change.status ?? (patch && !stillAccepted ? "edited" : item.status);
    const { description, supervision, flag = item.flag } = change;
    // The server has not stored the tokens and suggestions that it sent, so the first patch brings them back.
    const shown = (patch && !item.labelsSent) || item.version === null ? item.sentence : undefined;
    item.version = this.outbox.add({ base: item.version, description, status, flag, shown, patch, supervision });
    Object.assign(item, { sentence, status, flag, supervision: supervision ?? item.supervision });
    item.labelsSent ||= Boolean(patch);
    this.seenVersions.add(item.version);
    if (change.focus) selection.goTo(stopFor(selection.layer, change.focus));
    else if (patch && LIST_LAYERS.includes(selection.layer)) selection.label = null;
    this.notice = { text: description };
  }

  /** Runs a command, shows its outcome, and gives the keyboard back to the sentence. */
  async run(command) {
    if (this.#heldKeys) return;
    this.notice = null;
    this.canvas.element.focus({ preventScroll: true });
    let outcome;
    const report = (text) => (this.notice = { text, isProblem: true });
    const finished = reporting(report, () => (outcome = command(this)));
    this.#follow();
    if (!(outcome instanceof Promise)) return;
    await finished;
    this.#follow();
  }

  /** Keys pressed while the server is at work are held, and count if the same sentence is still there afterwards. */
  async whileWaiting(task) {
    const [before, held] = [this.item?.id, []];
    this.#heldKeys = held;
    try {
      return await task();
    } finally {
      this.#heldKeys = null;
      if (this.item?.id === before) for (const key of held) this.#press(key);
    }
  }

  pick(options) {
    this.render();
    return pick(this.element, { near: this.canvas.freeSpot, ...options });
  }

  say(text) {
    this.notice = { text };
    this.render();
  }

  /** Shows a row, and makes it the one that keys act on. */
  activate(layer) {
    if (this.#hidden.includes(layer)) this.toggleLayer(layer);
    if (layer !== this.selection.layer) Object.assign(this.selection, { layer, label: null });
  }

  toggleLayer(layer) {
    const wasHidden = this.#hidden.includes(layer);
    if (!wasHidden && this.layers.length === 1) throw new Problem("One row must stay.");
    this.#hidden = wasHidden ? this.#hidden.filter((other) => other !== layer) : [...this.#hidden, layer];
    localStorage.setItem(HIDDEN_LAYERS, JSON.stringify(this.#hidden));
    if (this.#hidden.includes(this.selection.layer)) this.activate(this.layers[0]);
  }

  /** Switches between the stored version and the conflicting one. */
  compare() {
    this.isComparing = !this.isComparing;
    this.selection.clear();
  }

  afterCommit() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#refreshOverview();
      this.onCommitted();
    }, SETTLE_MS);
  }

  render() {
    const { item, layers, selection, linking } = this;
    const sentence = this.isComparing ? withLists(item.conflict.sentence) : (item?.sentence ?? withLists({ text: "" }));
    const problems = treeProblems(sentence).filter(({ layer }) => layers.includes(layer));
    const culprits = problems.flatMap((problem) => problem.culprits);
    this.canvas.element.classList.toggle("linking", Boolean(linking));
    this.canvas.draw({ sentence, layers, selection, linking, culprits, colours: this.#colours });
    this.#panels.render(problems);
  }

  #follow() {
    this.render();
    this.canvas.focused?.scrollIntoView({ block: "nearest" });
  }

  #onKey(event) {
    const key = keyName(event);
    const target = event.composedPath()[0];
    const belongsToControl = target.matches("select") || (target.matches("button, input") && /^[A-Z][a-z]/.test(key));
    if (belongsToControl && !/^(Ctrl|Escape)/.test(key)) return;
    if (event.repeat && key === "Enter") return; // a key held down must not accept what nobody has read
    const isBrowsers = this.#heldKeys && /^(Ctrl|F\d)/.test(key); // a reload must work while the server is slow
    if (this.#press(key) && !isBrowsers) event.preventDefault();
  }

  /** @returns {boolean} whether the key was taken */
  #press(key) {
    if (this.#heldKeys) return this.#heldKeys.push(key) > 0;
    const action = !this.isComparing && !this.element.querySelector("dialog") && actionFor(this, key);
    if (action) this.run(action);
    return Boolean(action);
  }

  #onReceipts = (answered) => {
    if (!this.element.isConnected) return void this.outbox.listeners.delete(this.#onReceipts);
    this.#panels.renderSaveMark();
    if (!answered.length) return;
    const latest = answered.find(({ edit }) => edit.id === this.item?.version);
    if (this.item?.id === null) this.item.id = latest?.receipt.sentence_id ?? null;
    const failed = answered.filter(({ receipt }) => receipt.outcome !== "saved");
    if (failed.length) this.#recover(failed);
    this.afterCommit();
  };

  /** What is on screen, or remembered, is no longer what is stored. */
  async #recover(failed) {
    this.queue?.forget();
    this.render();
    if (!failed.some(({ edit }) => edit.id === this.item?.version)) return;
    for (const dialog of this.element.querySelectorAll("dialog")) dialog.finish();
    await reporting(
      (text) => this.say(text),
      () => this.open(this.item.id),
    );
  }

  async #refreshOverview() {
    await reporting(
      () => {}, // the save mark already says that the server is away
      async () => {
        await this.outbox.flush();
        this.overview = await this.call("overview");
        for (const layer of LAYERS) this.#colours[layer] = new Map(this.labelsOf(layer).map((l) => [l.name, l.colour]));
        this.render();
      },
    );
  }
}

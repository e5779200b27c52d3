/** Confirmed labels that are probably wrong, each one key from its fix. */

import { marked } from "../browse/rows.js";
import { connect } from "../shared/api.js";
import { el, show } from "../shared/dom.js";
import { LAYERS, LAYER_TITLES } from "../shared/layers.js";

const POLL_MS = 1000;

export class Mistakes {
  title = "Likely mistakes";
  #page;
  #call;
  #labels;
  #found = [];
  #at = 0;
  /** How to take back each thing done here, the latest last. */
  #undoing = [];
  #polling;
  #layer = el(
    "select",
    { "aria-label": "Layer", onchange: () => this.#page.open("mistakes") },
    el("option", { value: "" }, "All layers"),
    LAYERS.map((layer) => el("option", { value: layer }, LAYER_TITLES[layer])),
  );
  #status = el("div.row.spacer");
  #actions = el("div.row");
  #list = el("div.list");
  element = el("div.stack", {}, el("div.row", {}, this.#layer, this.#status, this.#actions), this.#list);

  constructor(page, api, labels) {
    [this.#page, this.#call, this.#labels] = [page, connect(api), labels];
    const onCurrent = (task) => () => this.#found[this.#at] && task(this.#found[this.#at]);
    this.keys = {
      ArrowDown: () => this.#moveTo(this.#at + 1),
      ArrowUp: () => this.#moveTo(this.#at - 1),
      Enter: onCurrent(({ suspect, proposed }) => this.#settle(`Changed to ${proposed}.`, "fix_mistake", { suspect }, () => this.#call("undo", { sentence_id: suspect.sentence_id }))),
      k: onCurrent(({ suspect, given }) => this.#settle(`Kept ${given}.`, "dismiss_mistake", { suspect }, () => this.#call("dismiss_mistake", { suspect, dismissed: false }))),
      e: onCurrent(async ({ suspect }) => {
        await this.#call("prepare_to_edit", { sentence_id: suspect.sentence_id });
        page.edit(api, suspect.sentence_id);
      }),
      "Ctrl+z": async () => {
        if (!this.#undoing.length) return page.tell("There is nothing to undo here.");
        await this.#undoing.pop()();
        page.tell("Undone.");
        await this.refresh();
      },
    };
  }

  load() {
    this.#at = 0;
    return this.refresh();
  }

  async refresh() {
    const [check, found] = await Promise.all([
      this.#call("last_check"),
      this.#call("likely_mistakes", { layer: this.#layer.value || null }),
    ]);
    this.#found = found;
    this.#showStatus(check?.training);
    const button = (...given) => this.#page.button(this, ...given);
    show(this.#actions, found.length > 0 && [button("Ctrl+z", "Undo", "button.quiet"), button("e", "Edit"), button("k", "Keep"), button("Enter", "Fix", "button.primary")]);
    const none = check?.training.state === "done" ? "No likely mistake is left." : "A check trains on some of the confirmed labels and judges the others, by turns.";
    show(this.#list, found.length ? found.map((mistake, index) => this.#row(mistake, index)) : el("p.empty", {}, none));
    this.#moveTo(this.#at);
  }

  #showStatus(training) {
    const state = training && (training.state ?? "starting");
    const isRunning = state === "starting" || state === "running";
    const onclick = () => this.#page.attempt(() => this.#call("start_check").then(() => this.refresh()));
    const when = training && new Date(training.made_at * 1000).toLocaleString();
    const text = isRunning ? (training.activity ?? "Starting.") : state === "failed" ? training.activity : state === "done" && `Checked ${when}.`;
    show(
      this.#status,
      el("button", { onclick, disabled: isRunning ? "" : null }, "Check the labels of ", el("bdi", {}, this.#labels)),
      isRunning && el("progress", { value: training.share_done ?? 0 }),
      el("span.muted", {}, text),
    );
    clearTimeout(this.#polling);
    if (isRunning) this.#polling = setTimeout(() => this.element.isConnected && this.#page.attempt(() => this.refresh()), POLL_MS);
  }

  #row({ suspect, excerpt, given, proposed }, index) {
    const why = suspect.twin ? `as in #${suspect.twin}` : suspect.proposed ? `model, ${Math.floor(100 * suspect.doubt)}%` : "model";
    return el(
      "div.sentence",
      { onclick: () => this.#moveTo(index) },
      el("span.number.muted", {}, `#${suspect.sentence_id}`),
      el("span.excerpt", { dir: "auto" }, marked(excerpt)),
      el("span.change", {}, el("del", {}, el("bdi", {}, given)), " → ", el("strong", {}, el("bdi", {}, proposed))),
      el("span.why.muted", {}, why),
    );
  }

  #moveTo(index) {
    this.#at = Math.max(0, Math.min(index, this.#found.length - 1));
    [...this.#list.children].forEach((row, place) => row.setAttribute("aria-current", place === this.#at && this.#found.length > 0));
    this.#list.children[this.#at].scrollIntoView({ block: "nearest" });
  }

  async #settle(outcome, name, parameters, undo) {
    await this.#call(name, parameters);
    this.#undoing.push(undo);
    this.#page.tell(el("bdi", {}, `#${parameters.suspect.sentence_id}: ${outcome}`));
    await this.refresh();
  }
}

/** One sentence at a time, and of it only what the annotators differ on. */

import { marked } from "../browse/rows.js";
import { Problem, connect } from "../shared/api.js";
import { el, show } from "../shared/dom.js";
import { LAYER_TITLES, counted } from "../shared/layers.js";

export class Adjudication {
  title = "Adjudicate";
  element = el("div.stack");
  #page;
  #call;
  /** The sentences to go through, how many there are in all, and where they come from. */
  #queue = { ids: [] };
  #at = 0;
  #dispute = null;
  #picks = [];
  #row = 0;
  #hasPicked = false;

  constructor(page, api) {
    [this.#page, this.#call] = [page, connect(api)];
    const digits = Array.from({ length: 9 }, (_, n) => [String(n + 1), () => this.#pick(this.#row, n)]);
    const moveBy = (rows) => () => this.#dispute && this.#show(Math.max(0, Math.min(this.#row + rows, this.#picks.length - 1)));
    this.keys = {
      ...Object.fromEntries(digits),
      ArrowDown: moveBy(1),
      ArrowUp: moveBy(-1),
      Enter: () => this.#dispute && this.#save().then(() => this.#goTo(this.#at + 1)),
      e: () => this.#dispute && (this.#isUntouchedGold ? Promise.resolve() : this.#save()).then(() => page.edit(api, this.#dispute.id)),
      n: () => this.#goTo(this.#at + 1),
      b: () => this.#goTo(Math.max(0, this.#at - 1)),
      "Ctrl+z": async () => {
        const { description, sentence_id } = await this.#call("undo");
        if (sentence_id && !this.#queue.ids.includes(sentence_id)) this.#queue.ids.splice(this.#at, 0, sentence_id);
        await this.#goTo(sentence_id ? this.#queue.ids.indexOf(sentence_id) : this.#at);
        page.tell(el("bdi", {}, `Undid: ${description}`));
      },
    };
  }

  /** @param {{ids: number[], title: string}} [given] in place of the sentences that wait for a decision */
  async load(given) {
    this.#queue = given ?? (await this.#call("open_disputes"));
    await this.#goTo(0);
  }

  refresh() {
    return this.#goTo(this.#at);
  }

  get #isUntouchedGold() {
    return this.#dispute.is_settled && !this.#hasPicked;
  }

  async #goTo(index) {
    const { ids, total } = this.#queue;
    if (index >= ids.length && total > ids.length) return this.load();
    this.#at = Math.min(index, ids.length);
    this.#dispute = index < ids.length ? await this.#call("dispute", { sentence_id: ids[index] }) : null;
    // A majority is offered. A tie is the adjudicator's to break.
    const favourite = ({ options }) => (options[0].annotators.length > options[1].annotators.length ? 0 : null);
    this.#picks = this.#dispute?.differences.map(favourite) ?? [];
    this.#hasPicked = false;
    this.#show(0);
  }

  #pick(row, option) {
    if (!this.#dispute?.differences[row]?.options[option]) return;
    [this.#picks[row], this.#hasPicked] = [option, true];
    this.#show(Math.min(row + 1, this.#picks.length - 1));
  }

  async #save() {
    if (this.#picks.includes(null)) {
      this.#show(this.#picks.indexOf(null));
      throw new Problem("Choose an option for each difference first.");
    }
    const { id, versions } = this.#dispute;
    try {
      await this.#call("adjudicate", { sentence_id: id, versions, picks: this.#picks });
    } catch (error) {
      const now = await this.#call("dispute", { sentence_id: id });
      if (String(now.versions) !== String(versions)) await this.refresh();
      throw error;
    }
    this.#page.tell(`#${id} has its gold version.`);
  }

  #show(current) {
    this.#row = current;
    const { ids, total = ids.length, title } = this.#queue;
    if (!this.#dispute) {
      const text = ids.length ? "That was the last one." : "Nothing waits for a decision. Identical labels become gold by themselves.";
      return show(this.element, el("p.empty", {}, text));
    }
    const { id, text, differences, is_settled } = this.#dispute;
    const button = (...given) => this.#page.button(this, ...given);
    const option = (row) => ({ text, annotators }, place) =>
      el(
        "button.option",
        { onclick: (event) => (event.currentTarget.closest("[tabindex]").focus(), this.#pick(row, place)), "aria-pressed": String(this.#picks[row] === place) },
        el("kbd", {}, String(place + 1)),
        el("bdi", {}, text),
        el("bdi.muted", {}, annotators.join(", ")),
      );
    const difference = ({ layer, excerpt, options }, row) =>
      el(
        "div.sentence.difference",
        { "aria-current": String(row === current) },
        el("span.layer.muted", {}, LAYER_TITLES[layer] ?? "Tokens"),
        el("span.excerpt", { dir: "auto" }, layer ? marked(excerpt) : "The tokens differ, so one version is taken whole."),
        el("div.row.options", {}, options.map(option(row))),
      );
    show(
      this.element,
      el(
        "div.row",
        {},
        el("strong", {}, `${this.#at + 1} of ${counted(total, "sentence")}`),
        el("bdi.muted", {}, `#${id}`, title && ` · ${title}`),
        is_settled && el("span.tag.accepted", {}, "has a gold version"),
        el("span.spacer"),
        button("Ctrl+z", "Undo", "button.quiet"),
        button("b", "Back"),
        button("n", "Next"),
        button("e", "Make gold and edit"),
        button("Enter", "Make gold", "button.primary"),
      ),
      el("p.whole", { dir: "auto" }, text),
      el("div.list", {}, differences.length ? differences.map(difference) : el("p.empty", {}, "The annotators now agree.")),
    );
    this.element.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  }
}

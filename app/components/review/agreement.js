/** Agreement by layer, pair and label, with a confusion matrix that leads to the sentences. */

import { el, show } from "../shared/dom.js";
import { LAYERS, LAYER_TITLES, counted } from "../shared/layers.js";

const F1_TITLES = { entities: "Span F1", constituents: "Span F1", relations: "Relation F1", pos: "Same tag", dependencies: "Labelled attachment" };
const MOST_IN_MATRIX = 20;
const figure = (value) => (value === null ? "–" : value.toFixed(2));
const named = (label) => el("bdi", {}, label || "no label");
const table = (selector, titles, rows) => el(selector, {}, el("thead", {}, el("tr", {}, titles.map((title) => el("th", {}, title)))), el("tbody", {}, rows));

export class Agreement {
  title = "Agreement";
  element = el("div.stack");
  #page;
  #call;
  #layer = "entities";

  constructor(page, call) {
    [this.#page, this.#call] = [page, call];
  }

  async load() {
    this.#show(await this.#call("layer_agreement", { layer: this.#layer }), 0);
  }

  #show(agreement, chosen) {
    const layerButton = (layer) => {
      const onclick = () => this.#page.attempt(() => ((this.#layer = layer), this.load()));
      return el("button.small", { onclick, "aria-pressed": String(layer === this.#layer) }, LAYER_TITLES[layer]);
    };
    const pair = agreement.pairs[chosen];
    const alpha = pair && el("span", {}, "Krippendorff's α over all annotators: ", el("strong.alpha", {}, figure(agreement.alpha)));
    show(
      this.element,
      el("div.row", {}, LAYERS.map(layerButton), el("span.spacer"), alpha),
      pair
        ? [this.#pairs(agreement, chosen), el("div.beside", {}, this.#labels(pair), this.#matrix(pair))]
        : el("p.empty", {}, "No sentence has this layer confirmed by two annotators yet. The Team page sets the overlap."),
    );
  }

  #pairs(agreement, chosen) {
    const hasHeads = this.#layer === "dependencies";
    const row = ({ annotators, sentences, kappa, f1, attachment }, index) => {
      const name = annotators.length ? [named(annotators[0]), " and ", named(annotators[1])] : "All pairs";
      const choose = el("button.small.quiet", { onclick: () => this.#show(agreement, index), "aria-pressed": String(index === chosen) }, name);
      const cells = [choose, sentences.toLocaleString("en"), figure(kappa), figure(f1), ...(hasHeads ? [figure(attachment)] : [])];
      return el("tr", {}, cells.map((cell) => el("td", {}, cell)));
    };
    const titles = ["Pair", "Sentences", "Cohen's κ", F1_TITLES[this.#layer], ...(hasHeads ? ["Same head"] : [])];
    return el("div.pairs", {}, table("table", titles, agreement.pairs.map(row)));
  }

  #labels({ labels }) {
    const row = ({ label, uses, f1, kappa }) => el("tr", {}, [named(label), uses.toLocaleString("en"), figure(f1), figure(kappa)].map((cell) => el("td", {}, cell)));
    return table("table.by-label", ["Label", "Uses", "F1", "κ"], labels.map(row));
  }

  #matrix({ annotators, confusion }) {
    const weights = new Map();
    for (const { first, second, count } of confusion)
      for (const label of [first, second]) weights.set(label, (weights.get(label) ?? 0) + (first === second ? 0 : count));
    const labels = [...weights.keys()].sort((a, b) => weights.get(b) - weights.get(a)).slice(0, MOST_IN_MATRIX).sort();
    const most = Math.max(1, ...confusion.filter((cell) => cell.first !== cell.second).map((cell) => cell.count));
    const cellAt = (first, second) => {
      const cell = confusion.find((one) => one.first === first && one.second === second);
      if (!cell || first === second) return el("td.muted", {}, cell?.count.toLocaleString("en"));
      const title = `${first || "no label"} against ${second || "no label"}`;
      const onclick = () => this.#page.open("adjudication", { ids: cell.sentences, title });
      const attributes = { onclick, title: `${title}: ${counted(cell.sentences.length, "sentence")}`, style: `--share:${12 + (38 * cell.count) / most}%` };
      return el("td", {}, el("button.small", attributes, cell.count.toLocaleString("en")));
    };
    const [down, across] = annotators.length ? annotators : ["first of each pair", "second"];
    const rows = labels.map((first) => el("tr", {}, el("th", {}, named(first)), labels.map((second) => cellAt(first, second))));
    const cut = weights.size > labels.length && ` These are the ${labels.length} most confused labels.`;
    return el(
      "div.stack.confusion",
      {},
      table("table.matrix", ["", ...labels.map(named)], rows),
      el("p.muted", {}, "Rows: ", named(down), ". Columns: ", named(across), ". A coloured cell opens its sentences.", cut),
    );
  }
}

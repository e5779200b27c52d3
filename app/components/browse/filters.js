/** The controls that choose which sentences are listed. */

import { el, show } from "../shared/dom.js";
import { LAYERS, LAYER_TITLES } from "../shared/layers.js";
import { labelOption, matching, pick } from "../shared/picker.js";
import { readParameter, writeParameters } from "../shared/url.js";

const STATUSES = ["new", "edited", "accepted", "skipped"];

/** An option for each label of `layers`, whose value is `{layer, label}`. */
export function labelOptions(labelSets, layers) {
  return layers.flatMap((layer) =>
    labelSets[layer].map(labelOption).map(({ text, colour }) => {
      return { value: { layer, label: text }, text, colour, detail: LAYER_TITLES[layer] };
    }),
  );
}

export class Filters {
  #label = LAYERS.includes(readParameter("layer"))
    ? { layer: readParameter("layer"), label: readParameter("label") ?? "" }
    : {};
  #labelButton = el("button.label-filter", { onclick: () => this.#chooseLabel() });
  #controls;
  #labelSets;
  #onChange;

  /** @param {() => Promise<object>} labelSets */
  constructor({ sources, annotators }, labelSets, onChange) {
    this.#labelSets = labelSets;
    this.#onChange = onChange;
    const choice = (name, any, values) => {
      const option = (value) => el("option", { value, selected: value === readParameter(name) ? "" : null }, value);
      return el("select", { "aria-label": name }, el("option", { value: "" }, any), values.map(option));
    };
    this.#controls = {
      text: el("input.text-filter", {
        type: "search",
        placeholder: "Find text",
        "aria-label": "text",
        dir: "auto",
        value: readParameter("text"),
      }),
      status: choice("status", "Any status", STATUSES),
      annotator: choice("annotator", "Any annotator", annotators),
      source: choice("source", "Any source", sources),
      flagged: el("input", { type: "checkbox", checked: readParameter("flagged") && "" }),
    };
    const { text, status, annotator, source, flagged } = this.#controls;
    const flag = el("label.row", {}, flagged, "Flagged");
    this.element = el(
      "div.row.filters",
      { oninput: () => this.#changed() },
      text,
      this.#labelButton,
      status,
      annotators.length > 0 && annotator,
      source,
      flag,
    );
    this.#showLabel();
  }

  /** The server's `SentenceFilter`. */
  get value() {
    const { text, status, annotator, source, flagged } = this.#controls;
    return {
      search: { text: text.value, ...this.#label },
      statuses: status.value ? [status.value] : [],
      annotator: annotator.value || null,
      source: source.value || null,
      flagged: flagged.checked,
    };
  }

  focus() {
    this.#controls.text.focus();
  }

  #changed() {
    const { search, statuses, ...rest } = this.value;
    writeParameters({ layer: null, label: null, ...search, status: statuses[0], ...rest });
    this.#onChange();
  }

  #showLabel() {
    const { layer, label } = this.#label;
    this.#labelButton.setAttribute("aria-pressed", Boolean(layer));
    show(this.#labelButton, el("bdi", {}, layer ? `${LAYER_TITLES[layer]}: ${label}` : "Any label"));
  }

  async #chooseLabel() {
    const options = this.#labelSets().then((sets) => [
      { value: {}, text: "Any label" },
      ...labelOptions(sets, ["entities", "pos", "relations", "dependencies", "constituents"]),
    ]);
    const search = async (typed) => matching(await options, typed);
    const near = this.#labelButton.getBoundingClientRect();
    const chosen = await pick(this.element.parentElement, { title: "Type to find a label", search, near });
    if (!chosen) return;
    this.#label = chosen;
    this.#showLabel();
    this.#changed();
  }
}

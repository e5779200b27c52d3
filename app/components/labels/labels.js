/** The Labels page: each layer's label set, as a table in which every change is stored at once. */

import { outboxFor } from "../editor/outbox.js";
import { connect, reporting } from "../shared/api.js";
import { el, mounted, show, update } from "../shared/dom.js";
import { keyName, ownPageKeys } from "../shared/keys.js";
import { LAYERS, LAYER_TITLES } from "../shared/layers.js";
import { labelOption, matching, pick } from "../shared/picker.js";
import { readParameter, writeParameters } from "../shared/url.js";

const HEADINGS = ["Colour", "Name", "Key", "Guideline", "Uses", ""];

export default function render({ parentElement, data }) {
  mounted(parentElement, () => new LabelSets(data.api));
}

class LabelSets {
  #call;
  #layer = LAYERS.find((layer) => layer === readParameter("layer")) ?? "entities";
  #sets = null;
  #counts = null;
  #work;
  #tabs = el("div.row", { role: "tablist" });
  #find = el("input.find", {
    placeholder: "Find a label, or name a new one",
    "aria-label": "Find or add",
    dir: "auto",
  });
  #add = el("button.primary", { onclick: () => this.#addLabel() }, "Add");
  #message = el("bdi.spacer.message", { role: "status" });
  #rows = el("tbody");

  constructor(api) {
    this.#call = connect(api);
    this.#find.addEventListener("input", () => this.#render());
    const revert = (verb, title) => el("button", { onclick: () => this.#revert(verb) }, title);
    this.element = el(
      "div.hoplens.stack.label-sets",
      {},
      el("div.row", {}, this.#tabs, el("span.spacer"), this.#find, this.#add),
      el("div.row.status", {}, this.#message, revert("undo", "Undo"), revert("redo", "Redo")),
      el(
        "table",
        {},
        el(
          "thead",
          {},
          el(
            "tr",
            {},
            HEADINGS.map((text) => el("th", {}, text)),
          ),
        ),
        this.#rows,
      ),
    );
    this.element.onKey = (event) =>
      keyName(event) === "Enter" && event.composedPath()[0] === this.#find && this.#addLabel();
    ownPageKeys(this.element);
    this.#work = Promise.resolve();
    this.#change(async () => {
      await outboxFor(api).flush();
      return "Changes are stored at once. Renaming or merging a label carries its uses along.";
    });
  }

  /** Runs changes one after another, and shows the sets as they then are. `task` gives the message to show. */
  #change(task) {
    const tell = (text, isProblem) => {
      this.#message.textContent = text;
      this.#message.classList.toggle("problem", isProblem);
    };
    const attempt = (step) => reporting((text) => tell(text, true), step);
    this.#work = this.#work.then(async () => {
      const message = await attempt(task);
      await attempt(async () => {
        [{ label_sets: this.#sets }, this.#counts] = await Promise.all(
          ["overview", "label_counts"].map((name) => this.#call(name)),
        );
        this.#render();
        if (message) tell(message, false);
      });
    });
  }

  #addLabel() {
    const [layer, name] = [this.#layer, this.#find.value.trim()];
    if (this.#add.disabled) return;
    this.#find.value = "";
    this.#change(() => this.#call("add_label", { layer, name }).then(() => `Added ${name}.`));
  }

  #revert(verb) {
    this.#change(async () => `${verb === "undo" ? "Undid" : "Redid"}: ${(await this.#call(verb)).description}`);
  }

  #render() {
    const tab = (layer) => {
      const onclick = () => {
        this.#layer = layer;
        writeParameters({ layer });
        this.#render();
        this.#tabs.querySelector("[aria-selected=true]").focus();
      };
      const attributes = { role: "tab", "aria-selected": String(layer === this.#layer), onclick };
      return el("button", attributes, LAYER_TITLES[layer], el("span.muted", {}, this.#sets[layer].length));
    };
    update(this.#tabs, [this.#layer, LAYERS.map((layer) => this.#sets[layer].length)], () => LAYERS.map(tab));
    const labels = this.#sets[this.#layer];
    const typed = this.#find.value.trim();
    this.#add.disabled = !typed || labels.some(({ name }) => name === typed);
    const found = matching(
      labels.map((label) => ({ ...labelOption(label), label })),
      typed,
    );
    // Rows are reused, so that the field being typed in survives the answer to an earlier change.
    while (this.#rows.children.length < found.length) this.#rows.append(this.#blankRow());
    while (this.#rows.children.length > found.length) this.#rows.lastChild.remove();
    const counts = new Map(Object.entries(this.#counts[this.#layer]));
    found.forEach(({ label }, index) => this.#rows.children[index].fill(label, counts.get(label.name) ?? 0));
  }

  #blankRow() {
    let label;
    const field = (name, attributes) => {
      const onchange = () => this.#edit(label, name, input);
      const input = el("input", { name, onchange, ...attributes });
      return input;
    };
    const inputs = [
      field("colour", { type: "color" }),
      field("name", { dir: "auto" }),
      field("key", { maxlength: 1 }),
      field("guideline", { dir: "auto", placeholder: "When to use it" }),
    ];
    const uses = el("td.uses");
    const merge = el("button.quiet.small", { onclick: () => this.#merge(label, merge) }, "Merge into…");
    const remove = el("button.quiet.small", { onclick: () => this.#delete(label) }, "Delete");
    const row = el(
      "tr",
      {},
      inputs.map((input) => el("td", {}, input)),
      uses,
      el("td", {}, merge, remove),
    );
    row.fill = (shown, count) => {
      label = { ...shown };
      row.dataset.name = label.name;
      for (const input of inputs) {
        const isBeingTypedIn = input.matches(":focus") && input.value !== input.defaultValue;
        input.defaultValue = label[input.name] ?? "";
        if (!isBeingTypedIn) input.value = input.defaultValue;
        input.setAttribute("aria-label", `${input.name} of ${label.name}`);
      }
      const url = `browse?${new URLSearchParams({ layer: this.#layer, label: label.name })}`;
      show(uses, count ? el("a", { href: url }, count.toLocaleString("en")) : el("span.muted", {}, "0"));
      remove.disabled = count > 0;
    };
    return row;
  }

  #edit(label, field, input) {
    const [layer, value] = [this.#layer, input.value.trim()];
    input.defaultValue = input.value;
    this.#change(async () => {
      await this.#call("change_label", { layer, name: label.name, changes: { [field]: value } });
      const message =
        field === "name" ? `Renamed ${label.name} to ${value}.` : `Changed the ${field} of ${label.name}.`;
      label[field] = value; // for the changes that wait behind this one
      return message;
    });
  }

  async #merge({ name }, button) {
    const layer = this.#layer;
    const options = this.#sets[layer]
      .filter((other) => other.name !== name)
      .map((other) => ({ ...labelOption(other), key: undefined }));
    const search = (typed) => matching(options, typed);
    const into = await pick(this.element, {
      title: `Merge ${name} into…`,
      search,
      near: button.getBoundingClientRect(),
    });
    if (into)
      this.#change(() => this.#call("merge_labels", { layer, name, into }).then(() => `Merged ${name} into ${into}.`));
  }

  #delete({ name }) {
    const layer = this.#layer;
    this.#change(() => this.#call("delete_label", { layer, name }).then(() => `Deleted ${name}.`));
  }
}

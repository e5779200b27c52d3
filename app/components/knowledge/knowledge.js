/** The Knowledge page: a searchable list on the left, and what is chosen from it on the right. */

import { connect, reporting } from "../shared/api.js";
import { el, mounted, show } from "../shared/dom.js";
import { ownPageKeys } from "../shared/keys.js";
import { readParameter, writeParameters } from "../shared/url.js";
import { counted } from "../trace/words.js";
import { documentView } from "./documents.js";
import { factsView } from "./facts.js";
import { historyView } from "./history.js";

const SHELVES = { entities: "Entities", relations: "Relations", documents: "Documents" };

export default function render({ parentElement, data }) {
  mounted(parentElement, () => new KnowledgePage(data));
}

class KnowledgePage {
  #shelf = Object.keys(SHELVES).find((shelf) => shelf === readParameter("shelf")) ?? "entities";
  #key = readParameter("key");
  #view = null;
  #tabs = el("div.row", { role: "tablist" });
  #counts = el("span.muted");
  #find = el("input", { type: "search", "aria-label": "Search", placeholder: "Search", dir: "auto", oninput: () => this.attempt(() => this.#list()) });
  #entries = el("ul.entries");
  #problem = el("bdi.banner.warning", { role: "alert" });
  #detail = el("section.stack.detail", { "aria-label": "Details" });

  constructor({ api, isReadOnly }) {
    [this.call, this.isReadOnly] = [connect(api), isReadOnly];
    const button = (text, view) => el("button", { onclick: () => this.#open(null, view) }, text);
    const adding = !isReadOnly && [
      button("Add a fact", () => factsView(this, "entities", null)),
      button("Add a document", () => documentView(this, null)),
    ];
    this.element = el(
      "div.hoplens.stack.knowledge",
      {},
      el("div.row", {}, this.#tabs, this.#counts, el("span.spacer"), adding, button("History", () => historyView(this))),
      this.#problem,
      el("div.sides", {}, el("div.stack", {}, this.#find, this.#entries), this.#detail),
    );
    this.element.onKey = () => {}; // so that Streamlit does not take what is typed for its shortcuts
    ownPageKeys(this.element);
    this.go(this.#shelf, this.#key);
  }

  attempt(task) {
    show(this.#problem);
    return reporting((text) => show(this.#problem, text), task);
  }

  /** @param {?(string|number)} key an entity, a relation or a document's id */
  go(shelf, key) {
    if (shelf !== this.#shelf) this.#find.value = "";
    this.#shelf = shelf;
    const view = () => (shelf === "documents" ? documentView(this, Number(key)) : factsView(this, shelf, key));
    return this.#open(key, key ? view : async () => el("p.empty", {}, "Choose from the list, or search it."));
  }

  /** Makes a change, and then shows what `then` leads to, or else the same view afresh. What was typed stays if it fails. */
  change(name, parameters, then = () => this.#open(this.#key, this.#view)) {
    return this.attempt(async () => then(await this.call(name, parameters)));
  }

  #open(key, view) {
    [this.#key, this.#view] = [key, view];
    writeParameters({ shelf: this.#shelf, key });
    const tab = ([shelf, name]) => el("button", { role: "tab", "aria-selected": String(shelf === this.#shelf), onclick: () => this.go(shelf, null) }, name);
    show(this.#tabs, Object.entries(SHELVES).map(tab));
    return this.attempt(async () => {
      const [{ facts, documents }] = await Promise.all([this.call("knowledge_counts"), this.#list()]);
      show(this.#counts, `${counted(facts, "fact")} and ${counted(documents, "document")}`);
      const detail = await view();
      if (view === this.#view) show(this.#detail, detail);
    });
  }

  async #list() {
    const [shelf, typed] = [this.#shelf, this.#find.value];
    const found = await this.call("find_knowledge", { shelf, typed });
    if (shelf !== this.#shelf || typed !== this.#find.value) return;
    const row = ({ key, name, detail }) => {
      const attributes = { "aria-pressed": String(String(key) === String(this.#key)), onclick: () => this.go(shelf, key) };
      return el("li", {}, el("button.quiet", attributes, el("bdi", {}, name || "(no title)"), el("bdi.muted", {}, detail)));
    };
    show(this.#entries, found.length ? found.map(row) : el("li.muted", {}, "Nothing found"));
  }
}

/** The Browse page: a filtered list of sentences, any of which opens in the editor. */

import { Editor } from "../editor/editor.js";
import { reporting } from "../shared/api.js";
import { el, mounted, show } from "../shared/dom.js";
import { keyName, ownPageKeys } from "../shared/keys.js";
import { counted } from "../shared/layers.js";
import { readParameter, writeParameters } from "../shared/url.js";
import { Filters } from "./filters.js";
import { fixAllHits } from "./fix.js";
import { rowCells } from "./rows.js";

export default function render({ parentElement, data }) {
  mounted(parentElement, () => new Browser(data));
}

class Browser {
  #editor;
  #filters;
  #page = 0;
  #loading = false;
  #isStale = false;
  #summary = el("div.row.summary");
  #banner = el("div.banner.row", { role: "status" });
  #list = el("div.list");
  #listView;

  constructor(data) {
    const back = el("button", { onclick: () => this.#closeEditor() }, "← List", el("kbd", {}, "Esc"));
    this.#editor = new Editor(data.api, [back]);
    this.#editor.leave = () => this.#closeEditor();
    this.#editor.onShow = (item) => this.#listView.hidden && writeParameters({ sentence: item?.id });
    this.#editor.element.hidden = true;
    this.#filters = new Filters(
      data,
      () => this.#labelSets(),
      () => this.#turnTo(0),
    );
    this.#listView = el("div.stack", {}, this.#filters.element, this.#banner, this.#summary, this.#list);
    this.#listView.onKey = (event) => this.#onKey(event);
    this.element = el("div.hoplens.browse", {}, this.#listView, this.#editor.element);
    const id = Number.parseInt(readParameter("sentence"));
    queueMicrotask(() => (id ? this.#openEditor(id) : this.#closeEditor()));
  }

  async #labelSets() {
    return (await this.#editor.call("overview")).label_sets;
  }

  #turnTo(page) {
    this.#page = page;
    return this.#load();
  }

  /** Every keystroke searches, but only one search runs at a time, and the last one always does. */
  async #load() {
    this.#isStale = true;
    if (this.#loading) return;
    this.#loading = true;
    await this.#attempt(async () => {
      while (this.#isStale) {
        this.#isStale = false;
        await this.#editor.outbox.flush();
        const listing = await this.#editor.call("listing", { wanted: this.#filters.value, page: this.#page });
        if (!this.#isStale) this.#showListing(listing);
      }
    });
    this.#loading = false;
  }

  #showListing({ total, page_size, rows }) {
    if (!rows.length && this.#page) return void this.#turnTo(0);
    const { text, layer } = this.#filters.value.search;
    const first = this.#page * page_size;
    const button = (selector, title, isEnabled, onclick) =>
      el(selector, { onclick, disabled: isEnabled ? null : "" }, title);
    show(
      this.#summary,
      el("strong", {}, counted(total, "sentence")),
      button("button.small", "Fix all hits…", total && (text || layer), (event) => this.#fix(event.currentTarget)),
      el("span.spacer"),
      total > page_size && [
        el("span.muted", {}, `${(first + 1).toLocaleString("en")}–${(first + rows.length).toLocaleString("en")}`),
        button("button.small", "Previous", first, () => this.#turnTo(this.#page - 1)),
        button("button.small", "Next", first + rows.length < total, () => this.#turnTo(this.#page + 1)),
      ],
    );
    const rowButton = (row) =>
      el("button.sentence", { "data-id": row.id, onclick: () => this.#openEditor(row.id) }, rowCells(row));
    const hint = layer ? " A suggestion is found only once its sentence has been edited or accepted." : "";
    show(this.#list, rows.length ? rows.map(rowButton) : el("p.empty", {}, `No sentence matches.${hint}`));
  }

  #openEditor(id) {
    this.#listView.hidden = true;
    this.#editor.element.hidden = false;
    this.#tell(null);
    ownPageKeys(this.#editor.element);
    this.#editor.show(undefined);
    this.#editor.run((editor) => editor.start(this.#filters.value, id));
  }

  async #closeEditor() {
    const id = this.#editor.item?.id;
    this.#listView.hidden = false;
    this.#editor.element.hidden = true;
    ownPageKeys(this.#listView);
    writeParameters({ sentence: null });
    this.#filters.focus();
    await this.#load();
    this.#list.querySelector(`[data-id="${id}"]`)?.focus();
  }

  #fix(button) {
    return this.#attempt(async () => {
      const [wanted, near] = [this.#filters.value, button.getBoundingClientRect()];
      const changed = await fixAllHits(this.element, this.#editor.call, wanted, await this.#labelSets(), near);
      if (changed === undefined) return;
      const undo = el("button.small", { onclick: () => this.#revert("undo") }, "Undo", el("kbd", {}, "Ctrl+z"));
      this.#tell([el("span.spacer", {}, `Changed ${counted(changed, "sentence")}.`), undo]);
      await this.#load();
      undo.focus();
    });
  }

  /** @param {"undo"|"redo"} verb */
  #revert(verb) {
    return this.#attempt(async () => {
      const { description } = await this.#editor.call(verb);
      this.#tell(el("bdi", {}, `${verb === "undo" ? "Undid" : "Redid"}: ${description}`));
      await this.#load();
    });
  }

  #attempt(task) {
    return reporting((text) => this.#tell(text, true), task);
  }

  #tell(content, isWarning = false) {
    this.#banner.classList.toggle("warning", isWarning);
    show(this.#banner, content);
  }

  #onKey(event) {
    const [key, target] = [keyName(event), event.composedPath()[0]];
    const isTyping = target.matches("input[type=search], select");
    const isRow = target.matches(".sentence");
    const action = {
      ArrowDown: !target.matches("select") && (() => (isRow ? target.nextSibling : this.#list.firstChild)?.focus()),
      ArrowUp: isRow && (() => (target.previousSibling ?? this.#filters).focus()),
      "/": !isTyping && (() => this.#filters.focus()),
      "Ctrl+z": !isTyping && (() => this.#revert("undo")),
      "Ctrl+y": !isTyping && (() => this.#revert("redo")),
    }[key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

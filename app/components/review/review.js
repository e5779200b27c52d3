/** The Review page: its three views, and the editor that any of them can open a sentence in. */

import { Editor } from "../editor/editor.js";
import { connect, reporting } from "../shared/api.js";
import { el, mounted, show } from "../shared/dom.js";
import { keyName, ownPageKeys } from "../shared/keys.js";
import { readParameter, writeParameters } from "../shared/url.js";
import { Adjudication } from "./adjudication.js";
import { Agreement } from "./agreement.js";
import { Mistakes } from "./mistakes.js";

export default function render({ parentElement, data }) {
  mounted(parentElement, () => new Review(data));
}

class Review {
  #views;
  #current;
  #tabs = el("div.row", { role: "tablist" });
  #banner = el("div.banner.row", { role: "status" });
  #body = el("div");
  #main = el("div.stack", { tabindex: -1 }, this.#tabs, this.#banner, this.#body);
  #editor = null;
  #pending = Promise.resolve();

  constructor({ mainApi, goldApi, labels }) {
    this.#views = {
      mistakes: new Mistakes(this, mainApi, labels),
      agreement: new Agreement(this, connect(goldApi)),
      adjudication: new Adjudication(this, goldApi),
    };
    this.#main.onKey = (event) => this.#onKey(event);
    this.element = el("div.hoplens.review", {}, this.#main);
    queueMicrotask(() => this.open(Object.hasOwn(this.#views, readParameter("view")) ? readParameter("view") : "mistakes"));
  }

  /** @param {...any} given for the view's `load` */
  open(name, ...given) {
    this.#current = this.#views[name];
    writeParameters({ view: name });
    const tab = ([key, view]) =>
      el("button", { role: "tab", "aria-selected": String(key === name), onclick: () => this.open(key) }, view.title);
    show(this.#tabs, Object.entries(this.#views).map(tab));
    show(this.#body, this.#current.element);
    this.tell(null);
    this.#takeKeys();
    return this.attempt(() => this.#current.load(...given));
  }

  /** One at a time, in order, so that a quick second key acts on what the first has led to. */
  attempt(task) {
    const run = () => reporting((text) => this.tell(text, true), task);
    return (this.#pending = this.#pending.then(run, run));
  }

  tell(content, isWarning = false) {
    this.#banner.classList.toggle("warning", isWarning);
    show(this.#banner, content);
  }

  edit(api, id) {
    const close = () => {
      this.#editor.element.remove();
      this.#main.hidden = false;
      this.#takeKeys();
      this.attempt(() => this.#editor.outbox.flush().then(() => this.#current.refresh()));
    };
    this.#editor = new Editor(api, [el("button", { onclick: close }, "← Back", el("kbd", {}, "Esc"))]);
    this.#editor.leave = close;
    this.#main.hidden = true;
    this.element.append(this.#editor.element);
    ownPageKeys(this.#editor.element);
    this.#editor.run((editor) => editor.ready.then(() => editor.open(id)));
  }

  #takeKeys() {
    ownPageKeys(this.#main);
    this.#main.focus({ preventScroll: true });
  }

  #onKey(event) {
    const [key, target] = [keyName(event), event.composedPath()[0]];
    const belongsToControl = target.matches("select") || (target.matches("button") && /^(Enter|Space)$/.test(key));
    const action = !belongsToControl && !(event.repeat && !key.startsWith("Arrow")) && this.#current.keys?.[key];
    if (!action) return;
    event.preventDefault();
    this.attempt(action);
  }

  /** A button that does what `key` does. */
  button(view, key, title, selector = "button") {
    const onclick = () => {
      this.#main.focus({ preventScroll: true });
      this.attempt(view.keys[key]);
    };
    return el(selector, { onclick }, title, el("kbd", {}, key));
  }
}

/** The Annotate page: the editor, working through the project's sentences. */

import { el, mounted } from "../shared/dom.js";
import { ownPageKeys } from "../shared/keys.js";
import { readParameter, writeParameters } from "../shared/url.js";
import { Editor } from "./editor.js";

const QUEUES = {
  "To do": { statuses: ["new", "edited"] },
  Skipped: { statuses: ["skipped"] },
  Flagged: { flagged: true },
  Accepted: { statuses: ["accepted"] },
  All: {},
};
const ORDERS = {
  file: "In order",
  uncertainty: "Most uncertain",
  disagreement: "Most disputed",
  answers: "Effect on answers",
};

export default function render({ parentElement, data }) {
  mounted(parentElement, () => {
    const choice = (name, title, options) => {
      const option = ([value, text]) =>
        el("option", { value, selected: value === readParameter(name) ? "" : null }, text);
      return el("select", { "aria-label": title, onchange: () => start() }, options.map(option));
    };
    const queue = choice(
      "queue",
      "Which sentences",
      Object.keys(QUEUES).map((name) => [name, name]),
    );
    const source = choice("source", "Source", [["", "All sources"], ...data.sources.map((name) => [name, name])]);
    const order = choice("order", "Order", Object.entries(ORDERS));
    const editor = new Editor(data.api, [queue, order, data.sources.length > 1 && source]);
    const filter = () => ({ ...QUEUES[queue.value], source: source.value || null });
    const start = (id) => editor.run(() => editor.start(filter(), id, order.value));
    editor.onShow = (item) =>
      writeParameters({
        queue: queue.selectedIndex && queue.value,
        order: order.selectedIndex && order.value,
        source: source.value,
        sentence: item?.id,
      });
    ownPageKeys(editor.element);
    const first = Number.parseInt(readParameter("sentence"));
    queueMicrotask(() => start(first)); // once it is in the page, and can take the focus
    return editor;
  });
}

/** Modal dialogs. */

import { el } from "./dom.js";

/**
 * Opens a dialog that Escape or a click outside closes. `dialog.finish(value)` closes it and settles `dialog.result`,
 * at once, so that the next key already goes to whatever comes after it.
 */
export function openDialog(parent, selector, title, ...children) {
  const dialog = el(selector, { "aria-label": title }, children);
  dialog.result = new Promise((resolve) => {
    dialog.finish = (value) => {
      dialog.close();
      dialog.remove();
      resolve(value);
    };
  });
  dialog.onKey = (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    dialog.finish();
  };
  dialog.addEventListener("close", () => dialog.finish());
  dialog.addEventListener("pointerdown", (event) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (event.x < left || event.x > right || event.y < top || event.y > bottom) dialog.finish();
  });
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A dialog with a heading and a close button. */
export function openSheet(parent, title, ...children) {
  const close = el("button.quiet", { onclick: () => dialog.finish() }, "Close ", el("kbd", {}, "Esc"));
  const dialog = openDialog(parent, "dialog.sheet", title, el("header", {}, el("h2", {}, title), close), children);
  return dialog;
}

/** A document, to read or to change. */

import { el } from "../shared/dom.js";

/** Without a `number`, a new one. */
export async function documentView(page, number) {
  const before = number ? await page.call("stored_document", { number }) : null;
  if (page.isReadOnly) return [el("h2", { dir: "auto" }, before.title), el("p.text", { dir: "auto" }, before.text)];
  const title = el("input.title", { "aria-label": "Title", placeholder: "Title", dir: "auto", value: before?.title });
  const text = el("textarea", { "aria-label": "Text", required: "", dir: "auto" }, before?.text);
  const shown = text.value;
  const save = (after) => page.change("change_document", { before, after }, (id) => page.go("documents", id));
  const onsubmit = (event) => {
    event.preventDefault();
    // A text area gives every line end as a line feed.
    const typed = before?.text.includes("\r\n") ? text.value.replaceAll("\n", "\r\n") : text.value;
    save({ title: title.value, text: before && text.value === shown ? before.text : typed });
  };
  const state = el("span.muted", { role: "status" }, before && "Saved");
  return el(
    "form.stack",
    { onsubmit, oninput: () => (state.textContent = "Not saved yet") },
    title,
    text,
    el("div.row", {}, el("button.primary", {}, "Save"), state, el("span.spacer"), before && el("button", { type: "button", onclick: () => save(null) }, "Remove")),
  );
}

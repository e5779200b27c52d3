/** One fix for all hits: choosing it, previewing it, applying it. */

import { openSheet } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { counted } from "../shared/layers.js";
import { matching, pick } from "../shared/picker.js";
import { labelOptions } from "./filters.js";
import { rowCells } from "./rows.js";

/** @returns {Promise<number|undefined>} how many sentences changed, unless the annotator thought better of it */
export async function fixAllHits(parent, call, wanted, labelSets, near) {
  const fix = await chooseFix(parent, wanted.search, labelSets, near);
  if (!fix) return undefined;
  const { revision, total, rows } = await call("preview_fix", { wanted, fix });
  const outcome = ({ label }) => [label && el("del", {}, label), el("ins", {}, fix.label ?? "removed")];
  const apply = el("button.primary", { onclick: () => sheet.finish(true), disabled: total ? null : "" }, "Apply");
  const summary =
    `${counted(total, "sentence")} will change` +
    (total > rows.length ? `; these are the first ${rows.length}.` : ".") +
    (wanted.search.layer ? "" : " Hits that are not whole tokens stay as they are.") +
    " One undo takes it all back.";
  const sheet = openSheet(
    parent,
    "Preview",
    el("div.row.summary", {}, el("span.spacer", {}, summary), apply),
    el(
      "div.list",
      {},
      rows.map((row) => el("div.sentence", {}, rowCells(row, outcome))),
    ),
  );
  apply.focus();
  return (await sheet.result) ? call("apply_fix", { wanted, fix, revision }) : undefined;
}

function chooseFix(parent, { text, layer, label }, labelSets, near) {
  const options = layer
    ? [
        ...labelOptions(labelSets, [layer]).filter((option) => option.text !== label),
        { value: { layer, label: null }, text: "Remove the label" },
      ]
    : labelOptions(labelSets, ["entities", "pos"]);
  const title = layer ? `Change ${label} to…` : `Label “${text}” as…`;
  return pick(parent, { title, near, search: (typed) => matching(options, typed) });
}

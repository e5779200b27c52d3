/** The sheet that `?` opens. */

import { openSheet } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { keyCaption } from "../shared/keys.js";
import { LAYER_TITLES } from "../shared/layers.js";

const MOUSE = [
  ["Drag over words", "select them"],
  ["Drag an entity to a word or entity", "relate them"],
  ["Drag a tag or dependency to a word", "choose its head"],
  ["Drag the end of the span in focus", "move that end"],
  ["Double-click", "find a label"],
];

export function showHelp(editor, commands) {
  const entry = (keys, title) =>
    el(
      "div.entry",
      {},
      el("bdi", {}, title),
      el(
        "span",
        {},
        keys.map((key) => el("kbd", {}, keyCaption(key))),
      ),
    );
  const section = (title, entries) => el("section", {}, el("h3", {}, title), entries);
  const { layer } = editor.selection;
  const keyed = editor.labelsOf(layer).filter(({ key }) => key);
  const content = el(
    "div.help",
    {},
    [...Map.groupBy(commands, ({ group }) => group)].map(([group, members]) =>
      section(
        group,
        members.map(({ keys, title }) => entry(keys, title)),
      ),
    ),
    section(
      `Labels of the active row: ${LAYER_TITLES[layer]}`,
      keyed.map(({ key, name }) => entry([key], name)),
    ),
    section(
      "Mouse",
      MOUSE.map(([what, does]) => el("div.entry", {}, what, el("span.muted", {}, does))),
    ),
  );
  return openSheet(editor.element, "Keys", content).result;
}

/** The commands that change labels: they read the selection, ask what they need to, and commit one change. */

import { Problem } from "../shared/api.js";
import { LAYER_TITLES, LIST_LAYERS } from "../shared/layers.js";
import { labelOption, matching } from "../shared/picker.js";
import * as changes from "./changes.js";
import { cuts, joinTokens, splitToken } from "./retokenize.js";
import { ROOT, rangeOf, sameRange, textOf, tokenRange } from "./sentence.js";

/** @typedef {import("./editor.js").Editor} Editor */

const HINT_KEYS = "asdfghjklqwertyuiopzxcvbnm123456789";
const MOST_ENTITY_HINTS = 15;

/** The name of the label in focus. */
export function focusedName({ sentence, selection: { layer, label, cursor } }) {
  if (LIST_LAYERS.includes(layer)) return label?.label;
  return sentence.tokens[cursor]?.[layer === "pos" ? "pos" : "dependency"];
}

/** Gives the selection a label of the active row. @param {Editor} editor */
export function applyLabel(editor, name) {
  requireLabellable(editor);
  const { sentence, selection } = editor;
  const { layer, label, range, cursor } = selection;
  if (label) editor.commit(changes.relabel(sentence, layer, label, name));
  else if (layer === "pos") editor.commit(changes.tag(sentence, range, name));
  else if (layer === "dependencies")
    editor.commit(changes.attach(sentence, cursor, sentence.tokens[cursor].head, name));
  else editor.commit(changes.addSpan(sentence, layer, range, name));
}

export async function chooseLabel(editor) {
  requireLabellable(editor);
  const name = await pickLabel(editor, editor.selection.layer);
  if (name) applyLabel(editor, name);
}

export function removeLabel(editor) {
  const { sentence, selection } = editor;
  if (selection.label) editor.commit(changes.remove(sentence, selection.layer, selection.label));
  else if (selection.layer === "pos") editor.commit(changes.tag(sentence, selection.range, undefined));
  else editor.commit(changes.attach(sentence, selection.cursor, undefined, undefined));
}

export function moveBoundary(editor, startBy, endBy) {
  const { layer, span } = editor.selection;
  editor.commit(changes.moveSpan(editor.sentence, layer, span, [span.start + startBy, span.end + endBy]));
}

export async function linkEntity(editor) {
  const { span } = editor.selection;
  const unlink = span.entity ? [{ value: null, text: "No link", detail: `now ${span.entity}` }] : [];
  const entity = await editor.pick({
    title: "Find an entity of the knowledge base",
    typed: textOf(editor.sentence, rangeOf(span)),
    search: async (typed) => {
      const found = await editor.call("find_entities", { typed });
      return [...found.map((name) => ({ value: name, text: name })), ...unlink];
    },
  });
  if (entity !== undefined) editor.commit(changes.link(editor.sentence, span, entity ?? undefined));
}

export async function splitSelectedToken(editor) {
  const { cursor } = editor.selection;
  const options = cuts(editor.sentence, cursor).map((cut) => ({ value: cut, text: `${cut.left} | ${cut.right}` }));
  if (!options.length) throw new Problem("This token is a single character.");
  const search = (typed) => options.filter(({ value }) => value.left.toLowerCase().startsWith(typed.toLowerCase()));
  const cut = options.length === 1 ? options[0].value : await editor.pick({ title: "Type the first part", search });
  if (cut) editor.commit(splitToken(editor.sentence, cursor, cut));
}

/** The selected tokens or, of one, it and the next. */
export function joinSelectedTokens(editor) {
  const { anchor, cursor } = editor.selection;
  const start = Math.min(anchor, cursor);
  const change = joinTokens(editor.sentence, [start, Math.max(anchor, cursor, start + 1) + 1]);
  editor.selection.selectTokens(start);
  editor.commit(change);
}

export function makeRoot(editor) {
  editor.activate("dependencies");
  editor.commit(changes.attach(editor.sentence, editor.selection.cursor, ROOT, rootName(editor)));
}

/**
 * Starts an arc from the selection. Until it ends, each likely other end shows a key that chooses it.
 * @param {"relations"|"dependencies"} layer
 */
export function startLinking(editor, layer) {
  const { sentence, selection } = editor;
  const from = layer === "relations" ? selection.range : tokenRange(selection.cursor);
  const nearest = (ranges, most) =>
    ranges
      .filter((range) => !sameRange(range, from))
      .sort((a, b) => Math.abs(a[0] - from[0]) - Math.abs(b[0] - from[0]))
      .slice(0, most)
      .sort((a, b) => a[0] - b[0]);
  // A hint stands on the first token of what it chooses, so of entities that start together, only one has a hint.
  const byStart = new Map(sentence.entities.toReversed().map((span) => [span.start, rangeOf(span)]));
  const entities = layer === "relations" ? nearest([...byStart.values()], MOST_ENTITY_HINTS) : [];
  const isFree = ([index]) => layer !== "relations" || ![from, ...entities].some(([s, e]) => s <= index && index < e);
  const tokens = nearest(
    [...sentence.tokens.keys()].map(tokenRange).filter(isFree),
    HINT_KEYS.length - entities.length,
  );
  editor.activate(layer);
  if (layer === "relations") editor.activate("entities");
  editor.linking = { layer, from, hints: new Map([...entities, ...tokens].map((range, n) => [HINT_KEYS[n], range])) };
}

export async function finishLinking(editor, to) {
  const { layer, from } = editor.linking;
  editor.linking = null;
  if (sameRange(from, to)) throw new Problem("An arc needs two different ends.");
  if (layer === "relations") {
    editor.selection.selectTokens(to[0], to[1] - 1);
    const name = await pickLabel(editor, layer);
    if (!name) return;
    editor.activate(layer);
    editor.commit(changes.addRelation(editor.sentence, from, to, name));
  } else {
    const { head, dependency } = editor.sentence.tokens[from[0]];
    editor.selection.goTo({ layer, token: from[0] });
    const name = (head !== ROOT && dependency) || (await pickLabel(editor, layer));
    if (name) editor.commit(changes.attach(editor.sentence, from[0], to[0], name));
  }
}

function requireLabellable({ sentence, selection: { layer, label, cursor } }) {
  if (cursor === null) throw new Problem("Select something first, with the arrow keys or the mouse.");
  if (layer === "relations" && !label) throw new Problem("Select a relation, or start one with Shift+R.");
  if (layer === "dependencies" && sentence.tokens[cursor].head === undefined) {
    throw new Problem("This token has no head. Choose one with Shift+H.");
  }
}

/** Labels with keys come first, then those that the sentence uses. A name that is not in the set can be added to it. */
function pickLabel(editor, layer) {
  const used = new Set(LIST_LAYERS.includes(layer) ? editor.sentence[layer].map(({ label }) => label) : []);
  const weight = ({ key, value }) => (key ? 2 : Number(used.has(value)));
  const options = editor
    .labelsOf(layer)
    .map(labelOption)
    .sort((a, b) => weight(b) - weight(a));
  const search = (typed) => {
    const name = typed.trim();
    const isNew = name && !options.some(({ value }) => value.toLowerCase() === name.toLowerCase());
    return [...matching(options, typed), ...(isNew ? [{ value: name, text: name, detail: "add as a new label" }] : [])];
  };
  return editor.pick({ title: `${LAYER_TITLES[layer]}: type to find a label`, search });
}

function rootName(editor) {
  const renamed = editor.labelsOf("dependencies").find(({ former_names }) => former_names?.includes("root"));
  return renamed?.name ?? "root";
}

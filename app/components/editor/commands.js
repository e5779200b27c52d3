/** Every command, with its keys and when it applies. The keyboard, the buttons and the help all read this table. */

import { Problem } from "../shared/api.js";
import { LAYERS, LAYER_TITLES } from "../shared/layers.js";
import { matching } from "../shared/picker.js";
import * as changes from "./changes.js";
import { showHelp } from "./help.js";
import * as labelling from "./labelling.js";
import { editAnswers, editEvidence } from "./question.js";
import { doubtfulStops, stopsOf } from "./selection.js";
import { FEATURES, textOf } from "./sentence.js";
import * as workflow from "./workflow.js";

/**
 * @typedef {(editor: import("./editor.js").Editor) => any} OnEditor
 * @typedef {{id: string, group: string, keys: string[], title: string, when: OnEditor, run: OnEditor}} Command
 */

const always = () => true;
const hasSentence = ({ item }) => item?.sentence.tokens.length;
const hasQueue = ({ queue }) => queue;
const inQueue = (editor) => editor.item && editor.queue;
const hasToken = ({ selection }) => selection.cursor !== null;
const hasTokens = (editor) => hasToken(editor) && !editor.selection.relation;
const hasSpan = ({ selection }) => selection.span;
const hasLabel = (editor) => editor.item && labelling.focusedName(editor) !== undefined;
const inRow = (layer, also) => (editor) => editor.selection.layer === layer && also(editor);
const isQuestion = ({ item }) => item?.supervision;
const canResegment = (editor) => inQueue(editor) && !isQuestion(editor);
const hasDoubts = (editor) => editor.item && doubtfulStops(editor.sentence, editor.layers).length;

const TABLE = {
  Move: [
    ["right", ["ArrowRight"], "Token to the right", hasSentence, (e) => step(e, 1)],
    ["left", ["ArrowLeft"], "Token to the left", hasSentence, (e) => step(e, -1)],
    ["extend-right", ["Shift+ArrowRight"], "Select to the right", hasSentence, (e) => step(e, 1, true)],
    ["extend-left", ["Shift+ArrowLeft"], "Select to the left", hasSentence, (e) => step(e, -1, true)],
    ["first", ["Home"], "First token", hasSentence, (e) => e.selection.moveTo(e.sentence, 0)],
    ["last", ["End"], "Last token", hasSentence, (e) => e.selection.moveTo(e.sentence, e.sentence.tokens.length - 1)],
    ["up", ["ArrowUp"], "Row above", hasSentence, (e) => changeRow(e, -1)],
    ["down", ["ArrowDown"], "Row below", hasSentence, (e) => changeRow(e, 1)],
    ["next-label", ["."], "Next label of the row", hasSentence, (e) => visitLabel(e, 1)],
    ["previous-label", [","], "Previous label of the row", hasSentence, (e) => visitLabel(e, -1)],
    ["doubt", ["Tab"], "Next doubtful label", hasDoubts, (e) => visitDoubt(e, 1)],
    ["previous-doubt", ["Shift+Tab"], "Previous doubtful label", hasDoubts, (e) => visitDoubt(e, -1)],
    ["escape", ["Escape"], "Let go: of the label, the tokens, the sentence", always, letGo],
  ],
  Label: [
    ["find", ["Space"], "Find a label", hasSentence, labelling.chooseLabel],
    ["confirm", ["V"], "Confirm", hasLabel, (e) => labelling.applyLabel(e, labelling.focusedName(e))],
    ["delete", ["Delete", "Backspace"], "Delete", hasLabel, labelling.removeLabel],
    ["grow-start", ["["], "Start earlier", hasSpan, (e) => labelling.moveBoundary(e, -1, 0)],
    ["shrink-start", ["{"], "Start later", hasSpan, (e) => labelling.moveBoundary(e, 1, 0)],
    ["shrink-end", ["}"], "End earlier", hasSpan, (e) => labelling.moveBoundary(e, 0, -1)],
    ["grow-end", ["]"], "End later", hasSpan, (e) => labelling.moveBoundary(e, 0, 1)],
    ["link", ["L"], "Link to an entity", inRow("entities", hasSpan), labelling.linkEntity],
    ...Object.entries(FEATURES).map(([feature, { key, title }]) => [
      feature,
      [key],
      title,
      inRow("pos", hasToken),
      (e) => e.commit(changes.toggleFeature(e.sentence, e.selection.cursor, feature)),
    ]),
  ],
  Arcs: [
    ["relate", ["R"], "Relate to…", hasTokens, (e) => labelling.startLinking(e, "relations")],
    ["flip", ["F"], "Flip", (e) => e.selection.relation, (e) => e.commit(changes.flip(e.sentence, e.selection.label))],
    ["head", ["H"], "Choose its head", hasTokens, (e) => labelling.startLinking(e, "dependencies")],
    ["root", ["O"], "Make it the root", hasTokens, labelling.makeRoot],
  ],
  "Tokens and sentences": [
    ["split-token", ["X"], "Split token", hasTokens, labelling.splitSelectedToken],
    ["join-tokens", ["J"], "Join tokens", hasTokens, labelling.joinSelectedTokens],
    ["split", ["K"], "Split sentence", (e) => hasTokens(e) && canResegment(e), workflow.splitSentence],
    ["merge", ["M"], "Merge with next", canResegment, workflow.mergeSentences],
  ],
  Questions: [
    ["answer", ["A"], "Add or remove an answer", isQuestion, editAnswers],
    ["evidence", ["E"], "Add or remove evidence", isQuestion, editEvidence],
  ],
  "The sentence": [
    ["accept", ["Enter"], "Accept", hasSentence, workflow.accept],
    ["skip", ["S"], "Skip", inQueue, workflow.skip],
    ["back", ["B"], "Back", hasQueue, workflow.goBack],
    ["next", ["N"], "Next", hasQueue, workflow.goOn],
    ["flag", ["C"], "Flag", (e) => e.item, workflow.flag],
    ["undo", ["Ctrl+z"], "Undo", always, (e) => workflow.revert(e, "undo")],
    ["redo", ["Ctrl+y", "Ctrl+Shift+z"], "Redo", always, (e) => workflow.revert(e, "redo")],
    ["history", ["U"], "History", always, workflow.showHistory],
    ["rows", ["T"], "Show or hide a row", always, toggleRow],
    ["copy", ["Ctrl+c"], "Copy the text", (e) => e.item && !String(getSelection()), copy],
    ["help", ["?"], "Keys", always, (e) => showHelp(e, COMMANDS)],
  ],
};

/** @type {Command[]} */
export const COMMANDS = Object.entries(TABLE).flatMap(([group, rows]) =>
  rows.map(([id, keys, title, when, run]) => ({ id, group, keys, title, when, run })),
);

/** What a key does now, if anything. @returns {OnEditor|undefined} */
export function actionFor(editor, key) {
  const command = COMMANDS.find(({ keys, when }) => keys.includes(key) && when(editor));
  if (editor.linking) {
    if (editor.linking.hints.has(key)) return () => labelling.finishLinking(editor, editor.linking.hints.get(key));
    if (key === "Enter") return () => labelling.finishLinking(editor, editor.selection.range);
    return command?.group === "Move" ? command.run : undefined;
  }
  const label = editor.item && editor.labelsOf(editor.selection.layer).find((label) => label.key === key);
  return label ? () => labelling.applyLabel(editor, label.name) : command?.run;
}

function step({ selection, sentence, canvas }, rightwards, extending = false) {
  const next = selection.cursor === null ? 0 : selection.cursor + (canvas.rightToLeft ? -rightwards : rightwards);
  const token = Math.max(0, Math.min(next, sentence.tokens.length - 1));
  if (extending) selection.selectTokens(selection.anchor ?? token, token);
  else selection.moveTo(sentence, token);
}

function changeRow({ selection, sentence, layers }, by) {
  const layer = layers[layers.indexOf(selection.layer) + by] ?? selection.layer;
  if (selection.anchor === selection.cursor) selection.moveTo(sentence, selection.cursor ?? 0, layer);
  else selection.layer = layer;
}

function visitLabel({ selection, sentence }, by) {
  const stop = selection.neighbour(stopsOf(sentence, selection.layer), by);
  if (!stop) throw new Problem("This row has no labels.");
  selection.goTo(stop);
}

function visitDoubt({ selection, sentence, layers }, by) {
  selection.goTo(selection.neighbour(doubtfulStops(sentence, layers), by));
}

function letGo(editor) {
  const { selection } = editor;
  if (editor.linking) editor.linking = null;
  else if (selection.label) selection.selectTokens(selection.cursor);
  else if (selection.cursor !== null) selection.clear();
  else editor.leave();
}

async function toggleRow(editor) {
  const detail = (layer) => (editor.layers.includes(layer) ? "hide" : "show");
  const options = LAYERS.map((value, n) => ({
    value,
    text: LAYER_TITLES[value],
    detail: detail(value),
    key: `${n + 1}`,
  }));
  const layer = await editor.pick({ title: "Show or hide a row", search: (typed) => matching(options, typed) });
  if (layer) editor.toggleLayer(layer);
}

async function copy(editor) {
  const { sentence, selection } = editor;
  await navigator.clipboard.writeText(selection.range ? textOf(sentence, selection.range) : sentence.text);
  editor.say("Copied.");
}

/** The commands on whole sentences: accepting, going on and back, undoing, splitting and merging. */

import { Problem } from "../shared/api.js";
import { openSheet } from "../shared/dialog.js";
import { el } from "../shared/dom.js";
import { LIST_LAYERS } from "../shared/layers.js";
import { ask } from "../shared/picker.js";
import * as changes from "./changes.js";

/** @param {import("./editor.js").Editor} editor */
export function accept(editor) {
  const { item, sentence } = editor;
  // A row that is empty only because its suggestions are on their way has not been checked.
  const wasSeen = (layer) => !item.awaits_suggestions || !LIST_LAYERS.includes(layer) || sentence[layer].length;
  editor.commit({ ...changes.accept(sentence, editor.layers.filter(wasSeen)), status: "accepted" });
  return editor.queue && goOn(editor);
}

export function skip(editor) {
  editor.commit({ description: "Skip", status: "skipped" });
  return goOn(editor);
}

export function goOn(editor) {
  const showNext = () => editor.show(editor.queue.next(editor.item));
  return editor.queue.isReady ? showNext() : editor.whileWaiting(() => editor.queue.prepare().then(showNext));
}

export async function goBack(editor) {
  await editor.whileWaiting(async () => editor.show(await editor.queue.previous(editor.item)));
}

export async function flag(editor) {
  const old = editor.item.flag;
  const removal = old === null ? [] : [{ value: null, text: "Remove the flag" }];
  const describe = (text) => (text ? "Flag with this comment" : "Flag without a comment");
  const comment = await ask(editor.element, "Comment", old ?? "", describe, ...removal);
  if (comment === undefined) return;
  editor.commit({ description: comment === null ? "Remove the flag" : `Flag “${comment}”`, flag: comment });
}

/**
 * With a queue, this goes through all of the annotator's actions; without one, through those on this sentence.
 * @param {"undo"|"redo"} verb
 */
export async function revert(editor, verb) {
  const { description } = await onServer(
    editor,
    verb,
    () => ({ sentence_id: scope(editor) }),
    (r) => r.sentence_id,
  );
  editor.say(`${verb === "undo" ? "Undid" : "Redid"}: ${description}`);
}

export async function splitSentence(editor) {
  const at = editor.sentence.tokens[editor.selection.cursor].start;
  await onServer(
    editor,
    "split",
    () => ({ sentence_id: editor.item.id, at }),
    (id) => id,
  );
  editor.say("Split the sentence. This is the first part.");
}

export async function mergeSentences(editor) {
  await onServer(
    editor,
    "merge",
    () => ({ sentence_id: editor.item.id }),
    (id) => id,
  );
  editor.say("Merged with the next sentence.");
}

export function resolveConflict(editor, use_conflicting) {
  return onServer(
    editor,
    "resolve_conflict",
    () => ({ sentence_id: editor.item.id, use_conflicting }),
    () => null,
  );
}

export async function showHistory(editor) {
  await editor.outbox.flush();
  const entries = await editor.call("history", { sentence_id: scope(editor) });
  const row = ({ description, state, made_at }) =>
    el(
      "li",
      { class: state },
      el("time.muted", {}, new Date(made_at * 1000).toLocaleString()),
      el("bdi", {}, description),
      state !== "done" && el("span.tag", {}, state),
    );
  const list = entries.length ? el("ol.history", {}, entries.map(row)) : el("p.empty", {}, "No edits yet.");
  await openSheet(editor.element, "Your latest edits", list).result;
}

function scope({ queue, item }) {
  if (!queue && item.id === null) throw new Problem("This sentence has no edits yet.");
  return queue ? null : item.id;
}

/** Has the server change what is stored, then shows the sentence that `whichToShow` picks from its answer. */
function onServer(editor, name, parameters, whichToShow) {
  return editor.whileWaiting(async () => {
    await editor.outbox.flush(); // first, as a sentence gets its id from its first edit
    const answer = await editor.call(name, parameters());
    await editor.open((editor.queue && whichToShow(answer)) ?? editor.item?.id);
    editor.afterCommit();
    return answer;
  });
}

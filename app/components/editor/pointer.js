/** The mouse: what pressing, dragging and letting go mean. */

import { moveSpan } from "./changes.js";
import { chooseLabel, finishLinking, startLinking } from "./labelling.js";
import { stopFor } from "./selection.js";
import { rangeOf, sameRange, tokenRange } from "./sentence.js";

/** @typedef {{move?: (event: PointerEvent) => void, end?: () => any}} Gesture */

const DRAG_DISTANCE = 5;

/** @param {import("./editor.js").Editor} editor */
export function listenToPointer(editor) {
  const { element } = editor.canvas;
  let gesture = null;
  let origin;
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.target === element || editor.isComparing) return;
    element.setPointerCapture(event.pointerId);
    origin = event;
    editor.run(() => void (gesture = begin(editor, event)));
  });
  element.addEventListener("pointermove", (event) => {
    if (!gesture?.move || (origin && Math.hypot(event.x - origin.x, event.y - origin.y) < DRAG_DISTANCE)) return;
    origin = null;
    editor.run(() => gesture.move(event));
  });
  element.addEventListener("pointerup", () => {
    if (gesture?.end) editor.run(gesture.end);
    gesture = null;
  });
  element.addEventListener("pointercancel", () => (gesture = null));
  element.addEventListener("dblclick", () => editor.isComparing || editor.run(chooseLabel));
}

/** @returns {Gesture} */
function begin(editor, event) {
  const { row, mark, edge } = editor.canvas.targetOf(event.target) ?? {};
  if (editor.linking) return { ...selecting(editor, event, mark), end: () => endLinking(editor) };
  if (row) return void editor.activate(row);
  if (edge) return resizing(editor, mark, edge);
  if (!mark) return selecting(editor, event);
  editor.selection.goTo(mark.label ? stopFor(mark.layer, mark.label) : mark);
  if (mark.layer === "entities") return linking(editor, "relations");
  return mark.label ? {} : linking(editor, "dependencies");
}

function selecting(editor, event, mark) {
  const { canvas, selection, sentence } = editor;
  const token = canvas.tokenAt(event.x, event.y);
  if (selection.layer === "relations" && editor.layers.includes("entities")) selection.layer = "entities";
  if (mark?.layer === "entities" && selection.layer === "entities") selection.goTo(stopFor(mark.layer, mark.label));
  else if (event.shiftKey) selection.selectTokens(selection.anchor ?? token, token);
  else selection.moveTo(sentence, token);
  const anchor = event.shiftKey ? selection.anchor : token;
  return { move: ({ x, y }) => selection.selectTokens(anchor, canvas.tokenAt(x, y)) };
}

function linking(editor, layer) {
  const { canvas, selection } = editor;
  const start = { layer: selection.layer, token: selection.cursor, label: selection.label };
  return {
    move({ x, y }) {
      if (!editor.linking) {
        startLinking(editor, layer);
        editor.linking.hints.clear();
      }
      const under = editor.element.getRootNode().elementFromPoint(x, y);
      const { mark } = (under && canvas.targetOf(under)) ?? {};
      if (layer === "relations" && mark?.layer === "entities") selection.goTo(stopFor(mark.layer, mark.label));
      else selection.moveTo(editor.sentence, canvas.tokenAt(x, y));
    },
    end() {
      if (!editor.linking) return;
      if (!sameRange(editor.linking.from, selection.range)) return endLinking(editor);
      editor.linking = null; // a click that slipped
      selection.goTo(start);
    },
  };
}

function endLinking(editor) {
  const { selection, linking } = editor;
  return finishLinking(editor, linking.layer === "relations" ? selection.range : tokenRange(selection.cursor));
}

function resizing(editor, { layer, label }, edge) {
  const { canvas, selection } = editor;
  const fixed = edge === "start" ? label.end - 1 : label.start;
  const clamp = edge === "start" ? Math.min : Math.max;
  return {
    move: ({ x, y }) => selection.selectTokens(fixed, clamp(fixed, canvas.tokenAt(x, y))),
    end() {
      const { range } = selection;
      selection.goTo(stopFor(layer, label));
      if (!sameRange(range, rangeOf(label))) editor.commit(moveSpan(editor.sentence, layer, label, range));
    },
  };
}

/** Breaks a sentence into lines, and gives each token a slot wide enough for its labels. */

import { widthOf } from "./measure.js";

/** @typedef {{line: number, x: number, width: number, rightToLeft: boolean}} Slot */

const WORD_PADDING = 6;
const GAP = 4;
const ROOM_BESIDE_LABEL = 26;
export const PORT_SPACING = 7; // between the ends of arcs on one token or span

/** @returns {{slots: Slot[], lines: import("./sentence.js").Range[], rightToLeft: boolean}} */
export function breakIntoLines(marks, available) {
  const widths = slotWidths(marks, available);
  const { reachingBack, roomAfter } = arcRoom(marks);
  const [slots, lines] = [[], []];
  let [x, lineStart] = [0, 0];
  const centre = (index) => (index < lineStart ? 0 : slots[index].x + slots[index].width / 2);
  const leftmost = (index) => {
    let least = x;
    for (const { to, room } of reachingBack[index] ?? [])
      least = Math.max(least, centre(to) + room - widths[index] / 2);
    return least;
  };
  for (let index = 0; index < widths.length; index++) {
    const width = widths[index];
    if (index > lineStart && leftmost(index) + Math.max(width, width / 2 + roomAfter[index]) > available) {
      lines.push([lineStart, index]);
      [x, lineStart] = [0, index];
    }
    slots.push({ line: lines.length, x: Math.round(Math.min(leftmost(index), available - width)), width });
    x = slots[index].x + width + GAP;
  }
  if (slots.length) lines.push([lineStart, slots.length]);
  return { slots, lines, rightToLeft: orderByDirection(marks.words, slots, lines, available) };
}

/** The two tokens of an arc's ends that face each other: those of `from`, and of `to`. */
export function facingTokens({ from, to }) {
  if (!from) return [to[0], to[0]];
  return from[0] + from[1] < to[0] + to[1] ? [from[1] - 1, to[0]] : [from[0], to[1] - 1];
}

function slotWidths({ words, tags, entities, constituents, relations, dependencies }, available) {
  const widths = words.map(({ text }, index) =>
    Math.max(widthOf(text, "word") + WORD_PADDING, tags[index]?.width ?? 0),
  );
  const widen = ([start, end], needed) => {
    let missing = needed + GAP;
    for (let index = start; index < end && missing > 0; index++) missing -= widths[index] + GAP;
    for (let index = start; index < end && missing > 0; index++) widths[index] += Math.ceil(missing / (end - start));
  };
  for (const { range, width } of [...entities, ...constituents]) widen(range, width);
  for (const arcs of [relations, dependencies]) {
    const ends = Map.groupBy(
      arcs.flatMap(({ from, to }) => (from ? [from, to] : [to])),
      String,
    );
    for (const sharing of ends.values()) widen(sharing[0], sharing.length * PORT_SPACING);
  }
  return widths.map((width) => Math.min(width, available));
}

/** An arc's label must fit between its ends or, where a line ends between them, between each end and the margin. */
function arcRoom({ words, relations, dependencies }) {
  const reachingBack = words.map(() => null);
  const roomAfter = words.map(() => 0);
  for (const arc of [...relations, ...dependencies]) {
    const [first, last] = facingTokens(arc).sort((a, b) => a - b);
    if (first === last) continue;
    const room = arc.width + ROOM_BESIDE_LABEL;
    (reachingBack[last] ??= []).push({ to: first, room });
    roomAfter[first] = Math.max(roomAfter[first], room);
  }
  return { reachingBack, roomAfter };
}

/** The first letter sets the sentence's direction, and runs of the other direction keep their own order within it. */
function orderByDirection(words, slots, lines, available) {
  const own = words.map((word) => word.rightToLeft);
  const base = own.find((direction) => direction !== null) ?? false;
  const reflect = (run, left, right) => run.forEach((slot) => (slot.x = left + right - slot.x - slot.width));
  for (const [start, end] of lines) {
    for (let first = start; first < end; first++) {
      if (own[first] !== !base) continue;
      // Signs between two words of the run belong to it, as do numbers that follow it.
      let last = first;
      for (let next = first; next < end && own[next] !== base; next++) {
        if (own[next] !== null || /\p{N}/u.test(words[next].text)) last = next;
      }
      const run = slots.slice(first, last + 1);
      reflect(run, run[0].x, run.at(-1).x + run.at(-1).width);
      for (const slot of run) slot.rightToLeft = !base;
      first = last;
    }
  }
  for (const slot of slots) slot.rightToLeft ??= base;
  if (base) reflect(slots, 0, available);
  return base;
}

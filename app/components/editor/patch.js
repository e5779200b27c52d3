/** The difference between two states of a sentence, as the server's `Patch` record. */

import { FIELDS } from "./sentence.js";

/** @returns {object|undefined} undefined where nothing differs */
export function patchBetween(before, after) {
  const splices = FIELDS.map((field) => [field, splice(before[field], after[field])]).filter(([, found]) => found);
  return splices.length ? Object.fromEntries(splices) : undefined;
}

function splice(before, after) {
  const same = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && same(before[start], after[start])) start++;
  let tail = 0;
  while (start + tail < shorter && same(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const [end, items] = [before.length - tail, after.slice(start, after.length - tail)];
  return end > start || items.length ? { start, end, items } : null;
}

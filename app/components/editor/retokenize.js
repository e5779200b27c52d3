/** Splitting and joining tokens. Every label stays on the text that it was on. */

import { Problem } from "../shared/api.js";
import { requireDistinct } from "./changes.js";
import { quoted, rangeOf, textOf, tokenRange } from "./sentence.js";
import { ancestry } from "./trees.js";

/** The ways to cut a token in two, between whole characters. `end` and `start` are the code points beside the cut. */
export function cuts(sentence, index) {
  const word = textOf(sentence, tokenRange(index));
  const token = sentence.tokens[index];
  return [...new Intl.Segmenter().segment(word)]
    .filter(({ index: at, segment }) => at > 0 && segment.trim())
    .map(({ index: at }) => {
      const [left, right] = [word.slice(0, at).trimEnd(), word.slice(at)];
      return { left, right, end: token.start + [...left].length, start: token.end - [...right].length };
    });
}

/** The first part keeps the token's labels. The second gets doubtful ones, so that Tab leads to it. */
export function splitToken(sentence, index, cut) {
  const moved = renumbered(
    sentence,
    (at) => (at > index ? at + 1 : at),
    (end) => (end > index ? end + 1 : end),
  );
  const token = moved.tokens[index];
  const second = { start: cut.start, end: token.end };
  if (token.pos) Object.assign(second, { pos: token.pos, pos_confidence: 0 });
  if (token.head !== undefined) Object.assign(second, { head: index, dependency: "dep", head_confidence: 0 });
  const tokens = moved.tokens.toSpliced(index, 1, { ...token, end: cut.end }, second);
  return { sentence: { ...moved, tokens }, description: `Split the token “${cut.left}” from “${cut.right}”` };
}

/** The joined token has the labels of the one highest in the dependency tree. */
export function joinTokens(sentence, [start, end]) {
  if (end > sentence.tokens.length) throw new Problem("No token follows this one.");
  const gone = end - start - 1;
  const position = (at) => (at <= start ? at : Math.max(start, at - gone));
  const moved = renumbered(sentence, position, (at) => position(at - 1) + 1);
  requireDistinct(sentence, moved);
  const depth = (at) => ancestry(sentence.tokens, at).length;
  const members = Array.from({ length: end - start }, (_, offset) => start + offset);
  const highest = members.reduce((best, at) => (depth(at) < depth(best) ? at : best));
  const joined = { ...moved.tokens[highest], start: moved.tokens[start].start, end: moved.tokens[end - 1].end };
  const distinct = new Map(moved.constituents.map((span) => [`${rangeOf(span)} ${span.label}`, span]));
  const tokens = moved.tokens.toSpliced(start, end - start, joined);
  return {
    sentence: { ...moved, tokens, constituents: [...distinct.values()] },
    description: `Join ${quoted(sentence, [start, end])} into one token`,
  };
}

function renumbered(sentence, newIndex, newEnd) {
  const range = ([start, end]) => [newIndex(start), newEnd(end)];
  const span = (old) => ({ ...old, start: newIndex(old.start), end: newEnd(old.end) });
  return {
    ...sentence,
    tokens: sentence.tokens.map((token) => (token.head >= 0 ? { ...token, head: newIndex(token.head) } : token)),
    entities: sentence.entities.map(span),
    constituents: sentence.constituents.map(span),
    relations: sentence.relations.map((old) => ({ ...old, head: range(old.head), tail: range(old.tail) })),
  };
}

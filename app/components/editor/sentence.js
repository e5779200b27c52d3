/** Reading a sentence record. Records are never changed in place, so an unchanged label keeps its identity. */

/** @typedef {[number, number]} Range half-open, counting tokens */
/** @typedef {{start: number, end: number, label: string, entity?: string, confidence?: number}} Span */
/** @typedef {{head: Range, tail: Range, label: string, confidence?: number}} Relation */
/**
 * @typedef {{start: number, end: number, pos?: string, features?: string[], head?: number, dependency?: string,
 *   pos_confidence?: number, head_confidence?: number}} Token `start` and `end` count code points
 */
/**
 * @typedef {{text: string, tokens: Token[], entities: Span[], relations: Relation[], constituents: Span[],
 *   confirmed: string[]}} Sentence
 */

export const ROOT = -1;
export const FIELDS = ["tokens", "entities", "relations", "constituents", "confirmed"];
export const CONFIDENCE_FIELDS = { pos: "pos_confidence", dependencies: "head_confidence" };
export const FEATURES = {
  "Degree=Cmp": { title: "Comparative", short: "cmp", key: "+" },
  "Degree=Sup": { title: "Superlative", short: "sup", key: "*" },
  "PronType=Int": { title: "Question word", short: "wh", key: "W" },
  "Polarity=Neg": { title: "Negation", short: "neg", key: "!" },
};
const DOUBTFUL_BELOW = 0.75;

/** The server leaves out empty lists. @returns {Sentence} */
export const withLists = (sentence) => ({ ...Object.fromEntries(FIELDS.map((field) => [field, []])), ...sentence });

let lastSplit = { text: "", points: [] };

/** JavaScript's own offsets count UTF-16 units, and would put everything after an emoji one place off. */
export function codePoints(text) {
  if (lastSplit.text !== text) lastSplit = { text, points: [...text] };
  return lastSplit.points;
}

export function textOf({ text, tokens }, [start, end]) {
  return codePoints(text)
    .slice(tokens[start].start, tokens[end - 1].end)
    .join("");
}

export const quoted = (sentence, range) => `“${textOf(sentence, range)}”`;
export const rangeOf = (span) => [span.start, span.end];
export const tokenRange = (index) => [index, index + 1];
export const sameRange = (a, b) => a[0] === b[0] && a[1] === b[1];
export const endsOn = (relation, range) => sameRange(relation.head, range) || sameRange(relation.tail, range);
export const isDoubtful = (confidence) => confidence < DOUBTFUL_BELOW;

/** @returns {"confirmed"|"suggested"|"doubtful"} */
export function standing(confidence) {
  if (confidence === undefined) return "confirmed";
  return isDoubtful(confidence) ? "doubtful" : "suggested";
}

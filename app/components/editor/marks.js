/** The things to draw for a sentence, with the room that each needs, before any has a place. */

import { widthOf } from "./measure.js";
import { FEATURES, ROOT, rangeOf, standing, textOf, tokenRange } from "./sentence.js";

/**
 * @typedef {{layer: string, name: string, text: string, width: number, standing: string, label?: object,
 *   token?: number}} Mark `label` is the span or relation; `token` owns a tag or a dependency
 * @typedef {Mark & {range: import("./sentence.js").Range}} Bar
 * @typedef {Mark & {from: ?import("./sentence.js").Range, to: import("./sentence.js").Range}} Arc a root's has no `from`
 */

const WIDEST_LABEL = 170;
const LABEL_PADDING = 12;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** @param {string[]} layers the visible ones */
export function marksOf(sentence, layers) {
  const { tokens } = sentence;
  const visible = (layer, list) => (layers.includes(layer) ? list : []);
  const bars = (layer) => visible(layer, sentence[layer]).map((span) => bar(layer, span));
  const relations = visible("relations", sentence.relations).map(relationArc);
  const entities = bars("entities");
  return {
    words: wordsOf(sentence),
    tags: visible("pos", tokens).map(tag),
    entities: [...entities, ...bareEnds(relations, entities)],
    constituents: bars("constituents"),
    relations,
    dependencies: visible("dependencies", tokens).flatMap(dependencyArc),
  };
}

const wordsByTokens = new WeakMap(); // most edits leave the tokens as they are

/** Each token's text, and its direction if it has a letter. */
function wordsOf(sentence) {
  if (!wordsByTokens.has(sentence.tokens)) {
    const word = (_, index) => {
      const text = textOf(sentence, tokenRange(index));
      const letter = /\p{L}/u.exec(text);
      return { text, rightToLeft: letter && RIGHT_TO_LEFT.test(letter[0]) };
    };
    wordsByTokens.set(sentence.tokens, sentence.tokens.map(word));
  }
  return wordsByTokens.get(sentence.tokens);
}

function mark(layer, name, confidence, suffix = "") {
  const state = standing(confidence);
  const text = `${state === "doubtful" ? "? " : ""}${name}${suffix}`;
  return { layer, name, text, standing: state, width: Math.min(WIDEST_LABEL, widthOf(text, "label") + LABEL_PADDING) };
}

function bar(layer, label) {
  const link = label.entity ? ` ↗ ${label.entity}` : "";
  return Object.assign(mark(layer, label.label, label.confidence, link), { label, range: rangeOf(label) });
}

function tag({ pos, pos_confidence, features = [] }, token) {
  const suffix = features.map((feature) => (Object.hasOwn(FEATURES, feature) ? ` ${FEATURES[feature].short}` : ""));
  const made = mark("pos", pos ?? "–", pos_confidence, suffix.join(""));
  return Object.assign(made, { token }, pos ? null : { standing: "absent" });
}

function relationArc(label) {
  return Object.assign(mark("relations", label.label, label.confidence), { label, from: label.head, to: label.tail });
}

function dependencyArc({ head, dependency, head_confidence }, token) {
  if (head === undefined) return [];
  const ends = { token, from: head === ROOT ? null : tokenRange(head), to: tokenRange(token) };
  return Object.assign(mark("dependencies", dependency ?? "–", head_confidence), ends);
}

/** A relation may end on any tokens. Where no entity's bar shows which, a plain bracket does. */
function bareEnds(relations, entities) {
  const ends = new Map(relations.flatMap(({ from, to }) => [from, to]).map((range) => [String(range), range]));
  for (const { range } of entities) ends.delete(String(range));
  return [...ends.values()].map((range) => ({ layer: "ends", text: "", width: 0, range }));
}

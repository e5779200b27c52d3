/** What each command does to a sentence's labels. A label that a person touches is a suggestion no longer. */

import { Problem } from "../shared/api.js";
import { LIST_LAYERS, counted } from "../shared/layers.js";
import { CONFIDENCE_FIELDS, FEATURES, ROOT, endsOn, quoted, rangeOf, sameRange, tokenRange } from "./sentence.js";
import { treeProblems } from "./trees.js";

/** @typedef {{sentence: import("./sentence.js").Sentence, description: string, focus?: object}} Change */

const confirmed = (label, changes = {}) => ({ ...label, ...changes, confidence: undefined });
const inOrder = (spans) => spans.toSorted((a, b) => a.start - b.start || b.end - a.end);
const swapped = (list, old, fresh) => list.map((label) => (label === old ? fresh : label));
const sameRelation = (a, b) => a.label === b.label && sameRange(a.head, b.head) && sameRange(a.tail, b.tail);

/** How a span or a relation is named in messages. */
export function nameOf(sentence, label) {
  if (!label.tail) return `${label.label} ${quoted(sentence, rangeOf(label))}`;
  return `${quoted(sentence, label.head)} —${label.label}→ ${quoted(sentence, label.tail)}`;
}

/** A new bracket on the same tokens as another goes outside it. A new entity takes the other's place. */
export function addSpan(sentence, layer, range, name) {
  const twin = sentence[layer].find((span) => sameRange(rangeOf(span), range));
  if (twin && (layer === "entities" || twin.label === name)) return relabel(sentence, layer, twin, name);
  const focus = { start: range[0], end: range[1], label: name };
  const spans = inOrder([focus, ...sentence[layer]]);
  return { sentence: { ...sentence, [layer]: spans }, focus, description: `Add ${nameOf(sentence, focus)}` };
}

export function relabel(sentence, layer, old, name) {
  const description = old.label === name ? `Confirm ${nameOf(sentence, old)}` : `${nameOf(sentence, old)} to ${name}`;
  return replaced(sentence, layer, old, { label: name }, old.label === name ? description : `Change ${description}`);
}

export function link(sentence, span, entity) {
  const what = nameOf(sentence, span);
  return replaced(sentence, "entities", span, { entity }, entity ? `Link ${what} to ${entity}` : `Unlink ${what}`);
}

export function flip(sentence, relation) {
  const ends = { head: relation.tail, tail: relation.head };
  return replaced(sentence, "relations", relation, ends, `Flip ${nameOf(sentence, relation)}`);
}

/** An entity's relations move with it. */
export function moveSpan(sentence, layer, span, range) {
  const old = rangeOf(span);
  if (range[0] < 0 || range[1] > sentence.tokens.length) throw new Problem("The sentence ends there.");
  if (range[0] >= range[1]) throw new Problem("A span needs at least one token.");
  const focus = confirmed(span, { start: range[0], end: range[1] });
  const moved = { ...sentence, [layer]: inOrder(swapped(sentence[layer], span, focus)) };
  if (layer === "entities") {
    const follow = (end) => (sameRange(end, old) ? range : end);
    moved.relations = sentence.relations.map((relation) =>
      endsOn(relation, old) ? { ...relation, head: follow(relation.head), tail: follow(relation.tail) } : relation,
    );
    requireDistinct(sentence, moved);
  }
  return { sentence: moved, focus, description: `Move ${nameOf(sentence, span)} to ${quoted(sentence, range)}` };
}

/** An entity's relations go with it, and the description says so. */
export function remove(sentence, layer, label) {
  const attached = layer === "entities" ? sentence.relations.filter((r) => endsOn(r, rangeOf(label))) : [];
  const without = (list) => list.filter((other) => other !== label && !attached.includes(other));
  const also = attached.length ? ` and its ${counted(attached.length, "relation")}` : "";
  return {
    sentence: { ...sentence, relations: without(sentence.relations), [layer]: without(sentence[layer]) },
    description: `Delete ${nameOf(sentence, label)}${also}`,
  };
}

export function addRelation(sentence, head, tail, name) {
  const focus = { head, tail, label: name };
  const relations = [...sentence.relations.filter((other) => !sameRelation(other, focus)), focus];
  return { sentence: { ...sentence, relations }, focus, description: `Add ${nameOf(sentence, focus)}` };
}

/** Without `pos`, takes the tag away. */
export function tag(sentence, range, pos) {
  const what = quoted(sentence, range);
  const description = pos ? `Tag ${what} as ${pos}` : `Untag ${what}`;
  return withTokens(sentence, range, { pos, pos_confidence: undefined }, description);
}

/** A token has one value of each feature, so a superlative stops being a comparative. */
export function toggleFeature(sentence, index, feature) {
  const old = sentence.tokens[index].features ?? [];
  const others = old.filter((other) => other.split("=")[0] !== feature.split("=")[0]);
  const had = old.includes(feature);
  const what = `${quoted(sentence, tokenRange(index))} as ${FEATURES[feature].title.toLowerCase()}`;
  const fields = { features: had ? others : [...others, feature].sort(), pos_confidence: undefined };
  return withTokens(sentence, tokenRange(index), fields, `${had ? "Unmark" : "Mark"} ${what}`);
}

/** A token has one head, so a new one replaces the old. Without `head`, detaches it. */
export function attach(sentence, index, head, dependency) {
  const word = (at) => quoted(sentence, tokenRange(at));
  let description = `Detach ${word(index)}`;
  if (head === ROOT) description = `Make ${word(index)} the root`;
  if (head >= 0) description = `Attach ${word(index)} to ${word(head)} as ${dependency}`;
  return withTokens(sentence, tokenRange(index), { head, dependency, head_confidence: undefined }, description);
}

/** Confirms every label of `layers`, and vouches for those of them that are whole. */
export function accept(sentence, layers) {
  const problem = treeProblems(sentence).find(({ layer }) => layers.includes(layer));
  if (problem) throw new Problem("A tree is impossible. Correct it, or hide its row, before accepting.");
  const result = { ...sentence };
  for (const layer of layers) {
    const [list, field] = LIST_LAYERS.includes(layer) ? [layer, "confidence"] : ["tokens", CONFIDENCE_FIELDS[layer]];
    result[list] = result[list].map((label) => (label[field] === undefined ? label : { ...label, [field]: undefined }));
  }
  const whole = layers.filter((layer) => isWhole(result, layer) && (layer !== "constituents" || result[layer].length));
  return { sentence: { ...result, confirmed: [...new Set([...sentence.confirmed, ...whole])] }, description: "Accept" };
}

/**
 * Keeps `confirmed` true to a change. A layer with a gap or an impossible tree leaves it. One that was emptied joins
 * it, or the model would fill it in again.
 */
export function settled(before, after) {
  const broken = treeProblems(after).map(({ layer }) => layer);
  const emptied = LIST_LAYERS.filter((layer) => before[layer].length && !after[layer].length);
  const layers = [...new Set([...after.confirmed, ...emptied])];
  return { ...after, confirmed: layers.filter((layer) => !broken.includes(layer) && isWhole(after, layer)) };
}

/** Refuses a change that would put two entities, or a relation's two ends, on the same tokens. */
export function requireDistinct(before, after) {
  const twins = ({ entities }) => entities.length - new Set(entities.map((span) => String(rangeOf(span)))).size;
  const loops = ({ relations }) => relations.filter(({ head, tail }) => sameRange(head, tail)).length;
  if (twins(after) > twins(before)) throw new Problem("That would put two entities on the same tokens.");
  if (loops(after) > loops(before)) throw new Problem("That would put both ends of a relation on the same tokens.");
}

function isWhole({ tokens }, layer) {
  if (LIST_LAYERS.includes(layer)) return true;
  const field = layer === "pos" ? "pos" : "head";
  return tokens.every((token) => token[field] !== undefined && token[CONFIDENCE_FIELDS[layer]] === undefined);
}

function replaced(sentence, layer, old, changes, description) {
  const focus = confirmed(old, changes);
  const isTwin = (other) => layer === "relations" && other !== focus && sameRelation(other, focus);
  const labels = swapped(sentence[layer], old, focus).filter((other) => !isTwin(other));
  return { sentence: { ...sentence, [layer]: labels }, focus, description };
}

function withTokens(sentence, [start, end], fields, description) {
  const tokens = sentence.tokens.map((token, n) => (n >= start && n < end ? { ...token, ...fields } : token));
  return { sentence: { ...sentence, tokens }, description };
}

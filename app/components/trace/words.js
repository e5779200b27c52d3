/** How a trace's parts are put into words. */

import { el } from "../shared/dom.js";

/** @param {number} probability */
export const percent = (probability) => (probability > 0 && probability < 0.005 ? "<1%" : `${Math.round(100 * probability)}%`);

/** @param {number} value a weighted count */
export const amount = (value) => String(Math.round(100 * value) / 100);

export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {{relation: string, inverse?: boolean, operator?: string, operand?: string}} hop */
export function hopText({ relation, inverse, operator, operand }) {
  const arrowed = relation && (inverse ? `← ${relation}` : `${relation} →`);
  return operator ? `[${[operator, inverse ? arrowed : relation, operand].filter(Boolean).join(": ")}]` : arrowed;
}

export const evidenceText = ({ fact, sentence }) => (fact ? `${fact.head} — ${fact.relation} → ${fact.tail}` : sentence.text);

export const sourceText = ({ sentence }) => (sentence ? `${sentence.title}, sentence ${sentence.position + 1}` : "Fact");

export const stated = ({ fact, sentence }) =>
  fact
    ? el("span.fact", {}, el("bdi", {}, fact.head), el("bdi.relation", {}, fact.relation), el("bdi", {}, fact.tail))
    : el("bdi", {}, sentence.text);

export const pathOf = ({ start, path }) => [el("bdi", {}, start), path.map((hop) => el("bdi.hop", {}, hopText(hop)))];

export const LANES = {
  entity: "Entities",
  noun: "Nouns",
  verb: "Verbs",
  "question word": "Question words",
  adjective: "Adjectives",
  comparative: "Comparatives",
  superlative: "Superlatives",
};

/** @returns {string|undefined} why expansion stopped */
export function stopText({ stop_reason: reason, inputs: { settings } }) {
  return {
    "low gain": `Stopped: no candidate gains ${settings.min_gain} or more.`,
    "queue full": `Stopped: the object queue has more than ${settings.max_objects} items.`,
    "no candidates": "Stopped: no relation leads further.",
  }[reason];
}

/** @returns {string[]} the question's words. Offsets count code points, which JavaScript's strings do not. */
export function questionWords({ analysis: { text, tokens = [] } }) {
  const characters = [...text];
  return tokens.map(({ start, end }) => characters.slice(start, end).join(""));
}

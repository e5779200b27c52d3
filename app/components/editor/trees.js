/** Finds what makes a tree impossible, so that it is flagged as it is made. The server never confirms such a layer. */

import { ROOT, quoted, rangeOf, tokenRange } from "./sentence.js";

/** @returns {{layer: string, message: string, culprits: object[]}[]} the culprits are tokens or brackets */
export function treeProblems(sentence) {
  const { tokens } = sentence;
  const words = (indexes) => indexes.map((index) => quoted(sentence, tokenRange(index))).join(", ");
  const ofTokens = (message, indexes) => ({
    layer: "dependencies",
    message: `${message}: ${words(indexes)}.`,
    culprits: indexes.map((index) => tokens[index]),
  });
  const roots = [...tokens.keys()].filter((index) => tokens[index].head === ROOT);
  const cycle = findCycle(tokens);
  const crossing = findCrossing(sentence.constituents);
  return [
    roots.length > 1 && ofTokens("More than one root", roots),
    cycle && ofTokens("These heads form a cycle", cycle),
    crossing && {
      layer: "constituents",
      message: `Brackets cross: ${crossing.map((span) => quoted(sentence, rangeOf(span))).join(" and ")}.`,
      culprits: crossing,
    },
  ].filter(Boolean);
}

/** A token's index, then its head's, and so on up, until that ends or repeats. */
export function ancestry(tokens, index) {
  const path = new Set();
  for (let at = index; at >= 0 && !path.has(at); at = tokens[at].head) path.add(at);
  return [...path];
}

function findCycle(tokens) {
  const reachedFrom = [];
  for (const start of tokens.keys()) {
    let at = start;
    for (; at >= 0 && reachedFrom[at] === undefined; at = tokens[at].head) reachedFrom[at] = start;
    if (reachedFrom[at] === start) return ancestry(tokens, at);
  }
  return null;
}

function findCrossing(brackets) {
  const open = [];
  for (const span of brackets.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    while (open.at(-1)?.end <= span.start) open.pop();
    if (open.at(-1)?.end < span.end) return [open.at(-1), span];
    open.push(span);
  }
  return null;
}

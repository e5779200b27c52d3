/** What the next key acts on: a row, some tokens, and perhaps one span or relation of that row. */

import { LAYERS, LIST_LAYERS } from "../shared/layers.js";
import { CONFIDENCE_FIELDS, isDoubtful, rangeOf } from "./sentence.js";

/** @typedef {{layer: string, token: number, label?: object}} Stop a label, by the token where it starts */

export class Selection {
  layer = "entities";
  /** @type {?number} */
  cursor = null;
  /** The other end of the selected tokens. */
  anchor = null;
  /** @type {?object} */
  label = null;

  /** The tokens of the span in focus, or else the selected ones. */
  get range() {
    if (this.span) return rangeOf(this.span);
    return this.cursor === null ? null : [Math.min(this.anchor, this.cursor), Math.max(this.anchor, this.cursor) + 1];
  }

  get span() {
    return this.label?.tail ? null : this.label;
  }

  get relation() {
    return this.label?.tail ? this.label : null;
  }

  clear() {
    this.cursor = this.anchor = this.label = null;
  }

  selectTokens(anchor, cursor = anchor) {
    Object.assign(this, { anchor, cursor, label: null });
  }

  /** @param {Stop} stop */
  goTo({ layer, token, label = null }) {
    Object.assign(this, { layer, anchor: token, cursor: token, label });
  }

  /** Puts the cursor on a token, and the focus on the row's label there. */
  moveTo(sentence, token, layer = this.layer) {
    this.goTo({ layer, token, label: labelAt(sentence, layer, token) });
  }

  /** The stop after or before the selection, going round at the ends. */
  neighbour(stops, step) {
    const here = stops.findIndex((stop) =>
      stop.label ? stop.label === this.label : stop.layer === this.layer && stop.token === this.cursor,
    );
    if (here >= 0) return stops.at((here + step) % stops.length);
    const place = { layer: this.layer, token: this.cursor ?? -1 };
    if (step > 0) return stops.find((stop) => readingOrder(stop, place) >= 0) ?? stops[0];
    return stops.findLast((stop) => readingOrder(stop, place) < 0) ?? stops.at(-1);
  }
}

/** @returns {Stop} */
export const stopFor = (layer, label) => ({ layer, label, token: label.tail ? label.head[0] : label.start });

/** @returns {Stop[]} in reading order */
export function stopsOf(sentence, layer) {
  return unsortedStops(sentence, layer, () => true).sort(readingOrder);
}

export function confidenceAt(sentence, { layer, token, label }) {
  return LIST_LAYERS.includes(layer) ? label?.confidence : sentence.tokens[token]?.[CONFIDENCE_FIELDS[layer]];
}

let lastDoubts = {}; // asked for several times at each key press

export function doubtfulStops(sentence, layers) {
  if (lastDoubts.sentence !== sentence) {
    const stops = LAYERS.flatMap((layer) => unsortedStops(sentence, layer, isDoubtful));
    lastDoubts = { sentence, stops: stops.sort(readingOrder) };
  }
  return lastDoubts.stops.filter(({ layer }) => layers.includes(layer));
}

function unsortedStops(sentence, layer, byConfidence) {
  if (LIST_LAYERS.includes(layer)) {
    return sentence[layer].filter((label) => byConfidence(label.confidence)).map((label) => stopFor(layer, label));
  }
  const isWanted = (index) => byConfidence(sentence.tokens[index][CONFIDENCE_FIELDS[layer]]);
  return [...sentence.tokens.keys()].filter(isWanted).map((token) => ({ layer, token }));
}

const readingOrder = (a, b) => a.token - b.token || LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer);

function labelAt(sentence, layer, token) {
  const covers = ([start, end]) => start <= token && token < end;
  const innermost = (spans) => spans.toSorted((a, b) => b.end - b.start - (a.end - a.start)).at(-1) ?? null;
  if (layer === "entities") return innermost(sentence.entities.filter((span) => covers(rangeOf(span))));
  // Some bracket covers every token, so covering would leave no token free to bracket.
  if (layer === "constituents") return innermost(sentence.constituents.filter((span) => span.start === token));
  if (layer !== "relations") return null;
  const { relations } = sentence;
  return relations.find(({ head }) => covers(head)) ?? relations.find(({ tail }) => covers(tail)) ?? null;
}

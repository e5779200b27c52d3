/** One pick of the evidence chain: in its document, and beside its rivals. */

import { el } from "../shared/dom.js";
import { evidenceAction } from "./actions.js";
import { percent, sourceText, stated } from "./words.js";

const RIVALS_SHOWN = 4;

export function pickView(trace, pick, forking) {
  const number = trace.picks.indexOf(pick);
  const earlier = trace.picks.slice(0, number).map(({ evidence }) => evidence);
  const open = [...trace.pool.keys()].filter((place) => !earlier.includes(place) && place !== pick.evidence);
  const rivals = open.sort((a, b) => pick.probabilities[b] - pick.probabilities[a]);
  const rows = (places) => el("table", {}, el("tbody", {}, places.map((place) => optionRow(trace, pick, place, forking))));
  const first = [...new Set([pick.evidence, ...rivals.slice(0, RIVALS_SHOWN), null])];
  const sentence = trace.pool[pick.evidence]?.sentence;
  return el(
    "section.picks",
    { "aria-label": "Pick" },
    el("h4", {}, pick.evidence === null ? "Is that enough evidence?" : `Which evidence ${number ? "next" : "first"}?`),
    rows(first),
    pick.probabilities.at(pick.evidence ?? -1) < Math.max(...pick.probabilities) &&
      el("p.note", {}, "The chain is chosen as a whole, so a pick need not be the likeliest at its step."),
    rivals.length > RIVALS_SHOWN &&
      el("details", {}, el("summary", {}, `${rivals.length - RIVALS_SHOWN} more`), rows(rivals.slice(RIVALS_SHOWN))),
    sentence && inItsDocument(sentence, trace.surroundings),
  );
}

/** `place` is one in the pool, or null for ending the chain. */
function optionRow({ pool, left_out: leftOut }, pick, place, forking) {
  const [evidence, probability] = [pool[place], pick.probabilities.at(place ?? -1)];
  const isTaken = place === pick.evidence;
  const isLeftOut = leftOut.some((other) => JSON.stringify(other) === JSON.stringify(evidence));
  return el(
    isTaken ? "tr.chosen" : "tr",
    {},
    el("td", {}, evidence ? [stated(evidence), el("span.note.source", {}, sourceText(evidence))] : el("i", {}, "End of evidence")),
    el("td.gain", {}, el("div.bar", {}, el("span.objects", { style: `width: ${60 * probability}%` }), el("b", {}, percent(probability)))),
    el("td.verdict.short", {}, isTaken ? "picked" : isLeftOut && "left out"),
    forking && el("td.actions.short", {}, evidence && evidenceAction(isTaken ? "drop" : "pin", evidence, forking)),
  );
}

function inItsDocument(picked, surroundings) {
  const own = surroundings.filter(({ document }) => document === picked.document);
  const shown = own.map(({ position, text }, n) => [
    position > (own[n - 1]?.position ?? -1) + 1 && "… ",
    position === picked.position ? el("mark", {}, text) : text,
    " ",
  ]);
  return own.length > 0 && el("blockquote", { dir: "auto" }, el("b", {}, `${picked.title}: `), shown);
}

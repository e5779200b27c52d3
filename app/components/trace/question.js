/** The question, shaded by what is covered, or by what a pick attends to. */

import { el } from "../shared/dom.js";
import { percent, questionWords } from "./words.js";

export function questionLine(trace, entries, pick) {
  const { tokens } = trace.analysis;
  const shaded = pick ? byAttention(pick) : byCoverage(entries.filter((entry) => entry.tokens));
  const words = questionWords(trace).map((word, n) => [tokens[n].start > tokens[n - 1]?.end && " ", shaded(word, n)]);
  const caption = pick ? "Darker: what this pick attends to" : "Shaded: covered so far. Underlined: still to cover";
  return el("section.row.question-line", { "aria-label": "Covered" }, el("bdi", {}, words), el("span.spacer"), el("span.note", {}, caption));
}

const byCoverage = (items) => (word, place) => {
  const own = items.filter(({ tokens: [start, end] }) => start <= place && place < end);
  if (!own.length) return word;
  return own.some((item) => item.visits) ? el(own.some((item) => item.fresh) ? "mark.fresh" : "mark", {}, word) : el("u", {}, word);
};

const byAttention = ({ attention }) => (word, place) => {
  const style = `--shade: ${(55 * attention[place]) / (Math.max(...attention) || 1)}%`;
  return el("mark.attended", { style, title: `${percent(attention[place])} of the attention` }, word);
};

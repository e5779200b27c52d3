/** A step's candidates, each with its coverage gain and what became of it. */

import { el } from "../shared/dom.js";
import { amount, hopText, percent } from "./words.js";

const PARTS = { objects: "Objects", relations: "Relations", syntax: "Syntax" };
const ALWAYS_SHOWN = 4;

const total = (gain) => Object.keys(PARTS).reduce((sum, part) => sum + (gain[part] ?? 0), 0);

/**
 * @param {object} trace
 * @param {number} step
 * @returns {HTMLElement}
 */
export function candidates(trace, step) {
  if (step === 0) return el("section", { "aria-label": "Candidates" }, el("h4", {}, "Linked entities"), links(trace));
  const all = trace.steps[step].candidates;
  const longest = Math.max(...trace.steps.flatMap((each) => each.candidates.map(({ gain }) => total(gain))), 1);
  const isShown = (candidate, rank) => rank < ALWAYS_SHOWN || candidate.verdict !== "too little gain";
  const rest = all.filter((candidate, rank) => !isShown(candidate, rank));
  const table = (rows) => el("table", {}, header(), el("tbody", {}, rows.map((row) => candidateRow(row, trace, longest))));
  return el(
    "section",
    { "aria-label": "Candidates" },
    table(all.filter(isShown)),
    rest.length > 0 && el("details", {}, el("summary", {}, `${rest.length} more with too little gain`), table(rest)),
  );
}

function links(trace) {
  const rows = trace.links.map((link) => el("span.chip.own", {}, el("bdi", {}, link.entity), ` ${percent(link.score)}`));
  return el("div.chips", {}, rows);
}

function header() {
  const key = Object.entries(PARTS).map(([part, name]) => el(`span.key.${part}`, {}, name));
  return el(
    "thead",
    {},
    el(
      "tr",
      {},
      el("th.path", {}, "Candidate"),
      el("th.gain", { title: "Gain(v) = Cover(v) − Cover, looking two relations ahead" }, "Coverage gain", key),
      el("th", { title: "The question's items that it would lead to covering" }, "Would cover"),
      el("th.number", { title: "The matcher's probability of the path so far" }, "Match"),
      el("th.verdict", {}, "Outcome"),
    ),
  );
}

function candidateRow({ start, path, gain, probability, matches, verdict }, { entries }, longest) {
  const bars = Object.entries(PARTS).map(([part, name]) =>
    el(`span.${part}`, { style: `width: ${(80 * (gain[part] ?? 0)) / longest}%`, title: `${name}: ${gain[part] ?? 0}` }),
  );
  const covered = (gain.entries ?? []).map((id) => entries[id]).filter((entry) => entry.queue === "object");
  const matched = matches.map(({ entry, score }) => `${entries[entry].label} ${percent(score)}`).join(", ");
  return el(
    verdict === "chosen" || verdict === "forced" ? "tr.chosen" : "tr",
    {},
    el("td", {}, el("bdi", {}, start), path.map((hop) => el("bdi.hop", {}, hopText(hop)))),
    el("td", {}, el("div.bar", {}, bars, el("b", {}, amount(total(gain))))),
    el("td", {}, covered.map((entry) => entry.label).join(", ")),
    el("td.number", { title: `The last hop's score falls on: ${matched || "no word"}` }, percent(probability)),
    el("td", {}, verdict),
  );
}

/** A step's candidates, each with its coverage gain and what became of it. */

import { el } from "../shared/dom.js";
import { action, candidateActions, linkActions } from "./actions.js";
import { bestGain, totalGain } from "./timeline.js";
import { amount, hopText, pathOf, percent } from "./words.js";

const PARTS = { objects: "Objects", relations: "Relations", syntax: "Syntax" };
const [FEWEST_SHOWN, MOST_SHOWN] = [4, 8];

/** @returns {HTMLElement} */
export function candidates(trace, step, forking) {
  if (step === 0) return el("section", { "aria-label": "Candidates" }, el("h4", {}, "Where the search starts"), links(trace, forking));
  const all = trace.steps[step].candidates;
  const longest = Math.max(1, ...trace.steps.map(bestGain));
  const isShown = ({ verdict }, rank) => rank < FEWEST_SHOWN || verdict === "banned" || (rank < MOST_SHOWN && verdict !== "too little gain");
  const rest = all.filter((candidate, rank) => !isShown(candidate, rank));
  const table = (rows) => el("table", {}, header(forking), el("tbody", {}, rows.map((row) => candidateRow(row, trace, longest, forking))));
  // The rest is built when it is asked for, as there may be hundreds.
  const ontoggle = ({ target }) => target.children.length < 2 && target.append(table(rest));
  return el(
    "section",
    { "aria-label": "Candidates" },
    el("h4", {}, "Which hop next?", el("span", {}, Object.entries(PARTS).map(([part, name]) => el(`span.key.${part}`, {}, name)))),
    table(all.filter(isShown)),
    rest.length > 0 && el("details", { ontoggle }, el("summary", {}, `${rest.length} more`)),
  );
}

function links(trace, forking) {
  const row = (link) =>
    el("p.row", {}, el("span.chip.own", {}, el("bdi", {}, link.entity), ` ${percent(link.score)}`), forking && linkActions(link, forking));
  return [trace.links.map(row), forking && el("p", {}, action("Add a start…", "Link another entity", () => forking.relink(null)))];
}

function header(forking) {
  return el(
    "thead",
    {},
    el(
      "tr",
      {},
      el("th", {}, "Candidate"),
      el("th.gain", { title: "Gain(v) = Cover(v) − Cover, looking two relations ahead" }, "Gain"),
      el("th.covers", { title: "The question's words that it would lead to covering" }, "Would cover"),
      el("th.number", { title: "The matcher's probability of the path so far" }, "Match"),
      el("th.verdict", {}, "Outcome"),
      forking && el("th.actions", {}, "Fork"),
    ),
  );
}

function reason(verdict, { top_n: most, min_gain: least }) {
  return {
    outranked: `${most} better ones were taken (N).`,
    "too little gain": `It gains less than ${least} (ξ).`,
    skipped: "It was passed over by chance (α).",
  }[verdict];
}

function candidateRow(candidate, { entries, inputs }, longest, forking) {
  const { gain, probability, matches, verdict } = candidate;
  const bars = Object.entries(PARTS).map(([part, name]) =>
    el(`span.${part}`, { style: `width: ${(68 * (gain[part] ?? 0)) / longest}%`, title: `${name}: ${gain[part] ?? 0}` }),
  );
  const covered = (gain.entries ?? []).map((id) => entries[id]).filter((entry) => entry.queue === "object");
  const matched = matches.map(({ entry, score }) => `${entries[entry].label} ${percent(score)}`).join(", ");
  return el(
    verdict === "chosen" || verdict === "forced" ? "tr.chosen" : "tr",
    {},
    el("td.path", { title: [candidate.start, ...candidate.path.map(hopText)].join(" ") }, pathOf(candidate)),
    el("td", {}, el("div.bar", {}, bars, el("b", {}, amount(totalGain(gain))))),
    el("td", {}, covered.map((entry) => entry.label).join(", ")),
    el("td.number", { title: `The last hop's score falls on: ${matched || "no word"}` }, percent(probability)),
    el("td.verdict", { title: reason(verdict, inputs.settings) }, verdict),
    forking && el("td.actions", {}, candidateActions(candidate, forking)),
  );
}

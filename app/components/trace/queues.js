/** The three queues as they stand after a step. */

import { el } from "../shared/dom.js";
import { LANES } from "./words.js";

/**
 * @param {object} trace
 * @param {number} step
 * @returns {HTMLElement[]} a section for each queue
 */
export function queues(trace, step) {
  const entries = trace.entries.map((entry) => ({ ...entry, visits: 0, fresh: false }));
  trace.steps.slice(0, step + 1).forEach(({ visited }, number) => {
    for (const id of visited) {
      entries[id].visits += 1;
      entries[id].fresh = number === step;
    }
  });
  const queued = (queue) => entries.filter((entry) => entry.queue === queue && (entry.step ?? 0) <= step);
  const item = (entry) => chip(entry, el("bdi", {}, entry.label));
  const link = (entry) => {
    const [from, to] = entry.ends.map((id) => el("bdi", {}, entries[id].label));
    return chip(entry, from, el("bdi.relation", {}, entry.label), to);
  };
  const lanes = Object.entries(LANES).flatMap(([lane, title]) => {
    const items = queued("object").filter((entry) => entry.lane === lane);
    return items.length ? [el("span.quiet", {}, title), el("div.chips", { "aria-label": title }, items.map(item))] : [];
  });
  return [
    section("Object queue", queued("object"), el("div.lanes", {}, lanes)),
    section("Relation queue", queued("relation"), el("div.chips", {}, queued("relation").map(link))),
    section("Syntax queue", queued("syntax"), el("div.chips", {}, queued("syntax").map(link))),
  ];
}

function section(title, entries, content) {
  const own = entries.filter((entry) => entry.own);
  const visited = own.filter((entry) => entry.visits).length;
  const covered = own.length ? `${visited} of the question's ${own.length} visited` : "none in the question";
  return el("section", { "aria-label": title }, el("h4", {}, title, el("span.quiet", {}, covered)), content);
}

function chip({ own, visits, fresh }, ...content) {
  const classes = `${own ? ".own" : ""}${visits ? ".visited" : ""}${fresh ? ".fresh" : ""}`;
  const title = `${own ? "From the question" : "Retrieved"}. Visits: ${visits}${fresh ? ", one at this step" : ""}.`;
  return el(`span.chip${classes}`, { title }, content, el("span.visits", {}, String(visits)));
}

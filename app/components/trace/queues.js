/** The three queues as they stand after a step. */

import { el, show } from "../shared/dom.js";
import { LANES } from "./words.js";

const MOST_RETRIEVED = 20; // of one lane or queue. The question's own entries are always shown

/**
 * @param {object[]} entries as `entriesAt` gives them
 * @returns {HTMLElement[]} a section for each queue
 */
export function queues(entries, step) {
  const queued = (queue) => entries.filter((entry) => entry.queue === queue && entry.step <= step);
  const item = (entry) => chip(entry, el("bdi", {}, entry.label));
  const link = (entry) => {
    const [from, to] = entry.ends.map((id) => el("bdi", {}, entries[id].label));
    return chip(entry, from, el("bdi.relation", {}, entry.label), to);
  };
  const lanes = Object.entries(LANES).flatMap(([lane, title]) => {
    const items = queued("object").filter((entry) => entry.lane === lane);
    return items.length ? [el("span.note", {}, title), chips(items, item, title)] : [];
  });
  return [
    section("Object queue", queued("object"), el("div.lanes", {}, lanes)),
    section("Relation queue", queued("relation"), chips(queued("relation"), link)),
    section("Syntax queue", queued("syntax"), chips(queued("syntax"), link)),
  ];
}

/** The newest, and the others on request. */
function chips(entries, draw, label) {
  const older = new Set(entries.filter((entry) => !entry.own).slice(0, -MOST_RETRIEVED));
  const more = older.size > 0 && el("button.small", { onclick: () => show(list, entries.map(draw)) }, `${older.size} earlier`);
  const list = el("div.chips", { "aria-label": label }, entries.filter((entry) => !older.has(entry)).map(draw), more);
  return list;
}

function section(title, entries, content) {
  const own = entries.filter((entry) => entry.own);
  const visited = own.filter((entry) => entry.visits).length;
  const covered = own.length ? `${visited} of the question's ${own.length} visited` : "none in the question";
  return el("section", { "aria-label": title }, el("h4", {}, title, el("span.note", {}, covered)), content);
}

function chip({ own, visits, fresh }, ...content) {
  const classes = `${own ? ".own" : ""}${visits ? ".visited" : ""}${fresh ? ".fresh" : ""}`;
  const title = `${own ? "From the question" : "Retrieved"}. Visits: ${visits}${fresh ? ", one at this step" : ""}.`;
  return el(`span.chip${classes}`, { title }, content, el("span.visits", {}, String(visits)));
}

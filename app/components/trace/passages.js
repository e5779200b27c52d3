/** The documents that a run read, hop by hop, and how it came to each. */

import { el } from "../shared/dom.js";
import { percent } from "./words.js";

/** @param {{title: string, hop: number, way: string, source?: object, sentences: number, probability: number}[]} all */
export function passages(all) {
  const headings = ["Hop", "Document", "Found", "Best sentence"];
  return el(
    "details.passages",
    {},
    el("summary", {}, all.length > 1 ? `The ${all.length} documents that were read` : "The document that was read"),
    el("table", {}, el("thead", {}, el("tr", {}, headings.map((text) => el("th", {}, text)))), el("tbody", {}, all.map(row))),
  );
}

function row({ title, hop, way, source, sentences, probability = 0 }) {
  const origin = source ? `${source.title}, sentence ${source.position + 1}` : "the question";
  const found = { given: "Given with the question", path: "On a path", pinned: "Pinned", name: `Named in ${origin}`, words: `Shares words with ${origin}` };
  return el(
    "tr",
    {},
    el("td", {}, String(hop)),
    el("td", {}, el("bdi", {}, title)),
    el("td", { title: source?.text ?? "" }, found[way]),
    el("td", { title: `The likeliest of its ${sentences} sentences to be evidence, on a first reading.` }, percent(probability)),
  );
}

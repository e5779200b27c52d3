/** A sentence in a list, with its hits marked. */

import { el } from "../shared/dom.js";

const labelOf = ({ label }) => label && el("small", {}, label);

/** @param {(piece: {text: string, label?: string}) => any} afterHit what to show beside each hit */
export function marked(excerpt, afterHit = labelOf) {
  return excerpt.map((part) => (part.hit ? el("mark", {}, part.text, afterHit(part)) : part.text));
}

export function rowCells({ id, excerpt, status, flag }, afterHit) {
  return [
    el("span.number.muted", {}, `#${id}`),
    el("span.excerpt", { dir: "auto" }, marked(excerpt, afterHit)),
    flag !== null && el("bdi.tag.flag", { title: flag }, `⚑ ${flag || "flagged"}`),
    el(`span.tag.${status}`, {}, status),
  ];
}

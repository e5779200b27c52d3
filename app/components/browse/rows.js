/** A sentence in a list, with its hits marked. */

import { el } from "../shared/dom.js";

/** @param {(piece: {text: string, label?: string}) => any} afterHit what to show beside each hit */
export function rowCells({ id, excerpt, status, flag }, afterHit) {
  const piece = (part) => (part.hit ? el("mark", {}, part.text, afterHit(part)) : part.text);
  return [
    el("span.number.muted", {}, `#${id}`),
    el("span.excerpt", { dir: "auto" }, excerpt.map(piece)),
    flag !== null && el("bdi.tag.flag", { title: flag }, `⚑ ${flag || "flagged"}`),
    el(`span.tag.${status}`, {}, status),
  ];
}

/** The buttons that fork a run. */

import { el } from "../shared/dom.js";

export const action = (text, title, onclick) => el("button.small", { type: "button", title, onclick }, text);

export function candidateActions({ id, verdict }, forking) {
  const to = (text, name, title) => action(text, title, () => forking.add({ action: name, candidate: id }));
  return [
    ["chosen", "forced"].includes(verdict) ? to("Ban", "ban", "Never take this hop") : to("Force", "force", "Take this hop too"),
    to("Answer", "follow", "Answer with what this path reaches"),
  ];
}

export const linkActions = (link, forking) => [
  action("Relink", "Start from another entity for these words", () => forking.relink(link)),
  action("Unlink", "Do not start from it", () => forking.add({ action: "unlink", entity: link.entity })),
];

const ON_EVIDENCE = {
  remove: ["Remove", "Run as if the project did not hold it"],
  pin: ["Pin", "Make it part of the evidence"],
  drop: ["Drop", "Keep it out of the evidence"],
};

/** @param {"remove"|"pin"|"drop"} name */
export const evidenceAction = (name, evidence, forking) => action(...ON_EVIDENCE[name], () => forking.add({ action: name, evidence }));

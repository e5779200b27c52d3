/** What sets a run apart: its overrides, and the settings in which it differs from the run beside it. */

import { el } from "../shared/dom.js";
import { evidenceText, hopText } from "./words.js";

/** Plain words, and the paper's symbol. */
export const SETTINGS = {
  sources: ["Answer from"],
  top_n: ["Hops taken at each step", "N"],
  skip_chance: ["Chance of passing one over", "α"],
  seed: ["Seed of that chance"],
  min_gain: ["Least gain to go on", "ξ"],
  max_objects: ["Most objects in the queue", "ζ"],
  max_hops: ["Longest path"],
  object_weight: ["Weight of an object", "wo"],
  relation_weight: ["Weight of a relation link", "wr"],
  syntax_weight: ["Weight of a syntax link", "ws"],
};
export const SOURCES = { both: "Facts and text", kb: "Facts only", text: "Text only" };
const DONE = {
  force: "Forced",
  ban: "Banned",
  follow: "Answered by",
  remove: "Without",
  assume: "Assuming",
  pin: "Pinned",
  drop: "Dropped",
  link: "Linked",
  unlink: "Unlinked",
  relabel: "Relabelled",
};

/** @returns {HTMLElement|false} */
export function runHeading(runs, place, forking) {
  const { trace } = runs[place];
  const other = runs[1 - place]?.trace;
  const tags = [...trace.inputs.overrides.map((one) => overrideTag(one, trace, forking)), ...(other ? unlike(trace, other) : [])];
  return (
    Boolean(other || tags.length) &&
    el(
      "div.row.heading",
      {},
      el("b", {}, other && place === 0 ? "Before" : other ? "After" : "A fork"),
      tags,
      el("span.spacer"),
      other && forking && el("button.small", { onclick: forking.showAlone }, "Show this alone"),
    )
  );
}

function overrideTag(override, trace, forking) {
  const candidate = trace.steps.flatMap((step) => step.candidates).find(({ id }) => id === override.candidate);
  const path = candidate && [candidate.start, ...candidate.path.map(hopText)].join(" ");
  const what = path ?? override.candidate ?? override.entity ?? (override.evidence ? evidenceText(override.evidence) : "the question");
  const text = `${DONE[override.action]}: ${what}`;
  const undo = forking && el("button", { "aria-label": `Undo ${text}`, onclick: () => forking.undo(override) }, "✕");
  return el("span.tag.edited.override", { title: text }, el("bdi", {}, text), undo);
}

function unlike({ inputs }, { inputs: other }) {
  const differing = (own = {}, theirs = {}) =>
    Object.keys({ ...own, ...theirs }).filter((name) => String(own[name]) !== String(theirs[name]));
  const setting = (name) => `${SETTINGS[name]?.[0] ?? name}: ${SOURCES[inputs.settings[name]] ?? inputs.settings[name] ?? "default"}`;
  const revision = (name) =>
    name === "model" ? "Another model" : `${(inputs.revisions?.[name] ?? 0) > (other.revisions?.[name] ?? 0) ? "Later" : "Earlier"} ${name}`;
  const texts = [...differing(inputs.settings, other.settings).map(setting), ...differing(inputs.revisions, other.revisions).map(revision)];
  return texts.map((text) => el("span.tag", {}, text));
}

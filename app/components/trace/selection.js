/** The source and scores of a node that was clicked. */

import { el } from "../shared/dom.js";
import { candidateActions, evidenceAction, linkActions } from "./actions.js";
import { totalGain } from "./timeline.js";
import { amount, counted, pathOf, percent, sourceText, stated } from "./words.js";

const MOST_MEMBERS = 500;

export function selection(trace, drawn, forking) {
  if (drawn.kind === "question") return [el("h4", {}, "The question"), el("bdi", {}, trace.question.text)];
  const node = trace.steps.flatMap((step) => step.nodes).find(({ id }) => id === drawn.node);
  const candidate = trace.steps[drawn.step]?.candidates.find(({ id }) => id === (drawn.candidate ?? drawn.node));
  const link = drawn.kind === "start" && trace.links.find(({ entity }) => entity === drawn.entity);
  const rank = trace.proposals.findIndex(({ entity }) => entity === drawn.entity);
  const pick = trace.picks[drawn.picked - trace.steps.length];
  const more = (drawn.count ?? 0) - (drawn.evidence?.length ?? 0);
  return [
    el("h4", {}, el("bdi", {}, drawn.entity ?? (drawn.kind === "group" ? counted(node.members.length, "entity", "entities") : drawn.label))),
    link && el("p", {}, `Linked from the question, with a score of ${percent(link.score)}. `, forking && linkActions(link, forking)),
    rank >= 0 && el("p", {}, `Ranked ${rank + 1} as the answer, with a score of ${percent(trace.proposals[rank].score)}.`),
    pick && el("p", {}, `Picked as evidence at step ${drawn.picked}, at ${percent(pick.probabilities[pick.evidence])}.`),
    drawn.id === "answer" && el("p", {}, `Read from the chain, with a score of ${percent(trace.answers[0].score)}.`),
    candidate && decision(candidate, drawn.step, forking),
    drawn.evidence?.map((evidence) => source(evidence, forking)),
    more > 0 && el("p.note", {}, `and ${more.toLocaleString("en")} more`),
    ["group", "operator"].includes(drawn.kind) && members(node),
  ];
}

function decision(candidate, step, forking) {
  const scores = `Step ${step}: ${candidate.verdict}. Gain ${amount(totalGain(candidate.gain))}, match ${percent(candidate.probability)}.`;
  return [el("p", {}, pathOf(candidate)), el("p.note", {}, scores), forking && el("p.row", {}, candidateActions(candidate, forking))];
}

function source(evidence, forking) {
  const remove = forking && evidenceAction("remove", evidence, forking);
  return el("p.source-row", {}, el("span", {}, stated(evidence), el("span.note.source", {}, sourceText(evidence))), remove);
}

function members({ members, truncated }) {
  const more = members.length - MOST_MEMBERS;
  const rest = more > 0 ? ` and ${more.toLocaleString("en")} more` : "";
  return el("p", {}, members.slice(0, MOST_MEMBERS).join(", ") || "None passes.", rest, truncated && ". Further ones were cut off.");
}

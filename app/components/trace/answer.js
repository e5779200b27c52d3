/** The answer, and the evidence chain in the order that QFE picked it. */

import { el } from "../shared/dom.js";
import { action, evidenceAction } from "./actions.js";
import { passages } from "./passages.js";
import { percent, sourceText, stated } from "./words.js";

const MOST_ANSWERS = 12;
const FIRST_INPUTS = 3;
const MOST_INPUTS = 500;
const UNSURE = 0.2;
const HOW = {
  entity: "the best entity whose path the evidence holds",
  span: "read from the evidence",
  choice: "chosen from the evidence",
  none: "judged from the closest evidence",
  yes: "judged from the evidence",
  no: "judged from the evidence",
};
const VERDICTS = { yes: "Supported", no: "Refuted", none: "Not enough information" };
const READERS = { hub: " by the pretrained reader", own: " by the model's own answer layer" };

/** @param {import("./timeline.js").Run} run */
export function result({ trace, is_whole: isWhole }, forking) {
  if (!isWhole) return el("div.result", {}, el("p.card.note", {}, "Searching…"));
  const evidence = trace.operator_inputs.length ? inputs(trace, forking) : trace.picks.length > 0 && chain(trace, forking);
  return el("div.result", {}, answerCard(trace, forking), evidence);
}

function answerCard(trace, forking) {
  const { answers } = trace;
  const texts = answers.map((answer) => answer.text);
  const shown = trace.is_claim && texts.length ? [VERDICTS[trace.answer_type]] : texts.slice(0, MOST_ANSWERS);
  const reader = ["span", "choice"].includes(trace.answer_type) ? (READERS[trace.reader] ?? "") : "";
  const rest = texts.slice(MOST_ANSWERS);
  return el(
    "section.card",
    { "aria-label": "Answer" },
    el("h4", {}, texts.length > 1 ? `${texts.length.toLocaleString("en")} answers` : trace.is_claim ? "Verdict" : "Answer"),
    texts.length ? answerList("ul.answers", shown) : el("p.none", {}, trace.no_answer),
    rest.length > 0 && el("details", {}, el("summary", {}, "The others"), answerList("ul.answers.small", rest)),
    texts.length > 0 &&
      el(
        "p.note",
        {},
        answers[0].score < UNSURE && el("strong.unsure", {}, "Unsure. "),
        `Score ${percent(answers[0].score)}: ${trace.operator_inputs.length ? "computed from the evidence" : HOW[trace.answer_type] + reader}.`,
      ),
    trace.question.context && el("p.note", {}, "The question came with its own paragraphs, and nothing else was read."),
    forking && !trace.links.length && !answers.length && el("p", {}, action("Add a start…", "Link an entity", () => forking.relink(null))),
  );
}

const answerList = (selector, texts) => el(selector, {}, texts.map((text) => el("li", { dir: "auto" }, text)));

function chain(trace, forking) {
  const picks = trace.picks.filter((pick) => pick.evidence !== null);
  const row = ({ evidence: place, probabilities }) => evidenceRow(trace.pool[place], ` · ${percent(probabilities[place])}`, forking);
  return el(
    "section.card",
    { "aria-label": "Evidence" },
    el("h4", {}, trace.answers.length && trace.answer_type !== "none" ? "Evidence, in the order picked" : "The closest evidence"),
    el("ol.chain", {}, picks.map(row)),
    trace.left_out.length > 0 && leftOut(trace.left_out, forking),
    trace.passages.length > 0 && passages(trace.passages),
  );
}

function leftOut(all, forking) {
  const row = (evidence) =>
    el("li", {}, stated(evidence), el("span.note.source", {}, sourceText(evidence)), forking && evidenceAction("pin", evidence, forking));
  return el("details", {}, el("summary", {}, `${all.length} left out when the chain was weighed alone`), el("ol.chain", {}, all.map(row)));
}

function inputs({ operator_inputs: all }, forking) {
  const list = (start, end) =>
    el("ol.chain", { start: start + 1 }, all.slice(start, end).map((evidence) => evidenceRow(evidence, "", forking)));
  const rest = all.length - FIRST_INPUTS;
  const cut = all.length > MOST_INPUTS ? `, of which the first ${MOST_INPUTS - FIRST_INPUTS} are listed` : "";
  return el(
    "section.card",
    { "aria-label": "Evidence" },
    el("h4", {}, "Evidence: what the steps weighed"),
    list(0, FIRST_INPUTS),
    rest > 0 && el("details", {}, el("summary", {}, `${rest.toLocaleString("en")} more${cut}`), list(FIRST_INPUTS, MOST_INPUTS)),
  );
}

function evidenceRow(evidence, detail, forking) {
  const source = el("span.note.source", {}, sourceText(evidence), detail);
  return el("li", {}, stated(evidence), source, forking && evidenceAction("remove", evidence, forking));
}

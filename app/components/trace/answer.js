/** The answer, and the evidence chain in the order that QFE picked it. */

import { el, show } from "../shared/dom.js";
import { passages } from "./passages.js";
import { percent, questionWords } from "./words.js";

const MOST_ANSWERS = 12;
const FIRST_INPUTS = 5;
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

/** @param {{parentElement: ShadowRoot, data: {trace: object, previous: ?string[]}}} component */
export default function draw({ parentElement, data: { trace, previous } }) {
  parentElement.view ??= parentElement.appendChild(el("div.trace.result"));
  show(parentElement.view, answerCard(trace, previous), trace.picks && chain(trace), trace.operator_inputs && inputs(trace));
}

function answerCard(trace, previous) {
  const answers = trace.answers ?? [];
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
        "p.quiet",
        {},
        answers[0].score < UNSURE && el("strong.unsure", {}, "Unsure. "),
        `Score ${percent(answers[0].score)}: ${trace.operator_inputs ? "computed from the evidence" : HOW[trace.answer_type] + reader}.`,
      ),
    previous && el("p.replayed", { role: "status" }, replayText(texts, previous)),
  );
}

const answerList = (selector, texts) => el(selector, {}, texts.map((text) => el("li", { dir: "auto" }, text)));

function replayText(texts, previous) {
  const same = texts.length === previous.length && texts.every((text) => previous.includes(text));
  if (same) return "Replayed. The answer is the same.";
  return `Replayed. Before: ${previous.slice(0, MOST_ANSWERS).join(", ") || "no answer"}.`;
}

function chain(trace) {
  const words = questionWords(trace);
  const picks = trace.picks.filter((pick) => pick.evidence !== null);
  const ending = trace.picks.at(-1).probabilities.at(-1);
  return el(
    "section.card",
    { "aria-label": "Evidence" },
    el("h4", {}, trace.answers && trace.answer_type !== "none" ? "Evidence, in the order picked" : "The closest evidence"),
    el("ol.chain", {}, picks.map((pick) => pickRow(pick, trace.pool[pick.evidence], words))),
    el("p.quiet", {}, `End of evidence: ${percent(ending)}. Facts and sentences to choose from: ${trace.pool.length}.`),
    trace.passages && passages(trace.passages),
  );
}

function inputs({ operator_inputs: all }) {
  const list = (start, end) =>
    el("ol.chain", { start: start + 1 }, all.slice(start, end).map((evidence) => el("li", {}, stated(evidence))));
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

const stated = ({ fact, sentence }) =>
  fact
    ? el("span.fact", {}, el("bdi", {}, fact.head), el("bdi.relation", {}, fact.relation), el("bdi", {}, fact.tail))
    : el("bdi", {}, sentence.text);

function pickRow(pick, { fact, sentence }, words) {
  const attended = words[pick.attention.indexOf(Math.max(...pick.attention))];
  const source = fact ? "Fact" : `${sentence.title}, sentence ${sentence.position + 1}`;
  return el(
    "li",
    {},
    stated({ fact, sentence }),
    el(
      "span.quiet.source",
      { title: `The probability of this pick. The extractor attended most to “${attended}”.` },
      `${source} · ${percent(pick.probabilities[pick.evidence])}`,
    ),
  );
}

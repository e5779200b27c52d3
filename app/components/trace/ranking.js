/** What the reasoner made of the subgraph, and what each operator did. */

import { el } from "../shared/dom.js";
import { counted, evidenceText, hopText, percent } from "./words.js";

const RANKED_SHOWN = 6;
const WEIGHED_SHOWN = 300;

export function ranking({ proposals, answers }, hasStopped) {
  const given = new Set(answers.map(({ entity, text }) => entity ?? text));
  const row = ({ entity, score, path }) =>
    el(
      given.has(entity) ? "tr.chosen" : "tr",
      { title: path.map(evidenceText).join("\n") },
      el("td", {}, el("bdi", {}, entity)),
      el("td.gain", {}, el("div.bar", {}, el("span.objects", { style: `width: ${60 * score}%` }), el("b", {}, percent(score)))),
      el("td.verdict.short", {}, given.has(entity) && "given"),
    );
  const count = hasStopped && proposals.length > RANKED_SHOWN && `first ${RANKED_SHOWN} of ${proposals.length.toLocaleString("en")}`;
  return el(
    "section.card",
    { "aria-label": "Ranked answers" },
    el("h4", {}, "Ranked answers", el("span.note", {}, count)),
    hasStopped && proposals.length
      ? el("table", {}, el("tbody", {}, proposals.slice(0, RANKED_SHOWN).map(row)))
      : el("p.note", {}, hasStopped ? "No path ends on an entity." : "They are ranked once the search has stopped."),
  );
}

export function operators({ steps }, step) {
  const nodes = steps.slice(0, step + 1).flatMap((one) => one.nodes);
  const applied = nodes.filter(({ hop }) => hop?.operator);
  const shown = (node) => operator(node, nodes.find(({ id }) => id === node.parent).members);
  return applied.length > 0 && el("section.card.operators", { "aria-label": "Operators" }, el("h4", {}, "Operators"), applied.map(shown));
}

function operator({ hop, members, values = [] }, input) {
  const [kept, found] = [new Set(members), new Map(values)];
  const keptFirst = [...input].sort((a, b) => kept.has(b) - kept.has(a)).slice(0, WEIGHED_SHOWN);
  const chip = (name) =>
    el(kept.has(name) ? "span.chip.own.visited" : "span.chip", {}, el("bdi", {}, name), found.has(name) && el("bdi.visits", {}, found.get(name)));
  const output = hop.operator === "count" ? `gives ${members[0]}` : `keeps ${members.length.toLocaleString("en")}`;
  return [
    el("p", {}, el("bdi.hop", {}, hopText(hop)), ` takes ${counted(input.length, "entity", "entities")} and ${output}`),
    el("div.chips", {}, keptFirst.map(chip), input.length > WEIGHED_SHOWN && "…"),
  ];
}

/** Coverage over the steps, the two limits that stop a run, and which of them did. */

import { el } from "../shared/dom.js";
import { bestGain } from "./timeline.js";
import { amount, stopText } from "./words.js";

export function coverage(trace, step) {
  const { settings } = trace.inputs;
  const weights = { object: settings.object_weight, relation: settings.relation_weight, syntax: settings.syntax_weight };
  const whole = trace.entries.reduce((sum, { own, queue }) => sum + (own ? weights[queue] : 0), 0);
  const objects = trace.entries.filter(({ queue }) => queue === "object");
  const chart = (...given) => bars(step, ...given);
  return el(
    "section.card",
    { "aria-label": "Coverage" },
    el("h4", {}, "When to stop"),
    el(
      "div.charts",
      {},
      chart("Coverage", "Cover = wo·count(O) + wr·count(R) + ws·count(S)", trace.steps.map((one) => one.coverage), whole, "all of it is"),
      chart("Best gain", "The line is ξ", trace.steps.map((one, n) => (n ? bestGain(one) : null)), settings.min_gain, "stops under"),
      chart("Objects queued", "The line is ζ", trace.steps.map((_, n) => objects.filter((one) => (one.step ?? 0) <= n).length), settings.max_objects, "stops over"),
    ),
    el("p", {}, step >= trace.steps.length - 1 && stopText(trace)),
  );
}

/** A bar for each step so far, and a line at `limit`. */
function bars(step, name, title, values, limit, meaning) {
  const height = (value) => `${(100 * value) / (Math.max(limit, ...values) || 1)}%`;
  const bar = (value, n) =>
    el(n === step ? "span.now" : "span", { style: `height: ${height(n <= step ? value : 0)}`, title: `Step ${n}` }, n <= step && value !== null && el("b", {}, amount(value)));
  return el(
    "figure",
    { title },
    el("div.plot", {}, values.map(bar), el("hr", { style: `bottom: ${height(limit)}` })),
    el("figcaption", {}, name, el("div.note", {}, `${meaning} ${amount(limit)}`)),
  );
}

/** Steps through an expansion. The graph, the queues and the candidates follow the step together. */

import { el, show } from "../shared/dom.js";
import { candidates } from "./candidates.js";
import { Graph } from "./graph.js";
import { queues } from "./queues.js";
import { amount, hopText, stopText } from "./words.js";

const STEP_MILLISECONDS = 900;
const MOST_MEMBERS = 200;

/** @param {{parentElement: ShadowRoot, data: {trace: object, graph: object, visUrl: string}}} component */
export default function draw({ parentElement, data }) {
  const previous = parentElement.view;
  previous?.destroy();
  parentElement.view = new ExpansionView(parentElement, data);
  // A replay opens at its end, where the effect of the correction shows.
  const isReplay = previous?.trace.question.text === data.trace.question.text;
  if (!isReplay && !matchMedia("(prefers-reduced-motion)").matches) parentElement.view.play();
  return () => parentElement.view.destroy();
}

class ExpansionView {
  constructor(parent, { trace, graph, visUrl }) {
    this.trace = trace;
    this.last = trace.steps.length - 1;
    this.slider = el("input", { type: "range", min: 0, max: this.last, "aria-label": "Step" });
    this.slider.addEventListener("input", () => this.pauseAt(this.slider.valueAsNumber));
    this.status = el("span.status", { role: "status" });
    this.queues = el("div.queues.card");
    this.candidates = el("div.candidates");
    this.selection = el("div.selection");
    const canvas = el("div.graph", { role: "img" });
    const zooming = el(
      "div.zoom",
      {},
      button("+", "Zoom in", () => this.graph?.zoom(1.25)),
      button("−", "Zoom out", () => this.graph?.zoom(0.8)),
      button("Fit", "Fit the subgraph", () => this.graph?.fit()),
    );
    const panels = el("div.panels", {}, el("div.card.stage", {}, canvas, zooming, this.selection), this.queues);
    this.root = parent.appendChild(el("div.trace", {}, this.controls(), panels, this.candidates));
    this.select(null);
    this.goTo(this.last);
    Graph.create(canvas, graph, visUrl, (node) => this.select(node)).then((created) => {
      this.graph = created;
      if (this.root.isConnected) this.goTo(this.step);
      else created.destroy();
    });
  }

  controls() {
    return el(
      "div.controls",
      {},
      button("Play", "Play", () => this.play()),
      button("‹", "Step back", () => this.pauseAt(this.step - 1)),
      this.slider,
      button("›", "Step forward", () => this.pauseAt(this.step + 1)),
      this.status,
    );
  }

  play() {
    this.pauseAt(0);
    const advance = () => (this.step < this.last ? this.goTo(this.step + 1) : clearInterval(this.timer));
    this.timer = setInterval(advance, STEP_MILLISECONDS);
  }

  pauseAt(step) {
    clearInterval(this.timer);
    this.goTo(Math.max(0, Math.min(this.last, step)));
  }

  goTo(step) {
    const { trace, last } = this;
    this.step = this.slider.value = step;
    const coverage = `Coverage ${amount(trace.steps[step].coverage)}.`;
    show(this.status, el("b", {}, `Step ${step} of ${last}. `), coverage, step === last && ` ${stopText(trace)}`);
    show(this.queues, queues(trace, step));
    show(this.candidates, candidates(trace, step));
    this.graph?.showStep(step, step === last);
  }

  select(id) {
    const node = this.trace.steps.flatMap((step) => step.nodes).find((each) => each.id === id);
    if (!node) {
      show(this.selection, el("span.quiet", {}, "Click a node or an edge for its source. Dashed edges come from text."));
      return;
    }
    const more = node.members.length - MOST_MEMBERS;
    show(
      this.selection,
      el("b", {}, node.hop ? `${hopText(node.hop)} ` : "Linked from the question: "),
      node.members.slice(0, MOST_MEMBERS).join(", "),
      more > 0 && ` and ${more.toLocaleString("en")} more`,
      node.hop?.operator && !node.members.length && "none passes",
      node.values && el("p.quiet", {}, `Weighed: ${weighed(node.values)}`),
      (node.sentences ?? []).map(({ title, text }) => el("p.quiet", {}, `${title}: ${text}`)),
    );
  }

  destroy() {
    clearInterval(this.timer);
    this.graph?.destroy();
    this.graph = null;
    this.root.remove();
  }
}

function weighed(values) {
  const shown = values.slice(0, MOST_MEMBERS).map(([entity, value]) => `${entity} (${value})`);
  return shown.join(", ") + (values.length > shown.length ? "…" : "");
}

const button = (text, name, onclick) => el("button", { type: "button", "aria-label": name, title: name, onclick }, text);

/** Everything about one run at one step. */

import { el, show } from "../shared/dom.js";
import { candidates } from "./candidates.js";
import { coverage } from "./coverage.js";
import { Graph, legend } from "./graph.js";
import { pickView } from "./picks.js";
import { questionLine } from "./question.js";
import { queues } from "./queues.js";
import { operators, ranking } from "./ranking.js";
import { selection } from "./selection.js";
import { entriesAt, lastStep, pickAt } from "./timeline.js";

export class RunView {
  #run = null;
  #forking = null;
  #graph;
  #question = el("div");
  #selection = el("aside.card.selection", { "aria-label": "Selection", hidden: "" });
  #decision = el("div.card.decision");
  #queues = el("div.card.queues");
  #outcome = el("div.outcome");

  constructor(visUrl) {
    this.#graph = new Graph(visUrl, (node) => this.#select(node));
    const zoom = (text, name, onclick) => el("button.small", { "aria-label": name, title: name, onclick }, text);
    const zooming = el(
      "div.row.zoom",
      {},
      zoom("+", "Zoom in", () => this.#graph.zoom(1.25)),
      zoom("−", "Zoom out", () => this.#graph.zoom(0.8)),
      zoom("Fit", "Fit the subgraph", () => this.#graph.fit()),
    );
    const stage = el("div.card.stage", {}, this.#graph.element, el("div.row.legends", {}, legend()), zooming, this.#selection);
    const panels = el("div.panels", {}, this.#decision, this.#queues, this.#outcome);
    this.element = el("div.run.stack", {}, this.#question, stage, panels);
  }

  /** Without a run, it is hidden. */
  setRun(run, forking) {
    const isSame = run && this.#run && (run === this.#run || (!this.#run.is_whole && run.trace.question.text === this.#run.trace.question.text));
    [this.#run, this.#forking] = [run, forking];
    this.element.hidden = !run || lastStep(run.trace) < 0;
    if (!isSame) this.#select(null);
    if (run) this.#graph.setData(run.graph, isSame);
  }

  /** A shorter run stays at its end. */
  showStep(wanted, isFirstDifference) {
    const [{ trace, is_whole: isWhole }, forking] = [this.#run, this.#forking];
    const step = Math.min(wanted, lastStep(trace));
    if (step < 0) return;
    const [pick, entries] = [pickAt(trace, step), entriesAt(trace, step)];
    const hasStopped = isWhole && step >= trace.steps.length - 1;
    show(this.#question, questionLine(trace, entries, pick));
    show(this.#decision, pick ? pickView(trace, pick, forking) : candidates(trace, step, forking));
    this.#decision.classList.toggle("differs", isFirstDifference);
    this.#queues.hidden = this.#outcome.hidden = !trace.steps.length;
    if (trace.steps.length) {
      show(this.#queues, queues(entries, step));
      show(this.#outcome, coverage(trace, step), ranking(trace, hasStopped), operators(trace, step));
    }
    this.#graph.showStep(step, isWhole && step === lastStep(trace));
  }

  #select(node) {
    this.#selection.hidden = !node;
    const close = el("button.quiet.small.close", { "aria-label": "Close", onclick: () => this.#select(null) }, "✕");
    show(this.#selection, node && [close, selection(this.#run.trace, node, this.#forking)]);
    const group = node && !node.entity && node.kind === "group" && this.#run.trace.steps.flatMap((step) => step.nodes).find(({ id }) => id === node.node);
    if (group) this.#graph.toggleGroup(node, group.members);
  }
}

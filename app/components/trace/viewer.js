/** One run, or two side by side, under one player. The app and an exported page both show this. */

import { el, show } from "../shared/dom.js";
import { result } from "./answer.js";
import { runHeading } from "./differences.js";
import { Player } from "./player.js";
import { RunView } from "./run.js";

export class Viewer {
  #results = el("div.runs");
  #views;
  #columns = el("div.runs");
  #runs = [];
  #forking;

  /**
   * @param {{visUrl: string, tools?: Node, onStep?: (step: number) => void, forking?: (run: object) => Forking}} _
   * @typedef {{add: (...overrides: object[]) => void, undo: (override: object) => void,
   *   relink: (link: ?object) => void, showAlone: () => void}} Forking without it, nothing can be changed
   */
  constructor({ visUrl, tools, onStep, forking }) {
    this.#forking = (run) => (run.id && forking?.(run)) || null;
    this.#views = [new RunView(visUrl), new RunView(visUrl)];
    this.player = new Player((step) => {
      this.#runs.forEach((_, place) => this.#views[place].showStep(step, step === this.player.difference));
      onStep?.(step);
    });
    this.#columns.append(...this.#views.map((view) => view.element));
    this.element = el("div.trace.stack", {}, this.#results, tools, this.player.element, this.#columns);
  }

  /** @param {import("./timeline.js").Run[]} runs one; or an earlier one, and then its fork */
  show(runs) {
    this.#runs = runs;
    const column = (run, place) =>
      el("div.stack", {}, runHeading(runs, place, this.#forking(run)), result(run, this.#forking(run)));
    show(this.#results, runs.map(column));
    this.#views.forEach((view, place) => view.setRun(runs[place], runs[place] && this.#forking(runs[place])));
    this.player.setRuns(runs);
  }
}

/** The controls that all views follow: first, back, play, forward, last, a scrubber, and breakpoints. */

import { el, show } from "../shared/dom.js";
import { breaksIn, firstDifference, lastStep } from "./timeline.js";

const STEP_MILLISECONDS = 900;

export class Player {
  step = 0;
  #runs = [];
  #timer = null;
  #onStep;
  #slider = el("input", { type: "range", min: 0, "aria-label": "Step", oninput: () => this.pauseAt(this.#slider.valueAsNumber) });
  #marks = el("div.marks");
  #status = el("span.status", { role: "status" });
  #play = el("button.play", { type: "button", onclick: () => this.toggle() });
  #entity = el("input", { dir: "auto", oninput: () => this.#render() });
  #gain = el("input", { type: "number", min: 0, step: "any", oninput: () => this.#render() });
  #difference = -1;

  /** @param {(step: number) => void} onStep */
  constructor(onStep) {
    this.#onStep = onStep;
    const to = (text, name, step) =>
      el("button", { type: "button", "aria-label": name, title: name, onclick: () => this.pauseAt(step()) }, text);
    const breakpoints = el(
      "details.menu",
      {},
      el("summary", {}, "Breakpoints"),
      el(
        "div.card.stack",
        {},
        el("label", {}, "Pause when this entity enters", this.#entity),
        el("label", {}, "Pause when the best gain falls under", this.#gain),
      ),
    );
    this.element = el(
      "div.row.player",
      {},
      to("«", "First step", () => 0),
      to("‹", "Step back", () => this.step - 1),
      this.#play,
      to("›", "Step forward", () => this.step + 1),
      to("»", "Last step", () => this.last),
      el("div.scrubber", {}, this.#slider, this.#marks),
      this.#status,
      el("span.spacer"),
      breakpoints,
    );
  }

  get last() {
    return Math.max(...this.#runs.map(({ trace }) => lastStep(trace)));
  }

  /** The first step at which two runs differ, or -1. */
  get difference() {
    return this.#difference;
  }

  /** @param {import("./timeline.js").Run[]} runs one, or two to compare */
  setRuns(runs) {
    this.#runs = runs;
    this.#difference = runs.length > 1 ? firstDifference(runs[0].trace, runs[1].trace) : -1;
    this.element.hidden = this.last < 0;
    this.#goTo(this.step);
  }

  play(from = this.step < this.last ? this.step : 0) {
    clearInterval(this.#timer);
    this.#timer = setInterval(() => this.#advance(), STEP_MILLISECONDS);
    this.#goTo(from);
  }

  pauseAt(step) {
    clearInterval(this.#timer);
    this.#timer = null;
    this.#goTo(step);
  }

  toggle() {
    if (this.#timer) this.pauseAt(this.step);
    else this.play();
  }

  /** Leaves a control the keys that it needs. */
  onKey(event) {
    const target = event.composedPath()[0];
    if (!this.#runs.length || event.altKey || event.ctrlKey || event.metaKey) return;
    if (target.matches("input, select, textarea") || (event.key === " " && target.matches("button, summary"))) return;
    const step = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: this.last }[event.key];
    if (step === undefined && event.key !== " ") return;
    event.preventDefault();
    if (step === undefined) this.toggle();
    else this.pauseAt(step);
  }

  /** At the end of a run that is still being computed, it waits. */
  #advance() {
    const step = Math.min(this.step + 1, this.last);
    const isOver = step === this.last && this.#runs.every((run) => run.is_whole);
    if (isOver || this.#breaks().has(step) || !this.element.isConnected) this.pauseAt(step);
    else this.#goTo(step);
  }

  #breaks() {
    const breakpoints = { entity: this.#entity.value, gain: this.#gain.valueAsNumber };
    return new Map(this.#runs.flatMap(({ trace }) => [...breaksIn(trace, breakpoints)]));
  }

  #goTo(step) {
    this.step = Math.max(0, Math.min(this.last, step));
    this.#render();
    this.#onStep(this.step);
  }

  #render() {
    const { step, last, difference } = this;
    const breaks = this.#breaks();
    Object.assign(this.#slider, { max: last, value: step });
    this.#play.textContent = this.#timer ? "Pause" : "Play";
    const mark = (kind, at, title) => el(`span.${kind}`, { style: `left: ${(100 * at) / (last || 1)}%`, title });
    show(
      this.#marks,
      [...breaks].map(([at, why]) => mark("break", at, why)),
      difference >= 0 && mark("differs", difference, "The runs first differ here."),
    );
    const differing = difference < 0 ? "The runs take the same steps." : `The runs first differ at step ${difference}.`;
    show(
      this.#status,
      el("b", {}, `Step ${step} of ${last}${this.#runs.every((run) => run.is_whole) ? "" : " so far"}`),
      breaks.has(step) && el("span.tag.flag", {}, `Breakpoint: ${breaks.get(step)}`),
      this.#runs.length > 1 && el(difference === step ? "span.tag.skipped" : "span.tag", {}, differing),
    );
  }
}

/** The tools for a finished run: why not, settings, keeping it, and exporting it. */

import { el, show } from "../shared/dom.js";
import { action } from "../trace/actions.js";
import { sourceText, stated } from "../trace/words.js";
import { settingsForm } from "./settings.js";

const FORMATS = { html: "A page that works offline", graphml: "GraphML", json: "JSON" };

export class Tools {
  #page;
  #run = null;
  #expected = el("input", { "aria-label": "Expected answer", placeholder: "The answer you expected", dir: "auto" });
  #outcome = el("div.banner.stack", { role: "status" });
  #settings = el("div.card");
  #keep = el("button", { onclick: () => this.#keepRun(), title: "As supervision, and as a regression case" }, "Keep as right");
  #bar;

  constructor(page) {
    this.#page = page;
    const onsubmit = (event) => {
      event.preventDefault();
      this.#diagnose(this.#expected.value);
    };
    const menu = (name, content) => el("details.menu", { name: "tools" }, el("summary", {}, name), content);
    const exports = Object.entries(FORMATS).map(([format, name]) => el("button", { onclick: () => this.#export(format) }, name));
    this.#bar = el(
      "fieldset.row",
      {},
      el("form.row", { onsubmit }, this.#expected, el("button", {}, "Why not?")),
      el("span.spacer"),
      !page.isReadOnly && this.#keep,
      menu("Settings", this.#settings),
      menu("Export", el("div.card.stack", {}, exports)),
    );
    this.element = el("div.stack.tools", {}, this.#bar, this.#outcome);
  }

  setRun(run) {
    const question = run?.trace.question;
    if (question?.text !== this.#run?.trace.question.text) this.#expected.value = question?.answers?.[0] ?? "";
    this.#run = run;
    this.#bar.disabled = !run?.id;
    this.#keep.disabled = !run?.trace.answers.length;
    this.#closeMenus();
    show(this.#outcome);
    show(this.#settings, run && settingsForm(run.trace.inputs.settings, (settings) => this.#page.fork(run, { settings })));
  }

  /** Calls the server about the run, and hands on the answer unless another run has come meanwhile. */
  #about(name, parameters, then) {
    const run = this.#run;
    return this.#page.attempt(async () => {
      const answer = await this.#page.call(name, { run: run.id, ...parameters });
      if (run === this.#run) then(answer, run);
    });
  }

  #diagnose(expected) {
    this.#about("why_not", { expected }, ({ stage, reason, way = [], missing, step, fork }, run) => {
      const isMissing = (evidence) => JSON.stringify(evidence) === JSON.stringify(missing);
      const item = (evidence) => el("li", {}, stated(evidence), el(isMissing(evidence) ? "span.tag.flag.source" : "span.note.source", {}, isMissing(evidence) ? "Missing" : sourceText(evidence)));
      const actions = [
        fork && el("button.small.primary", { onclick: () => this.#page.fork(run, fork) }, `Test it: ${fork.purpose}`),
        !this.#page.isReadOnly && action("Keep as a regression case", "With the answer that you expected", () => this.#keepRun(expected)),
      ];
      show(
        this.#outcome,
        el("p", {}, el("b", {}, `${stage[0].toUpperCase()}${stage.slice(1)}. `), el("bdi", {}, reason)),
        way.length > 0 && el("ol.chain", { "aria-label": "The way to it" }, way.map(item)),
        stage !== "answered" && el("div.row", {}, actions),
      );
      if (step !== undefined) this.#page.player.pauseAt(step);
    });
  }

  #keepRun(expected) {
    this.#about("keep", { expected }, (kept) => show(this.#outcome, `${kept} The Evaluate page runs these cases.`));
  }

  #export(format) {
    this.#closeMenus();
    this.#about("exported_run", { format }, (text, run) => {
      const href = URL.createObjectURL(new Blob([text]));
      el("a", { href, download: `run-${run.id}.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  }

  #closeMenus() {
    for (const menu of this.element.querySelectorAll("details")) menu.open = false;
  }
}

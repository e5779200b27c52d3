/** The Ask page: the question, its runs, and every way to fork them. */

import { connect, connectStream, reporting } from "../shared/api.js";
import { el, mounted, show } from "../shared/dom.js";
import { ownPageKeys } from "../shared/keys.js";
import { readParameter, writeParameters } from "../shared/url.js";
import { SOURCES } from "../trace/differences.js";
import { prepared } from "../trace/timeline.js";
import { Viewer } from "../trace/viewer.js";
import { home } from "./home.js";
import { Labels } from "./labels.js";
import { chooseLink } from "./linking.js";
import { Tools } from "./tools.js";

const READER_POLL_MS = 1000;

export default function render({ parentElement, data }) {
  mounted(parentElement, () => new AskPage(data));
}

class AskPage {
  /** One; or an earlier one, and then its fork. @type {import("../trace/timeline.js").Run[]} */
  runs = [];
  #stream;
  #work = new AbortController();
  #question = el("input.spacer", {
    "aria-label": "Question",
    placeholder: "Ask about this project's facts and documents, or state a claim",
    dir: "auto",
  });
  #sources = el("select", { "aria-label": "Answer from" }, Object.entries(SOURCES).map(([value, name]) => el("option", { value }, name)));
  #problem = el("bdi.banner.warning", { role: "alert" });
  #notice = el("div.banner.row", { role: "status" });
  #home = el("div");
  #debugger;
  #viewer;
  #tools;
  #labels;

  constructor({ api, visUrl, editorStyles, isReadOnly }) {
    [this.call, this.#stream, this.isReadOnly] = [connect(api), connectStream(api), isReadOnly];
    this.#tools = new Tools(this);
    this.#labels = new Labels(api, editorStyles, isReadOnly, (...added) => this.#replay(added));
    const onStep = (step) => this.run?.id && this.element.isConnected && writeParameters({ step: String(step) });
    this.#viewer = new Viewer({ visUrl, tools: this.#tools.element, onStep, forking: (run) => this.#forking(run) });
    this.#debugger = el("div.stack", { hidden: "" }, this.#viewer.element, this.#labels.element);
    const onsubmit = (event) => {
      event.preventDefault();
      this.ask(this.#question.value.trim());
    };
    const back = el("button", { type: "button", onclick: () => this.ask("") }, "Examples");
    const form = el("form.row.asking", { onsubmit }, this.#question, this.#sources, el("button.primary", {}, "Ask"), back);
    this.element = el("div.hoplens.stack", {}, form, this.#problem, this.#notice, this.#home, this.#debugger);
    this.element.onKey = (event) => this.#viewer.player.onKey(event);
    ownPageKeys(this.element);
    this.#open();
  }

  /** The one that the tools work on. */
  get run() {
    return this.runs.at(-1);
  }

  get player() {
    return this.#viewer.player;
  }

  /** Shows a problem that `task` meets. */
  attempt(task) {
    show(this.#problem);
    return reporting((text) => show(this.#problem, text), task);
  }

  /** An empty question leads home. */
  ask(question) {
    this.#question.value = question;
    this.#question.blur(); // so that the arrow keys step
    this.#begin(async (signal) => {
      this.#show([]);
      if (!question) return show(this.#home, await home(this));
      await this.#compute("ask", { question, sources: this.#sources.value }, signal, (run) => {
        const isFirst = !this.runs.length;
        this.#show([run]);
        if (matchMedia("(prefers-reduced-motion)").matches) this.player.pauseAt(Infinity);
        else if (isFirst) this.player.play(0);
      });
    });
  }

  /** Opens it beside `before`, at the first step where the two differ. */
  fork(from, { settings = from.trace.inputs.settings, overrides = from.trace.inputs.overrides, added = [] }, before = from) {
    this.#begin((signal) =>
      this.#compute("fork", { run: from.id, settings, overrides, added }, signal, (run) => {
        if (!run.is_whole) return;
        this.#show([before, run].filter(Boolean));
        this.player.pauseAt(this.player.difference < 0 ? this.player.step : this.player.difference);
      }),
    );
  }

  /** @param {[string, object][]} calls each gives a stored run */
  openRuns(calls, step = Infinity) {
    this.#begin(async (signal) => {
      const runs = await Promise.all(calls.map(([name, parameters]) => this.call(name, parameters, signal)));
      this.#show(runs.map(prepared));
      this.#question.value = this.run.trace.question.text;
      this.player.pauseAt(step);
      const changed = await this.call("changed_since", { run: this.run.id }, signal);
      const again = el("button.small", { onclick: () => this.fork(this.run, {}) }, "Run it again");
      if (changed.length) show(this.#notice, `Since this run, the ${changed.join(" and the ")} changed.`, again);
    });
  }

  #open() {
    const given = (call, parameter, ...names) =>
      names.filter(readParameter).map((name) => [call, { [parameter]: Number(readParameter(name)) }]);
    const calls = [...given("stored_run", "run", "before", "run"), ...given("evaluated_run", "outcome", "against", "outcome")];
    if (calls.length) this.openRuns(calls, Number.parseInt(readParameter("step")) + 1 ? Number(readParameter("step")) : Infinity);
    else this.ask("");
  }

  /** Whatever was under way is given up. */
  #begin(task) {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    show(this.#notice);
    this.element.setAttribute("aria-busy", "true");
    this.attempt(() => task(signal).catch((error) => signal.aborted || Promise.reject(error))).finally(
      () => signal.aborted || this.element.removeAttribute("aria-busy"),
    );
  }

  async #compute(name, parameters, signal, onRun) {
    let last;
    try {
      for await (last of this.#stream(name, parameters, signal)) {
        show(this.#notice, last.activity);
        if (last.trace) onRun(prepared(last));
      }
    } finally {
      if (!signal.aborted) show(this.#notice);
    }
    if (last?.awaits_reader) this.attempt(() => this.#awaitReader(last, signal));
  }

  /** The question is asked again once the pretrained reader is there. */
  async #awaitReader(run, signal) {
    while (this.element.isConnected) {
      const reader = await this.call("reader_progress");
      if (signal.aborted) return;
      if (reader.has_failed) return show(this.#notice, reader.activity);
      const settings = { ...run.trace.inputs.settings, reader: "hub" };
      if (!reader.is_pending) return this.fork(run, { settings }, this.runs.at(-2) ?? null);
      show(this.#notice, `A more accurate reader is on its way. ${reader.activity}`);
      await new Promise((resolve) => setTimeout(resolve, READER_POLL_MS));
    }
  }

  /** A row of corrections is compared with the run before the first of them. */
  #replay(added) {
    if (!this.run?.id) return;
    const overrides = this.run.trace.inputs.overrides.filter(({ action }) => action !== "relabel");
    const before = this.#labels.isCorrecting ? this.runs[0] : this.run;
    this.fork(this.run, { overrides, added }, before);
  }

  #forking(run) {
    const add = (...added) => this.fork(run, { added });
    return {
      add,
      undo: (override) => this.fork(run, { overrides: run.trace.inputs.overrides.filter((other) => other !== override) }),
      relink: async (link) => {
        const added = await chooseLink(this, run.trace, link);
        if (added) add(...added);
      },
      showAlone: () => this.#show([run]),
    };
  }

  #show(runs) {
    this.runs = runs;
    this.#debugger.hidden = !runs.length;
    show(this.#home);
    writeParameters({ run: this.run?.id, before: runs.at(-2)?.id, step: null, outcome: null, against: null });
    this.#tools.setRun(this.run);
    this.#labels.setRuns(runs);
    if (runs.length) this.#viewer.show(runs);
  }
}

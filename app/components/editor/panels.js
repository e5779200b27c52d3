/** Everything around the sentence: the bars above it, the banners, and the palette below. */

import { el, update } from "../shared/dom.js";
import { keyCaption } from "../shared/keys.js";
import { LAYERS, LAYER_TITLES, counted } from "../shared/layers.js";
import { nameOf } from "./changes.js";
import { COMMANDS } from "./commands.js";
import { applyLabel, focusedName } from "./labelling.js";
import { questionPanel } from "./question.js";
import { confidenceAt, doubtfulStops } from "./selection.js";
import { FEATURES, quoted, standing, tokenRange } from "./sentence.js";
import { resolveConflict } from "./workflow.js";

const SAVE_TEXTS = { trial: "Not stored", saved: "✓ Saved", saving: "… Saving", offline: "⚠ Offline" };
const MOST_PALETTE_LABELS = 18;
const MOST_EDITS_NAMED = 5;
const SPAN_COMMANDS = ["grow-start", "shrink-start", "shrink-end", "grow-end"];
const TOKEN_COMMANDS = ["split-token", "join-tokens", "split"];
const PALETTE_COMMANDS = {
  relations: ["relate", "flip"],
  entities: ["relate", "link", ...SPAN_COMMANDS],
  pos: Object.keys(FEATURES),
  dependencies: ["head", "root"],
  constituents: SPAN_COMMANDS,
};
const commandNamed = (id) => COMMANDS.find((command) => command.id === id);

export class Panels {
  #editor;
  #about = el("div.row.about");
  #saveMark = el("span.save-mark", { role: "status" });
  #actions = el("div.row");
  #progress = el("div.progress");
  #rows = el("div.row.rows");
  #banners = el("div.stack.banners", { role: "alert" });
  #focus = el("div.row.focus", { "aria-live": "polite" });
  #labels = el("div.row.labels");
  #commands = el("div.row.commands");
  #palette = el("div.palette", {}, this.#focus, this.#labels, this.#commands);
  #question = el("div.question");
  #empty = el("p.empty");

  /** @param {import("./editor.js").Editor} editor */
  constructor(editor, leading) {
    this.#editor = editor;
    const top = el("div.row.top", {}, leading, this.#about, el("span.spacer"), this.#saveMark, this.#actions);
    const card = el("div.card", {}, this.#rows, editor.canvas.element, this.#empty, this.#palette);
    editor.element.append(top, this.#progress, this.#banners, card, this.#question);
  }

  render(problems) {
    const editor = this.#editor;
    const { item, selection, overview, outbox } = editor;
    const doubts = item ? doubtfulStops(item.sentence, editor.layers).length : 0;
    const { modelProblem } = editor.source;
    this.renderSaveMark();
    update(this.#about, [item?.id, item?.status, item?.flag], () => item && about(item));
    update(this.#actions, [!item], () => this.#actionButtons());
    update(this.#progress, overview?.progress, () => editor.queue && overview && progress(overview.progress));
    update(this.#rows, [editor.layers, selection.layer, doubts, item?.awaits_suggestions, modelProblem], () =>
      this.#rowSwitches(doubts),
    );
    const troubles = [item?.id, item?.conflict?.edits, overview?.conflicts, outbox.refusals.length, editor.isComparing];
    update(this.#banners, troubles, () => this.#warnings());
    this.#empty.hidden = Boolean(item);
    this.#empty.textContent = item === null ? emptyText(overview) : "Loading…";
    const focus = this.#focusLine(problems);
    update(this.#focus, focus, () => focus.map(([selector, text]) => el(selector, {}, text)));
    const name = item && focusedName(editor);
    const labels = item ? editor.labelsOf(selection.layer) : [];
    update(this.#labels, [labels, name], () => item && this.#labelButtons(labels, name));
    this.#renderCommands();
    update(this.#question, [item?.supervision, item?.cited], () =>
      item?.supervision ? questionPanel(editor, (id) => this.#button(id, "button.quiet.small")) : null,
    );
  }

  renderSaveMark() {
    const { state, size } = this.#editor.outbox;
    this.#saveMark.dataset.state = state;
    const text = SAVE_TEXTS[state] + (state === "offline" ? `: ${counted(size, "edit")} kept` : "");
    update(this.#saveMark, text, () => text);
  }

  #button(id, selector = "button", attributes = {}) {
    const { title, keys, run, when } = commandNamed(id);
    const editor = this.#editor;
    const onclick = () => {
      editor.linking = null;
      if (when(editor) && !editor.isComparing) editor.run(run);
    };
    const common = { onclick, disabled: when(editor) ? null : "", "data-command": id };
    return el(selector, { ...common, ...attributes }, title, el("kbd", {}, keyCaption(keys[0])));
  }

  #actionButtons() {
    const ids = this.#editor.queue ? ["flag", "back", "next", "skip"] : ["flag"];
    const title = "Confirms every label of the rows that are shown";
    return [ids.map((id) => this.#button(id)), this.#button("accept", "button.primary", { title })];
  }

  #rowSwitches(doubts) {
    const editor = this.#editor;
    const rowSwitch = (layer) => {
      const name = LAYER_TITLES[layer];
      const checked = editor.layers.includes(layer) ? "" : null;
      const onchange = () => editor.run(() => editor.toggleLayer(layer));
      const onclick = () => editor.run(() => editor.activate(layer));
      return el(
        `span.row-switch${layer === editor.selection.layer ? ".active" : ""}`,
        {},
        el("input", { type: "checkbox", checked, onchange, "aria-label": `Show ${name}`, title: `Show ${name}` }),
        el("button.quiet.small", { onclick }, name),
      );
    };
    const { modelProblem } = editor.source;
    const doubtButton = doubts > 0 && this.#button("doubt", "button.small.doubts");
    if (doubtButton) doubtButton.firstChild.replaceWith(`${doubts} doubtful`);
    return [
      LAYERS.map(rowSwitch),
      el("span.spacer"),
      editor.item?.awaits_suggestions && el("span.muted.suggesting", {}, "Suggesting…"),
      modelProblem &&
        el("button.quiet.small.muted", { onclick: () => editor.say(modelProblem) }, "No suggestions: why?"),
      doubtButton,
      ["undo", "redo", "history", "help"].map((id) => this.#button(id, "button.quiet.small")),
    ];
  }

  #warnings() {
    const editor = this.#editor;
    const { item, overview, outbox } = editor;
    const button = (text, task) => el("button.small", { onclick: () => editor.run(task) }, text);
    const banner = (text, ...buttons) => el("div.banner.warning.row", {}, el("bdi.spacer", {}, text), buttons);
    const elsewhere = (editor.queue && overview?.conflicts.filter((id) => id !== item?.id)) ?? [];
    const refused = outbox.refusals.map(({ edit }) => edit.description);
    return [
      item?.conflict &&
        banner(
          `Conflict: this sentence was changed elsewhere before these edits arrived: ${listed(item.conflict.edits)}. ` +
            `Both versions are kept. You are looking at the ${editor.isComparing ? "conflicting" : "stored"} one.`,
          button("Show the other", () => editor.compare()),
          button("Keep the stored one", () => resolveConflict(editor, false)),
          button("Use the conflicting one", () => resolveConflict(editor, true)),
        ),
      elsewhere.length > 0 &&
        banner(
          `Conflict: ${counted(elsewhere.length, "other sentence")} changed elsewhere while you edited.`,
          button("Go to it", () => editor.open(elsewhere[0])),
        ),
      refused.length > 0 &&
        banner(
          `Not stored: ${listed(refused)}. ${outbox.refusals[0].receipt.reason}`,
          button("Dismiss", () => void (outbox.refusals = [])),
        ),
    ];
  }

  /** @returns {[string, string][]} a selector and a text for each part */
  #focusLine(problems) {
    const { item, selection, linking, notice } = this.#editor;
    const parts = item ? describeSelection(this.#editor) : [];
    if (linking) {
      const end = linking.layer === "relations" ? "Relate" : "Choose the head of";
      const how = "Press the key shown on the other end, click it, or move there and press Enter.";
      parts.splice(0, Infinity, ["bdi.subject", `${end} ${quoted(item.sentence, linking.from)}`], ["span.muted", how]);
    } else if (item && selection.cursor === null) {
      parts.push(["span.muted", "Select with the arrow keys or the mouse, then press a label's key. Enter accepts."]);
    }
    parts.push(
      ["span.spacer", ""],
      ...problems.map(({ message }) => ["bdi.notice.problem.impossible", `⚠ ${message}`]),
    );
    return notice ? [...parts, [`bdi.notice${notice.isProblem ? ".problem" : ""}`, notice.text]] : parts;
  }

  #labelButtons(labels, current) {
    const editor = this.#editor;
    const offered = labels.length <= MOST_PALETTE_LABELS ? labels : labels.filter(({ key }) => key);
    const button = ({ name, key, colour, guideline }) => {
      const onclick = () => editor.linking || editor.isComparing || editor.run(() => applyLabel(editor, name));
      const swatch = el("span.swatch", { style: `--colour:${colour}` });
      const attributes = { onclick, title: guideline, "aria-pressed": String(name === current) };
      return el("button.small", attributes, swatch, el("bdi", {}, name), key && el("kbd", {}, key));
    };
    return [offered.map(button), this.#button("find", "button.small")];
  }

  #renderCommands() {
    const { layer, span, cursor } = this.#editor.selection;
    const features = this.#editor.item?.sentence.tokens[cursor]?.features ?? [];
    const ids = ["confirm", "delete", ...PALETTE_COMMANDS[layer], ...(span ? [] : TOKEN_COMMANDS), "merge"];
    const pressed = (id) => (id in FEATURES ? { "aria-pressed": String(features.includes(id)) } : {});
    const applicable = ids.filter((id) => commandNamed(id).when(this.#editor));
    const button = (id) => this.#button(id, "button.quiet.small", pressed(id));
    update(this.#commands, [applicable, features], () => applicable.map(button));
  }
}

function about({ id, source, status, flag }) {
  return [
    id !== null && el("bdi.muted.source", { title: source }, `#${id} · ${source}`),
    el(`span.tag.status.${status}`, {}, status),
    flag !== null && el("bdi.tag.flag", { title: flag }, `⚑ ${flag || "flagged"}`),
  ];
}

function progress(counts) {
  const total = Object.values(counts).reduce((sum, count) => sum + count);
  const parts = ["accepted", "edited", "skipped", "new"].map((s) => el(`span.${s}`, { style: `flex:${counts[s]}` }));
  const text = `${counts.accepted.toLocaleString("en")} of ${total.toLocaleString("en")} accepted`;
  return [el("div.track", {}, parts), el("span.muted", {}, text)];
}

function emptyText(overview) {
  const isEmpty = overview && Object.values(overview.progress).every((count) => count === 0);
  if (isEmpty) return "This project has no sentences yet. Add some with: hoplens -p FOLDER import FILE";
  return "No more sentences here.";
}

function describeSelection(editor) {
  const { sentence, selection } = editor;
  const { layer, label, cursor, range } = selection;
  if (cursor === null) return [];
  const name = focusedName(editor);
  if (name === undefined) return [["bdi.subject", quoted(sentence, range)]];
  const { head } = sentence.tokens[cursor];
  const subject = label ? nameOf(sentence, label) : `${name} ${quoted(sentence, range)}`;
  const confidence = confidenceAt(sentence, { layer, label, token: cursor });
  const state = standing(confidence);
  return [
    [
      "bdi.subject",
      subject + (layer === "dependencies" && head >= 0 ? ` of ${quoted(sentence, tokenRange(head))}` : ""),
    ],
    ["bdi", label?.entity ? `↗ ${label.entity}` : ""],
    [`span.tag.${state}`, state === "confirmed" ? state : `${state}, ${Math.round(confidence * 100)}%`],
    ["bdi.muted", editor.labelsOf(layer).find((known) => known.name === name)?.guideline ?? ""],
  ].filter(([, text]) => text);
}

function listed(descriptions) {
  const more = descriptions.length - MOST_EDITS_NAMED;
  return descriptions.slice(0, MOST_EDITS_NAMED).join("; ") + (more > 0 ? `; and ${more} more` : "");
}

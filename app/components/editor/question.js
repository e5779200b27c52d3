/** A question's answers and evidence. */

import { el } from "../shared/dom.js";
import { textOf } from "./sentence.js";

const factText = ({ head, relation, tail }) => `${head} —${relation}→ ${tail}`;
const placeText = ({ title, sentence }) => `${title}, sentence ${sentence + 1}`;

/** Each answer and piece of evidence, as `{field, value, text, detail}`. */
function entries({ supervision: { answers = [], evidence_sentences = [], evidence_facts = [] }, cited }) {
  return [
    ...answers.map((value) => ({ field: "answers", value, text: value })),
    ...evidence_sentences.map((value, n) => sentenceEntry(value, cited[n])),
    ...evidence_facts.map(factEntry),
  ];
}

function sentenceEntry(value, text) {
  return { field: "evidence_sentences", value, text: text ?? "(not in the project)", detail: placeText(value) };
}

const factEntry = (value) => ({ field: "evidence_facts", value, text: factText(value), detail: "fact" });
const isSame = (a, b) => a.field === b.field && JSON.stringify(a.value) === JSON.stringify(b.value);
const isAnswer = ({ field }) => field === "answers";

/** Adds an entry, or takes it away if it is there. */
function toggle(editor, entry) {
  const old = entries(editor.item);
  const had = old.some((other) => isSame(other, entry));
  const kept = had ? old.filter((other) => !isSame(other, entry)) : [...old, entry];
  const of = (field) => kept.filter((other) => other.field === field);
  const fields = ["answers", "evidence_sentences", "evidence_facts"];
  const supervision = Object.fromEntries(fields.map((field) => [field, of(field).map(({ value }) => value)]));
  const description = `${had ? "Remove" : "Add"} the ${isAnswer(entry) ? "answer" : "evidence"} “${entry.text}”`;
  editor.commit({ description, supervision });
  editor.item.cited = of("evidence_sentences").map(({ text }) => text);
}

/** Offers what `find` gives and, before anything is typed, also the present entries, to remove. */
async function choose(editor, title, isOfKind, typed, find) {
  const present = entries(editor.item).filter(isOfKind);
  const search = async (text) => {
    const fresh = (await find(text)).filter((entry) => !present.some((other) => isSame(other, entry)));
    const additions = fresh.map((entry) => ({ value: entry, text: entry.text, detail: entry.detail }));
    const removals = present.map((entry) => ({ value: entry, text: entry.text, detail: "remove" }));
    return text ? additions : [...removals, ...additions];
  };
  const entry = await editor.pick({ title, typed, search });
  if (entry) toggle(editor, entry);
}

export function editAnswers(editor) {
  const { range } = editor.selection;
  return choose(editor, "Type an answer", isAnswer, range ? textOf(editor.sentence, range) : "", async (typed) => {
    const known = await editor.call("find_entities", { typed });
    return [...new Set([typed.trim(), ...known])]
      .filter(Boolean)
      .map((text) => ({ field: "answers", value: text, text, detail: known.includes(text) ? "entity" : "as typed" }));
  });
}

export function editEvidence(editor) {
  return choose(
    editor,
    "Find a sentence or a fact",
    (entry) => !isAnswer(entry),
    "",
    async (typed) => {
      const found = await editor.call("find_evidence", { question: editor.sentence.text, typed });
      return found.map(({ fact, sentence }) =>
        fact ? factEntry(fact) : sentenceEntry({ title: sentence.title, sentence: sentence.position }, sentence.text),
      );
    },
  );
}

/** @param {(id: string) => Node} button makes a command's button */
export function questionPanel(editor, button) {
  const row = (entry) => {
    const onclick = () => editor.run(() => toggle(editor, entry));
    const remove = el("button.quiet.small", { onclick, "aria-label": `Remove ${entry.text}` }, "✕");
    return el("li", {}, el("bdi", {}, entry.text), el("bdi.muted", {}, entry.detail), remove);
  };
  const section = (title, list, command) =>
    el(
      "section",
      { "aria-label": title },
      el("div.row", {}, el("h3", {}, title), button(command)),
      list.length ? el("ul", {}, list.map(row)) : el("p.muted", {}, "None yet"),
    );
  const all = entries(editor.item);
  return [
    section("Answers", all.filter(isAnswer), "answer"),
    section(
      "Evidence",
      all.filter((entry) => !isAnswer(entry)),
      "evidence",
    ),
  ];
}

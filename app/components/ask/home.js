/** What the page offers before anything has been asked. */

import { el, show } from "../shared/dom.js";
import { counted } from "../trace/words.js";

/** @returns {Promise<HTMLElement>} */
export async function home(page) {
  const { examples, question_sets: sets, recent, is_empty: isEmpty } = await page.call("home");
  const card = (caption, text, onclick) => el("button.example", { onclick }, el("bdi.note", {}, caption), el("bdi", {}, text));
  const asking = ([text, caption]) => card(caption, text, () => page.ask(text));
  const reopening = ([run, question, answer]) => card(answer ?? "No answer", question, () => page.openRuns([["stored_run", { run }]]));
  const section = (title, ...content) => el("section.stack", { "aria-label": title }, el("h4", {}, title), content);
  const total = Object.values(sets).reduce((sum, count) => sum + count, 0);
  const shown = Object.entries(examples);
  return el(
    "div.stack.home",
    {},
    el(
      "p.lead",
      {},
      "Hoplens answers questions that take several steps through facts and documents, and shows each step. ",
      "Where it goes wrong, you change that step or correct a label, and it runs again.",
    ),
    isEmpty && el("p.banner", {}, "This project knows nothing yet. Add facts and documents on the Data page."),
    shown.length > 0 &&
      section(
        "Try one",
        el("div.examples", {}, shown.map(asking)),
        el("p.note", {}, "Each is computed when you click it, from facts about countries and model-written passages."),
      ),
    total > 0 && section("The project's questions", await finder(page, total, asking)),
    recent.length > 0 && section("Recent runs", el("div.examples", {}, recent.map(reopening))),
  );
}

async function finder(page, total, asking) {
  const found = el("div.examples");
  const find = async () => {
    const typed = input.value;
    const questions = await page.call("find_questions", { typed });
    if (typed === input.value) show(found, questions.length ? questions.map(asking) : el("p.note", {}, "None holds those words."));
  };
  const input = el("input", { type: "search", "aria-label": "Find", placeholder: `Search ${counted(total, "question")}`, oninput: () => page.attempt(find) });
  await find();
  return [input, found];
}

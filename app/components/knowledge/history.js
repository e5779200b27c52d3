/** The changes that people have made to the knowledge, newest first. */

import { el } from "../shared/dom.js";
import { evidenceText } from "../trace/words.js";

export async function historyView(page) {
  const list = el("ul.history");
  let oldest = null;
  const load = async () => {
    const changes = await page.call("knowledge_history", { before: oldest });
    list.append(...changes.map(([id, change]) => row(page, id, change)));
    oldest = changes.at(-1)?.[0];
    older.hidden = !(oldest > 1);
  };
  const older = el("p", {}, el("button", { onclick: () => page.attempt(load) }, "Older"));
  await load();
  return [el("h2", {}, "History"), list.children.length ? list : el("p.muted", {}, "Nothing has been changed here yet."), older];
}

function row(page, change, { annotator, made_at: madeAt, facts, documents }) {
  const texts = facts?.map((fact) => fact && evidenceText({ fact })) ?? documents.map((one) => one && `${one.title}: ${one.text}`);
  const [before, after] = texts;
  const verb = before && after ? "Changed" : after ? "Added" : "Removed";
  const states = [before && el("del", { dir: "auto" }, before), after && el("ins", { dir: "auto" }, after)];
  return el(
    "li",
    {},
    el("span.muted", {}, `${verb} by ${annotator}, ${new Date(1000 * madeAt).toLocaleString()}`),
    facts ? el("div", {}, states) : el("details", {}, el("summary", {}, (documents[1] ?? documents[0]).title), states),
    !page.isReadOnly && el("button.small", { onclick: () => page.change("take_back", { change }) }, "Take back"),
  );
}

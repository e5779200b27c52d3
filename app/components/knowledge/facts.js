/** The facts of an entity or a relation. An alias is a fact too. */

import { el } from "../shared/dom.js";

const PARTS = ["head", "relation", "tail"];
const FIRST_SHOWN = 200;

/** Without a `key`, only the form that adds one. */
export async function factsView(page, shelf, key, limit = FIRST_SHOWN) {
  if (key === null) return [el("h2", {}, "A new fact"), factForm(page, null, {}, "Add", ({ head }) => page.go("entities", head))];
  const { facts, has_more: hasMore, names, documents } = await page.call("facts_of", { shelf, key, limit });
  const known = new Map(Object.entries(names));
  const more = () => page.attempt(async () => view.replaceWith(await factsView(page, shelf, key, 5 * limit)));
  const isAlias = ({ head, relation }) => head === key && relation === "alias" && shelf === "entities";
  const rows = (some) => el("ul.facts", {}, some.map((fact) => factRow(page, fact, known)));
  const mention = ({ key: id, name, detail }) => el("li", {}, link(name, () => page.go("documents", id)), el("bdi.muted", {}, detail));
  const view = el(
    "div.stack",
    {},
    el("h2", {}, el("bdi", {}, known.get(key) ?? key)),
    !page.isReadOnly && factForm(page, null, { [shelf === "entities" ? "head" : "relation"]: key }, "Add"),
    rows(facts.filter((fact) => !isAlias(fact))),
    hasMore && (facts.length < limit ? el("p.muted", {}, "There are more. Export the facts to see them all.") : el("p", {}, el("button", { onclick: more }, "Show more"))),
    shelf === "entities" && [el("h3", {}, "Other names"), rows(facts.filter(isAlias)), !page.isReadOnly && aliasForm(page, key)],
    documents.length > 0 && [el("h3", {}, "In documents"), el("ul.mentions", {}, documents.map(mention))],
  );
  return view;
}

const link = (text, onclick) => el("button.link", { onclick }, el("bdi", {}, text));

function factRow(page, fact, names) {
  const cell = (part) => link(names.get(fact[part]) ?? fact[part], () => page.go(part === "relation" ? "relations" : "entities", fact[part]));
  const fix = () => {
    const cancel = el("button.quiet", { type: "button", onclick: () => editing.replaceWith(row) }, "Cancel");
    const editing = el("li.editing", {}, factForm(page, fact, fact, "Save", undefined, cancel));
    row.replaceWith(editing);
    editing.querySelector("[name=tail]").select();
  };
  const actions = [
    el("button.quiet.small", { onclick: fix }, "Fix"),
    el("button.quiet.small", { onclick: () => page.change("change_fact", { before: fact }) }, "Remove"),
  ];
  const row = el("li", {}, PARTS.map(cell), el("span", {}, !page.isReadOnly && actions));
  return row;
}

function factForm(page, before, given, verb, then, ...more) {
  const inputs = PARTS.map((name) => el("input", { name, "aria-label": name, placeholder: name, required: "", dir: "auto", value: given[name] }));
  const onsubmit = (event) => {
    event.preventDefault();
    const after = Object.fromEntries(inputs.map(({ name, value }) => [name, value.trim()]));
    page.change("change_fact", { before, after }, then && (() => then(after)));
  };
  return el("form.fact-form", { onsubmit, "aria-label": `${verb} a fact` }, inputs, el("span.row", {}, el("button", {}, verb), more));
}

function aliasForm(page, head) {
  const input = el("input", { "aria-label": "Another name", placeholder: "Another name for it", required: "", dir: "auto" });
  const onsubmit = (event) => {
    event.preventDefault();
    page.change("change_fact", { after: { head, relation: "alias", tail: input.value } });
  };
  return el("form.row", { onsubmit }, input, el("button", {}, "Add the name"));
}

/** A list to choose from by typing. */

import { reporting } from "./api.js";
import { openDialog } from "./dialog.js";
import { el, show } from "./dom.js";

/** @typedef {{value: any, text: string, detail?: string, colour?: string, key?: string}} Option */

const MOST_SHOWN = 60;
const MARGIN = 8;

/**
 * Before anything is typed, a digit that is an option's key chooses it.
 * @param {{title: string, search: (typed: string) => Option[]|Promise<Option[]>, typed?: string,
 *   near?: {left: number, bottom: number}}} _
 * @returns {Promise<any>} the chosen value; undefined if there was none
 */
export function pick(parent, { title, search, near, typed = "" }) {
  const input = el("input", { "aria-label": title, placeholder: title, value: typed, dir: "auto", oninput: refresh });
  const list = el("ul", { role: "listbox" });
  const dialog = openDialog(parent, "dialog.picker", title, input, list);
  let options = [];
  let active = 0;
  let searching = null;
  let typedAhead = null;

  function refresh() {
    const found = search(input.value);
    if (Array.isArray(found)) return offer(found);
    const latest = reporting(note, async () => {
      const arrived = await found;
      if (searching === latest) offer(arrived);
    });
    searching = latest;
  }

  function note(text) {
    options = [];
    show(list, el("li.muted", {}, text));
  }

  function offer(found) {
    searching = null;
    options = found.slice(0, MOST_SHOWN);
    if (!options.length) return note(input.value ? "Nothing found" : "Type to search");
    show(
      list,
      options.map((option) => optionRow(option, () => dialog.finish(option.value))),
    );
    activate(0);
  }

  function activate(index) {
    active = (index + options.length) % options.length;
    [...list.children].forEach((row, n) => row.setAttribute("aria-selected", n === active));
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  /** Enter may come before the search's answer. Keys pressed after it are meant for what the choice leads to. */
  async function chooseActive() {
    const later = (typedAhead = []);
    if (searching) await searching;
    typedAhead = null;
    if (!dialog.open || !options[active]) return;
    dialog.finish(options[active].value);
    await dialog.result;
    for (const event of later) parent.dispatchEvent(new KeyboardEvent("keydown", event));
  }

  const closeOnEscape = dialog.onKey;
  dialog.onKey = (event) => {
    if (typedAhead && event.key !== "Escape") {
      event.preventDefault();
      return typedAhead.push(event);
    }
    const keyed = !input.value && /^\d$/.test(event.key) && options.find((option) => option.key === event.key);
    if (!keyed && !["ArrowDown", "ArrowUp", "Enter", "Tab"].includes(event.key)) return closeOnEscape(event);
    event.preventDefault();
    if (keyed) dialog.finish(keyed.value);
    else if (event.key !== "Enter") activate(active + (event.key === "ArrowUp" || event.shiftKey ? -1 : 1));
    else chooseActive();
  };

  input.select();
  refresh();
  if (near) placeNear(dialog, near);
  return dialog.result;
}

/** Asks for a line of text, which may be empty. */
export function ask(parent, title, typed, describe, ...others) {
  return pick(parent, { title, typed, search: (text) => [{ value: text, text: describe(text) }, ...others] });
}

/** The options that fit `typed`, best first: by name or key, by start, by words' starts, by initials, by detail. */
export function matching(options, typed) {
  const sought = typed.trim().toLowerCase();
  if (!sought) return options;
  const rank = ({ text, key, detail = "" }) => {
    const name = text.toLowerCase();
    const words = name.split(/[\s:_/-]+/);
    return [
      text === typed.trim(),
      name === sought,
      key === sought,
      name.startsWith(sought),
      sought.split(/\s+/).every((part) => words.some((word) => word.startsWith(part))),
      words.map((word) => word[0]).join("") === sought,
      name.includes(sought),
      detail.toLowerCase().includes(sought),
    ].indexOf(true);
  };
  const ranked = options.map((option) => ({ option, rank: rank(option) })).filter(({ rank }) => rank >= 0);
  ranked.sort((a, b) => a.rank - b.rank || a.option.text.length - b.option.text.length);
  return ranked.map(({ option }) => option);
}

/** @returns {Option} */
export const labelOption = ({ name, guideline, colour, key }) => ({
  value: name,
  text: name,
  detail: guideline,
  colour,
  key,
});

function optionRow({ text, detail, colour, key }, onclick) {
  return el(
    "li",
    { role: "option", onclick },
    colour && el("span.swatch", { style: `--colour:${colour}` }),
    el("bdi.name", {}, text),
    el("bdi.detail.muted", {}, detail),
    key && el("kbd", {}, key),
  );
}

function placeNear(dialog, near) {
  const tallest = parseFloat(getComputedStyle(dialog).maxHeight);
  const left = Math.max(MARGIN, Math.min(near.left, innerWidth - dialog.offsetWidth - MARGIN));
  const top = Math.max(MARGIN, Math.min(near.bottom + MARGIN, innerHeight - tallest - MARGIN));
  dialog.style.margin = `${top}px 0 0 ${left}px`;
}

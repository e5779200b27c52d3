/** A run's settings, as a form that forks it. */

import { el } from "../shared/dom.js";
import { SETTINGS, SOURCES } from "../trace/differences.js";

const WHOLE = { min: 1, step: 1 };
const LIMITS = { top_n: WHOLE, max_hops: WHOLE, max_objects: { step: 1 }, seed: { step: 1 }, skip_chance: { max: 0.99 } };

/** @param {(settings: object) => void} fork */
export function settingsForm(settings, fork) {
  const field = (name) =>
    name === "sources"
      ? el("select", { name }, Object.entries(SOURCES).map(([value, text]) => el("option", { value, selected: value === settings.sources }, text)))
      : el("input", { name, type: "number", required: "", min: 0, step: "any", value: settings[name] ?? 0, ...LIMITS[name] });
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = [...new FormData(event.target)].map(([name, value]) => [name, name === "sources" ? value : Number(value)]);
    fork({ ...settings, ...Object.fromEntries(typed.filter(([name, value]) => value !== (settings[name] ?? 0))) });
  };
  const rows = Object.entries(SETTINGS).map(([name, [words, symbol]]) => el("label", { title: symbol && `${symbol} in the paper` }, words, field(name)));
  return el("form.stack.settings", { onsubmit }, rows, el("button.primary", {}, "Fork with these"));
}

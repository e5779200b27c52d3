/** A run as a row of steps: those of its expansion, and then the picks of its evidence chain. */

/** @typedef {{id: ?number, trace: object, graph: {nodes: object[], edges: object[]}, is_whole: boolean}} Run */

const LISTS = ["links", "entries", "steps", "proposals", "pool", "picks", "answers", "operator_inputs", "passages", "surroundings", "left_out"];

/** The server leaves out whatever is empty. @returns {Run} */
export function prepared(run) {
  for (const list of LISTS) run.trace[list] ??= [];
  run.trace.inputs.overrides ??= [];
  return run;
}

export const lastStep = ({ steps, picks }) => steps.length + picks.length - 1;

/** @returns {object|undefined} the pick that `step` is, if it is one */
export const pickAt = ({ steps, picks }, step) => picks[step - steps.length];

export const totalGain = ({ objects = 0, relations = 0, syntax = 0 }) => objects + relations + syntax;

export const bestGain = ({ candidates }) => Math.max(0, ...candidates.map(({ gain }) => totalGain(gain)));

/** @returns {object[]} the queues' entries, each with its `visits` so far and whether one is `fresh` at this step */
export function entriesAt(trace, step) {
  const entries = trace.entries.map((entry) => ({ step: 0, ...entry, visits: 0, fresh: false }));
  trace.steps.slice(0, step + 1).forEach(({ visited }, number) => {
    for (const id of visited) Object.assign(entries[id], { visits: entries[id].visits + 1, fresh: number === step });
  });
  return entries;
}

/** @returns {number} the first step that reaches or picks something else, or -1 */
export function firstDifference(one, other) {
  const decided = (trace, step) => {
    const pick = pickAt(trace, step);
    const reached = trace.steps[step]?.nodes.map(({ id, members }) => [id, members]).sort();
    return JSON.stringify(pick ? (trace.pool[pick.evidence] ?? "end") : reached);
  };
  const steps = Array.from({ length: 1 + Math.max(lastStep(one), lastStep(other)) }, (_, step) => step);
  return steps.findIndex((step) => decided(one, step) !== decided(other, step));
}

/**
 * @param {{entity: string, gain: number}} breakpoints with an empty name, or no number, for one that is off
 * @returns {Map<number, string>} each step that stops the playing, and why
 */
export function breaksIn({ steps }, { entity, gain }) {
  const breaks = new Map();
  const low = steps.findIndex((step, number) => number > 0 && bestGain(step) < gain);
  if (low >= 0) breaks.set(low, `The best gain fell under ${gain}.`);
  const sought = entity.trim().toLowerCase();
  const entering = ({ nodes }) => nodes.flatMap(({ members }) => members).find((name) => name.toLowerCase() === sought);
  const enters = steps.findIndex(entering);
  if (enters >= 0) breaks.set(enters, `${entering(steps[enters])} entered.`);
  return breaks;
}

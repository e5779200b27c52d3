/** The layers' names, in the order of the editor's rows from top to bottom. */

export const LAYER_TITLES = {
  relations: "Relations",
  entities: "Entities",
  pos: "POS",
  dependencies: "Dependencies",
  constituents: "Constituents",
};

export const LAYERS = Object.keys(LAYER_TITLES);

/** The layers that are lists of their own. The labels of the others are fields of the tokens. */
export const LIST_LAYERS = ["relations", "entities", "constituents"];

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Turns a sentence and its selection into boxes and paths with places, line by line. Touches no element. */

import { LAYER_TITLES } from "../shared/layers.js";
import { breakIntoLines } from "./lines.js";
import { marksOf } from "./marks.js";
import { sameRange } from "./sentence.js";
import { stackArcs, stackBars } from "./stacking.js";

/**
 * @typedef {{classes: string, x: number, y: number, width: number, height: number, text?: string, colour?: string}} Box
 * @typedef {{classes: string, d: string, arrow: string, colour: string}} Path
 * @typedef {{height: number, boxes: Box[], paths: Path[], targets: ?object[], tokens: number[]}} Line
 *   `targets` says, for each box, what a click on it means
 */

export const GUTTER = 104;
const RIGHT_MARGIN = 18;
const LINE_PADDING = 12;
const WORD_HEIGHT = 30;
const LABEL_HEIGHT = 18;
const LEVEL = 21;
const ARC_FOOT = 7; // room for the arrow head
const CORNER = 7;
const DENSE = 12; // with more relations than this, those that do not touch the selection are hidden, not just faint
const UNKNOWN_COLOUR = "#7b8494";

/**
 * @param {{sentence: object, layers: string[], width: number, selection: import("./selection.js").Selection,
 *   colours: Object<string, Map<string, string>>, culprits: object[], linking: ?object}} view
 * @returns {{layout: object, composeLine: (line: number) => Line}}
 */
export function composeScene(view) {
  const available = view.width - GUTTER - RIGHT_MARGIN;
  // An untagged sentence shows its blanks only while they are being filled in.
  const isTagging = view.selection.layer === "pos" || view.sentence.tokens.some(({ pos }) => pos);
  const marks = marksOf(
    view.sentence,
    view.layers.filter((layer) => layer !== "pos" || isTagging),
  );
  const layout = breakIntoLines(marks, available);
  const stacks = {
    relations: stackArcs(marks.relations, layout, available),
    entities: stackBars(marks.entities, layout),
    dependencies: stackArcs(marks.dependencies, layout, available),
    constituents: stackBars(marks.constituents, layout),
  };
  return { layout, composeLine: (line) => new LineComposer(view, marks, layout, line).compose(stacks) };
}

const levels = (pieces) => pieces.reduce((most, { level }) => Math.max(most, level), 0);
const touches = (a, b) => a && a[0] < b[1] && b[0] < a[1];

class LineComposer {
  boxes = [];
  targets = [];
  paths = [];
  y = LINE_PADDING;

  constructor(view, marks, layout, line) {
    Object.assign(this, { view, marks, layout, line, tokens: layout.lines[line], range: view.selection.range });
  }

  /** @returns {Line} */
  compose(stacks) {
    const piecesOf = (layer) => stacks[layer][this.line];
    const arcsHeight = (layer) => piecesOf(layer).length && levels(piecesOf(layer)) * LEVEL + ARC_FOOT;
    const bars = piecesOf("entities");

    const barsTop = this.row("relations", arcsHeight("relations")) + this.rowHeight;
    const wordsTop = this.row("entities", levels(bars) * LEVEL) + this.rowHeight;
    const topOf = ({ level }) => wordsTop - level * LEVEL + (LEVEL - LABEL_HEIGHT);
    const footOf = (range) => topOf(bars.find(({ mark }) => sameRange(mark.range, range)));
    this.arcs(piecesOf("relations"), -1, barsTop, footOf);
    for (const piece of bars) this.entity(piece, topOf(piece), wordsTop);
    this.words(wordsTop);
    this.y += WORD_HEIGHT;

    const tagsTop = this.row("pos", this.marks.tags.length && LEVEL);
    for (const mark of this.marks.tags.slice(...this.tokens)) this.tag(mark, tagsTop + 1);
    const arcsTop = this.row("dependencies", arcsHeight("dependencies"));
    this.arcs(piecesOf("dependencies"), 1, arcsTop, () => arcsTop);
    const bracketsTop = this.row("constituents", levels(piecesOf("constituents")) * LEVEL);
    for (const piece of piecesOf("constituents")) this.bar(piece, bracketsTop + (piece.level - 1) * LEVEL + 2);

    const { boxes, targets, paths, tokens } = this;
    return { height: this.y + LINE_PADDING, boxes, targets, paths, tokens };
  }

  /** Makes room for a row, and names it. On the first line an empty row shows too. @returns {number} its top */
  row(layer, needed) {
    const top = this.y;
    const isVisible = this.view.layers.includes(layer);
    this.rowHeight = needed || (isVisible && this.line === 0 ? LEVEL : 0);
    this.y += this.rowHeight;
    if (isVisible && this.rowHeight) {
      const classes = `row-name ${this.view.selection.layer === layer ? "active" : ""}`;
      const y = ["relations", "entities"].includes(layer) ? this.y - LABEL_HEIGHT : top + 1;
      this.box(classes, -GUTTER, y, GUTTER - 8, LABEL_HEIGHT, { text: LAYER_TITLES[layer] }, { row: layer });
    }
    return top;
  }

  words(top) {
    const { selection, linking } = this.view;
    for (let index = this.tokens[0]; index < this.tokens[1]; index++) {
      const { x, width, rightToLeft } = this.layout.slots[index];
      const within = (range) => range && range[0] <= index && index < range[1];
      let classes = "word";
      if (rightToLeft) classes += " right-to-left";
      if (!selection.label && within(this.range)) classes += " selected";
      if (selection.cursor === index) classes += " cursor";
      if (within(linking?.from)) classes += " origin";
      this.box(classes, x, top, width, WORD_HEIGHT, { text: this.marks.words[index].text });
    }
    for (const [key, range] of linking?.hints ?? []) {
      const slot = this.layout.slots[range[0]];
      if (slot.line === this.line) this.box("hint", slot.x + slot.width / 2 - 8, top - 9, 16, 15, { text: key });
    }
  }

  entity(piece, top, wordsTop) {
    const { mark, left, right } = piece;
    if (mark.layer === "ends") return this.box("relation-end", left, top, right - left, LABEL_HEIGHT);
    this.box(`highlight ${mark.standing}`, left, wordsTop, right - left, WORD_HEIGHT, { colour: this.colour(mark) });
    this.bar(piece, top);
  }

  bar({ mark, left, right, opens, closes }, top) {
    this.label(mark, "bar", left, top, right - left);
    if (mark.label !== this.view.selection.label) return;
    const [startX, endX] = this.layout.rightToLeft ? [right, left] : [left, right];
    if (opens) this.box("handle", startX - 4, top, 8, LABEL_HEIGHT, {}, { mark, edge: "start" });
    if (closes) this.box("handle", endX - 4, top, 8, LABEL_HEIGHT, {}, { mark, edge: "end" });
  }

  tag(mark, top) {
    const { x, width } = this.layout.slots[mark.token];
    this.label(mark, "", x + (width - mark.width) / 2, top, mark.width);
  }

  /** @param {1|-1} direction down or up, away from the text, starting at `base` */
  arcs(pieces, direction, base, footOf) {
    for (const { mark, from, to, level, labelX } of pieces) {
      const y = base + direction * (ARC_FOOT + level * LEVEL - LEVEL / 2);
      const sense = Math.sign(to.x - from.x);
      const [across, along] = [sense * Math.min(CORNER, Math.abs(to.x - from.x) / 2), direction * CORNER];
      const rise = from.range ? `${footOf(from.range)}V${y - along}q0 ${along} ${across} ${along}` : y;
      const fall = to.range ? `${to.x - across}q${across} 0 ${across} ${-along}V${footOf(to.range) + along / 2}` : to.x;
      const d = mark.from ? `M${from.x} ${rise}H${fall}` : `M${to.x} ${y}V${footOf(to.range) + along / 2}`;
      const arrow = to.range
        ? `M${to.x} ${footOf(to.range)}l-3.5 ${along}h7z`
        : `M${to.x + sense * CORNER} ${y}l${-sense * CORNER} -3.5v7z`;
      const emphasis = this.emphasis(mark);
      this.paths.push({ classes: `arc ${this.classes(mark)} ${emphasis}`, d, arrow, colour: this.colour(mark) });
      this.label(mark, emphasis, labelX - mark.width / 2, y - LABEL_HEIGHT / 2, mark.width);
    }
  }

  /** Selecting a span leaves only its own relations in plain sight. */
  emphasis(mark) {
    const { selection, sentence, linking } = this.view;
    if (mark.layer !== "relations" || selection.layer !== "entities" || !selection.span || linking) return "";
    if (touches(mark.from, this.range) || touches(mark.to, this.range)) return "";
    return sentence.relations.length > DENSE ? "unrelated hidden" : "unrelated";
  }

  label(mark, extra, x, y, width) {
    const content = { text: mark.text, colour: this.colour(mark) };
    this.box(`label ${this.classes(mark)} ${extra}`, x, y, width, LABEL_HEIGHT, content, { mark });
  }

  classes(mark) {
    const { selection, sentence, culprits } = this.view;
    const focused = mark.label
      ? mark.label === selection.label
      : mark.layer === selection.layer && mark.token === selection.cursor;
    const impossible = mark.layer !== "pos" && culprits.includes(mark.label ?? sentence.tokens[mark.token]);
    return `${mark.layer} ${mark.standing}${focused ? " focused" : ""}${impossible ? " impossible" : ""}`;
  }

  colour({ layer, name }) {
    return this.view.colours[layer]?.get(name) ?? UNKNOWN_COLOUR;
  }

  box(classes, x, y, width, height, { text, colour } = {}, target = null) {
    this.boxes.push({ classes, x: Math.round(x + GUTTER), y: Math.round(y), width, height, text, colour });
    this.targets.push(target);
  }
}

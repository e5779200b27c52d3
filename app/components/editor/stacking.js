/** Stacks bars and arcs in levels, line by line, so that none covers another. Level 1 is nearest to the text. */

import { PORT_SPACING, facingTokens } from "./lines.js";

const CLEARANCE = 3;

/** The left and right edges of the part of `range` that is on a line. */
function extent({ slots, lines }, [start, end], line) {
  let [left, right] = [Infinity, -Infinity];
  for (let index = Math.max(start, lines[line][0]); index < Math.min(end, lines[line][1]); index++) {
    left = Math.min(left, slots[index].x);
    right = Math.max(right, slots[index].x + slots[index].width);
  }
  return { left, right };
}

/** @returns {{mark: object, left: number, right: number, level: number, opens: boolean, closes: boolean}[][]} by line */
export function stackBars(bars, layout) {
  const byLine = layout.lines.map(() => []);
  // Of two on the same tokens, the later one is the inner.
  const innermostFirst = bars.toReversed().sort((a, b) => a.range[1] - a.range[0] - (b.range[1] - b.range[0]));
  for (const mark of innermostFirst) {
    const [first, last] = [layout.slots[mark.range[0]].line, layout.slots[mark.range[1] - 1].line];
    for (let line = first; line <= last; line++) {
      const { left, right } = extent(layout, mark.range, line);
      const level = levelAbove(byLine[line], left, right);
      byLine[line].push({ mark, left, right, level, opens: line === first, closes: line === last });
    }
  }
  return byLine.map((pieces) => pieces.sort((a, b) => a.left - b.left || b.level - a.level));
}

/**
 * An arc between two lines is two pieces: each runs from its end to the margin, and carries the label.
 * @returns {{mark: object, from: End, to: End, level: number, labelX: number}[][]} by line
 * @typedef {{x: number, range?: import("./sentence.js").Range}} End without `range`, it is at the margin or is a root's
 */
export function stackArcs(arcs, layout, available) {
  const byLine = layout.lines.map(() => []);
  const margin = (forwards) => ({ x: forwards === layout.rightToLeft ? 0 : available });
  for (const mark of arcs) {
    const [fromLine, toLine] = facingTokens(mark).map((index) => layout.slots[index].line);
    const end = (range, line) => {
      const { left, right } = extent(layout, range, line);
      return { range, x: Math.round((left + right) / 2) };
    };
    const to = end(mark.to, toLine);
    if (!mark.from) byLine[toLine].push({ mark, from: { x: to.x }, to });
    else if (fromLine === toLine) byLine[toLine].push({ mark, from: end(mark.from, fromLine), to });
    else {
      byLine[fromLine].push({ mark, from: end(mark.from, fromLine), to: margin(toLine > fromLine) });
      byLine[toLine].push({ mark, from: margin(toLine < fromLine), to });
    }
  }
  for (const pieces of byLine) {
    spreadEnds(pieces);
    assignLevels(pieces, available);
    for (const piece of pieces) avoidLegs(piece, pieces);
  }
  return byLine;
}

function levelAbove(placed, left, right) {
  let level = 1;
  for (const other of placed) if (other.left < right && left < other.right) level = Math.max(level, other.level + 1);
  return level;
}

/** Ends on the same tokens stand side by side, in the order that lets their arcs nest without crossing. */
function spreadEnds(pieces) {
  const ports = pieces.flatMap(({ from, to }, order) => [
    { end: from, reach: to.x - from.x, order },
    { end: to, reach: from.x - to.x, order },
  ]);
  const shared = Map.groupBy(
    ports.filter(({ end }) => end.range),
    ({ end }) => String(end.range),
  );
  for (const group of shared.values()) {
    group.sort(
      (a, b) =>
        Math.sign(a.reach) - Math.sign(b.reach) || b.reach - a.reach || (b.order - a.order) * Math.sign(a.reach),
    );
    group.forEach(({ end }, index) => (end.x += Math.round((index - (group.length - 1) / 2) * PORT_SPACING)));
  }
  for (const { mark, from, to } of pieces) if (!mark.from) from.x = to.x;
}

function assignLevels(pieces, available) {
  const placed = [];
  // The root's label goes beyond all the arcs that leave its token.
  const length = ({ mark, from, to }) => (mark.from ? Math.abs(to.x - from.x) : available + 1);
  for (const piece of pieces.toSorted((a, b) => length(a) - length(b))) {
    const { from, to, mark } = piece;
    const half = mark.width / 2;
    piece.labelX = Math.max(half, Math.min((from.x + to.x) / 2, available - half));
    piece.left = Math.min(from.x, to.x, piece.labelX - half) - CLEARANCE;
    piece.right = Math.max(from.x, to.x, piece.labelX + half) + CLEARANCE;
    piece.level = levelAbove(placed, piece.left, piece.right);
    placed.push(piece);
  }
}

/** Slides a label along its arc, out of the way of higher arcs that come down through it. */
function avoidLegs(piece, pieces) {
  const [left, right] = [piece.from.x, piece.to.x].sort((a, b) => a - b);
  const higher = pieces.filter((other) => other.level > piece.level);
  const legs = higher.flatMap(({ from, to }) => [from.x, to.x]).filter((x) => left < x && x < right);
  if (!legs.length) return;
  const posts = [left, ...legs.sort((a, b) => a - b), right];
  const gaps = posts.slice(1).map((x, index) => ({ width: x - posts[index], centre: (x + posts[index]) / 2 }));
  const widest = gaps.reduce((best, gap) => (gap.width > best.width ? gap : best));
  if (widest.width >= piece.mark.width) piece.labelX = widest.centre;
}

/** The subgraph, drawn by the vis-network that pyvis bundles. Labels go on a canvas, so they stay text. */

import { el } from "../shared/dom.js";

const KINDS = {
  question: ["#2f6fde", "Question"],
  start: ["#2f6fde"],
  entity: ["#7b8494", "Entity"],
  group: ["#8a5cd6", "Group"],
  fact: ["#0d9ba8", "Fact"],
  sentence: ["#b58105", "Sentence"],
  operator: ["#e8710a", "Operator"],
  frontier: ["#7b8494", "Passed over"],
  answer: ["#1a9a5b", "Answer path"],
};
const JOINING = ["fact", "sentence", "frontier"];
const OPENED = { most: 42, rows: 6, width: 165, height: 50 };
let library;

function loadLibrary(src) {
  library ??= new Promise((onload, onerror) => document.head.append(el("script", { src, onload, onerror })));
  return library.then(() => window.vis);
}

export function legend() {
  const named = Object.entries(KINDS).filter(([, [, name]]) => name);
  return named.map(([kind, [colour, name]]) => el(`span.legend.${kind}`, { style: `--colour: ${colour}` }, name));
}

export class Graph {
  element = el("div.graph", { role: "img" });
  #data = { nodes: [], edges: [] };
  #opened = { nodes: [], edges: [] };
  #sets = null;
  #look = [];
  #moment = [0, false];
  #isMarked = false;
  #isMoved = false;

  /** @param {(node: ?object) => void} onSelect gets the node that was clicked, or that a clicked edge belongs to */
  constructor(visUrl, onSelect) {
    loadLibrary(visUrl).then((vis) => this.#start(vis, onSelect));
    this.element.addEventListener("transitionend", () => this.showStep(...this.#moment)); // the theme has changed
  }

  /** While a run grows, the view keeps it framed, unless the user has moved it. */
  setData(data, isSameRun) {
    if (data === this.#data) return;
    [this.#data, this.#opened] = [data, { nodes: [], edges: [] }];
    this.#isMoved &&= isSameRun;
    if (!this.#isMoved) this.fit();
  }

  /** Frames the whole run, whichever step shows, so that stepping moves nothing. */
  fit() {
    const [xs, ys] = ["x", "y"].map((axis) => this.#all("nodes").map((node) => node[axis]));
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { clientWidth, clientHeight } = this.element;
    const scale = Math.min(1.05, clientWidth / (right - left + 160), clientHeight / (bottom - top + 80));
    if (scale > 0 && xs.length) this.network?.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale });
    this.#isMoved = false;
  }

  /** @param {number} factor */
  zoom(factor) {
    this.network?.moveTo({ scale: this.network.getScale() * factor });
    this.#isMoved = true;
  }

  /** A group's first members stand to the right of everything else, until it is clicked again. */
  toggleGroup(group, members) {
    const left = Math.max(...this.#data.nodes.map(({ x }) => x)) + 1.2 * OPENED.width;
    const rows = Math.min(OPENED.rows, members.length);
    const nodes = (this.#opened.group === group.id ? [] : members.slice(0, OPENED.most)).map((entity, n) => {
      const place = { x: left + Math.floor(n / rows) * OPENED.width, y: group.y + ((n % rows) - (rows - 1) / 2) * OPENED.height };
      return { id: `member ${n}`, label: entity.slice(0, 36), shape: "box", kind: "entity", entity, node: group.node, step: group.step, ...place };
    });
    const edges = nodes.slice(0, rows).map(({ id, step }) => ({ id, from: group.id, to: id, shows: id, step, dashes: [2, 4] }));
    this.#opened = { nodes, edges, group: nodes.length ? group.id : null };
    this.showStep(...this.#moment);
    this.fit();
  }

  /**
   * @param {number} step
   * @param {boolean} finished whether to mark the answer and its path
   */
  showStep(step, finished) {
    this.#moment = [step, finished];
    const isShown = (item) => item.step <= step && step <= (item.until ?? step);
    const nodes = this.#all("nodes").filter(isShown);
    const named = nodes.filter(({ kind }) => kind !== "question" && !JOINING.includes(kind));
    this.element.setAttribute("aria-label", `Subgraph: ${named.map(({ label }) => label).join("; ")}`);
    if (!this.#sets) return;
    const { color: ink, backgroundColor: paper, fontFamily: face } = getComputedStyle(this.element);
    const theme = { ink, paper, face };
    const look = [this.#data, this.#opened, ink, paper];
    if (look.some((part, n) => part !== this.#look[n])) {
      for (const set of [this.#sets.edges, this.#sets.nodes]) set.clear();
      this.#sets.nodes.add(this.#all("nodes").map((node) => styledNode(node, false, theme)));
      this.#sets.edges.add(this.#all("edges").map((edge) => styledEdge(edge, false)));
      [this.#look, this.#isMarked] = [look, false];
    }
    // Its data sets take too long over a step of hundreds of nodes, so this uses the insides of the one version that pyvis pins.
    const { body } = this.network;
    if (finished !== this.#isMarked) {
      const marked = (kind) => this.#all(kind).filter((item) => item.answer || item.on_path);
      for (const node of marked("nodes")) body.nodes[node.id].setOptions(styledNode(node, finished, theme));
      for (const edge of marked("edges")) body.edges[edge.id].setOptions(styledEdge(edge, finished));
      this.#isMarked = finished;
    }
    for (const node of nodes) body.nodes[node.id].options.borderWidth = standsOut(node, step, finished) ? 3 : 1;
    for (const kind of ["nodes", "edges"]) for (const item of this.#all(kind)) body[kind][item.id].options.hidden = !isShown(item);
    this.network._updateVisibleIndices();
    body.emitter.emit("_requestRedraw");
  }

  #all(kind) {
    return [...this.#data[kind], ...this.#opened[kind]];
  }

  #start(vis, onSelect) {
    this.#sets = { nodes: new vis.DataSet(), edges: new vis.DataSet() };
    const options = {
      physics: false,
      layout: { improvedLayout: false },
      interaction: { dragNodes: false, zoomView: false },
      nodes: { chosen: false },
      edges: { arrows: { to: { enabled: true, scaleFactor: 0.55 } }, arrowStrikethrough: false, smooth: false, chosen: false },
    };
    this.network = this.element.network = new vis.Network(this.element, this.#sets, options);
    this.network.on("click", ({ nodes, edges }) => {
      const id = nodes[0] ?? this.#all("edges").find((edge) => edge.id === edges[0])?.shows;
      onSelect(this.#all("nodes").find((node) => node.id === id));
    });
    this.network.on("dragEnd", () => (this.#isMoved = true));
    this.network.on("resize", () => this.#isMoved || this.fit());
    this.showStep(...this.#moment);
    this.fit();
  }
}

const standsOut = ({ kind, answer, picked, step: since }, step, finished) =>
  (finished && answer) || picked === step || (since === step && kind !== "frontier");

function styledNode({ id, label, kind, x, y, answer, on_path: isOnPath }, finished, { ink, paper, face }) {
  const [isAnswer, isSmall] = [finished && answer, JOINING.includes(kind) || kind === "operator"];
  const [colour] = KINDS[isAnswer ? "answer" : kind];
  // Opaque, or the edges that start at a node's centre would show through it.
  const background = kind === "frontier" ? paper : `color-mix(in srgb, ${colour} ${kind === "question" ? 35 : 15}%, ${paper})`;
  return {
    id,
    x,
    y,
    label: isAnswer ? `✓ ${label}` : label,
    shape: "box",
    margin: isSmall ? 6 : 9,
    widthConstraint: { maximum: kind === "operator" ? 185 : 120 },
    color: { border: finished && isOnPath ? KINDS.answer[0] : colour, background },
    shapeProperties: { borderRadius: { fact: 11, frontier: 11, sentence: 0 }[kind] ?? 5, borderDashes: kind === "frontier" && [4, 3] },
    font: { color: kind === "frontier" ? colour : ink, face, size: isSmall ? 13 : 15 },
  };
}

function styledEdge({ id, from, to, on_path: isOnPath, until, dashes = until !== undefined }, finished) {
  const isMarked = finished && isOnPath;
  return { id, from, to, dashes, color: { color: KINDS[isMarked ? "answer" : "entity"][0] }, width: isMarked ? 2.5 : 1 };
}

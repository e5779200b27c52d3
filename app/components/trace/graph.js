/** The subgraph, drawn by the vis-network that pyvis bundles. Labels go on a canvas, so they stay text. */

import { el } from "../shared/dom.js";

const COLOURS = { start: "#2f6fde", entity: "#7b8494", group: "#8a5cd6", operator: "#e8710a", answer: "#1a9a5b" };
let library;

function loadLibrary(src) {
  library ??= new Promise((onload, onerror) => document.head.append(el("script", { src, onload, onerror })));
  return library.then(() => window.vis);
}

export class Graph {
  /**
   * @param {HTMLElement} container
   * @param {{nodes: object[], edges: object[]}} data
   * @param {string} visUrl
   * @param {(node: ?string) => void} onSelect gets the id of the trace's node that was clicked
   */
  static async create(container, data, visUrl, onSelect) {
    return new Graph(await loadLibrary(visUrl), container, data, onSelect);
  }

  constructor(vis, container, data, onSelect) {
    this.container = container;
    this.data = data;
    this.nodes = new vis.DataSet(data.nodes);
    this.edges = new vis.DataSet(data.edges);
    const options = {
      physics: false,
      layout: { improvedLayout: false },
      interaction: { dragNodes: false, zoomView: false },
      nodes: { margin: 9, widthConstraint: { maximum: 125 }, chosen: false },
      edges: { arrows: { to: { scaleFactor: 0.6 } }, arrowStrikethrough: false, chosen: false },
    };
    this.network = new vis.Network(container, { nodes: this.nodes, edges: this.edges }, options);
    this.network.on("click", ({ nodes, edges }) =>
      onSelect((nodes.length ? this.nodes.get(nodes[0]) : edges.length ? this.edges.get(edges[0]) : null)?.node),
    );
    this.network.on("resize", () => this.fit());
    this.fit();
  }

  /** Frames the whole run, whichever step shows, so that stepping moves nothing. */
  fit() {
    const [xs, ys] = ["x", "y"].map((axis) => this.data.nodes.map((node) => node[axis]));
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { clientWidth, clientHeight } = this.container;
    const scale = Math.min(1.1, clientWidth / (right - left + 170), clientHeight / (bottom - top + 90));
    if (scale > 0) this.network.moveTo({ position: { x: (left + right) / 2, y: (top + bottom) / 2 }, scale });
  }

  /** @param {number} factor */
  zoom(factor) {
    this.network.moveTo({ scale: this.network.getScale() * factor });
  }

  /**
   * @param {number} step
   * @param {boolean} finished whether to mark the answer and its path
   */
  showStep(step, finished) {
    const style = getComputedStyle(this.container);
    const font = { color: style.color, face: style.fontFamily, size: 15 };
    const labelFont = { ...font, size: 13, strokeWidth: 0, background: style.backgroundColor };
    this.nodes.update(
      this.data.nodes.map(({ id, label, kind, answer, step: since }) => {
        const isAnswer = finished && answer;
        const border = COLOURS[isAnswer ? "answer" : kind];
        const borderWidth = isAnswer || since === step ? 3 : 1;
        // Opaque, or the edges that start at a node's centre would show through it.
        const color = { border, background: `color-mix(in srgb, ${border} 16%, ${style.backgroundColor})` };
        return { id, label: isAnswer ? `✓ ${label}` : label, hidden: since > step, color, borderWidth, font };
      }),
    );
    this.edges.update(
      this.data.edges.map(({ id, answer, step: since }) => {
        const marked = finished && answer;
        const color = { color: COLOURS[marked ? "answer" : "entity"] };
        return { id, hidden: since > step, color, width: marked || since === step ? 2.5 : 1, font: labelFont };
      }),
    );
    const shown = this.data.nodes.filter((node) => node.step <= step).map((node) => node.label);
    this.container.setAttribute("aria-label", `Subgraph: ${shown.join("; ")}`);
  }

  destroy() {
    this.network.destroy();
  }
}

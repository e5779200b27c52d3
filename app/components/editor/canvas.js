/** Shows a scene. Only the boxes and paths that differ from the last scene are built again. */

import { el, svg } from "../shared/dom.js";
import { resetMeasures } from "./measure.js";
import { GUTTER, composeScene } from "./scene.js";

const CATCH_UP_MS = 150;

export class Canvas {
  element = el("div.canvas", { tabindex: 0, role: "application", "aria-label": "Sentence. Press ? for the keys." });
  #view = null;
  #scene = null;
  #width = 0;
  #catchingUp = null;

  constructor() {
    const remeasure = () => {
      if (!this.element.isConnected) return document.fonts.removeEventListener("loadingdone", remeasure);
      resetMeasures(getComputedStyle(this.element).fontFamily);
      this.#width = this.element.clientWidth;
      this.#paint();
    };
    new ResizeObserver(() => this.element.clientWidth !== this.#width && remeasure()).observe(this.element);
    this.element.addEventListener("scroll", () => this.#catchingUp && this.#paint());
    document.fonts.addEventListener("loadingdone", remeasure);
  }

  get rightToLeft() {
    return this.#scene?.layout.rightToLeft ?? false;
  }

  /** The element of whatever is in focus. */
  get focused() {
    return this.element.querySelector(".focused") ?? this.element.querySelector(".cursor");
  }

  /** Where a list can open without covering the line in focus. */
  get freeSpot() {
    const { left, bottom } = (this.focused?.closest(".line") ?? this.element).getBoundingClientRect();
    return { left: this.focused?.getBoundingClientRect().left ?? left + GUTTER, bottom };
  }

  /** @param {object} view as `composeScene` takes it, without the width */
  draw(view) {
    const isSameText = view.sentence.text === this.#view?.sentence.text;
    this.#view = view;
    this.#paint(isSameText);
  }

  /** What a click on an element of the canvas means, if it means more than the token there. */
  targetOf(element) {
    if (!element.matches(".boxes > *")) return null;
    const place = (child) => [...child.parentElement.children].indexOf(child);
    return this.#scene.lines[place(element.closest(".line"))].targets[place(element)];
  }

  /** The token nearest to a point of the window. Labels are not text here, so a selection can hold tokens only. */
  tokenAt(clientX, clientY) {
    const { left, top } = this.element.firstElementChild.getBoundingClientRect();
    let bottom = top;
    const line = this.#scene.lines.find(({ height }) => (bottom += height) > clientY) ?? this.#scene.lines.at(-1);
    const distance = (index) => {
      const { x, width } = this.#scene.layout.slots[index];
      return Math.abs(clientX - left - GUTTER - x - width / 2) - width / 2;
    };
    let nearest = line.tokens[0];
    for (let index = nearest; index < line.tokens[1]; index++) if (distance(index) < distance(nearest)) nearest = index;
    return nearest;
  }

  /** Lines that are out of sight, and hold the same tokens as before, can wait until the keys pause or they scroll. */
  #paint(mayWait = false) {
    if (!this.#view || !this.#width) return;
    const before = this.#scene?.lines ?? [];
    const { layout, composeLine } = composeScene({ ...this.#view, width: this.#width });
    const { scrollTop, clientHeight } = this.element;
    const cursorLine = layout.slots[this.#view.selection.cursor]?.line;
    let bottom = 0;
    const lines = layout.lines.map(([start, end], index) => {
      const old = before[index];
      if (!mayWait || old?.tokens[0] !== start || old.tokens[1] !== end) return composeLine(index);
      bottom += old.height;
      const isInSight = bottom > scrollTop && bottom - old.height < scrollTop + clientHeight;
      return isInSight || index === cursorLine ? composeLine(index) : old;
    });
    this.#scene = { layout, lines };
    clearTimeout(this.#catchingUp);
    const isBehind = lines.some((line, index) => line === before[index]);
    this.#catchingUp = isBehind ? setTimeout(() => this.#paint(), CATCH_UP_MS) : null;
    const elements = [...this.element.children];
    for (const [index, line] of lines.entries()) {
      if (line === before[index]) continue;
      const element = elements[index] ?? el("div.line", {}, svg("svg", { style: `left:${GUTTER}px` }), el("div.boxes"));
      const old = before[index] ?? { paths: [], boxes: [] };
      if (line.height !== old.height) element.style.height = `${line.height}px`;
      reconcile(element.firstChild, old.paths, line.paths, pathElement);
      reconcile(element.lastChild, old.boxes, line.boxes, boxElement);
      if (!elements[index]) this.element.append(element);
    }
    for (const element of elements.slice(lines.length)) element.remove();
  }
}

/** Makes `parent`'s children, which show the shapes `before`, show those `after`. */
function reconcile(parent, before, after, build) {
  const children = parent.children;
  for (let index = 0; index < after.length; index++) {
    if (index >= before.length) parent.append(build(after[index]));
    else if (differs(before[index], after[index])) children[index].replaceWith(build(after[index]));
  }
  for (let extra = before.length - after.length; extra > 0; extra--) parent.lastChild.remove();
}

function differs(a, b) {
  for (const field in b) if (a[field] !== b[field]) return true;
  return false;
}

function boxElement({ classes, x, y, width, height, text, colour }) {
  const box = document.createElement("div");
  box.className = classes;
  box.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
  if (colour) {
    box.style.setProperty("--colour", colour);
    if (text) box.title = text;
  }
  if (text) box.textContent = text;
  return box;
}

function pathElement({ classes, d, arrow, colour }) {
  return svg("g", { class: classes, style: `--colour:${colour}` }, svg("path", { d }), svg("path.arrow", { d: arrow }));
}

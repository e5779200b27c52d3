/** Shows a scene. Only the lines that differ from the last scene are built again. */

import { el, svg } from "../shared/dom.js";
import { resetMeasures } from "./measure.js";
import { GUTTER, composeScene } from "./scene.js";

export class Canvas {
  element = el("div.canvas", { tabindex: 0, role: "application", "aria-label": "Sentence. Press ? for the keys." });
  #view = null;
  #scene = null;
  #width = 0;

  constructor() {
    const remeasure = () => {
      if (!this.element.isConnected) return document.fonts.removeEventListener("loadingdone", remeasure);
      resetMeasures(getComputedStyle(this.element).fontFamily);
      this.#width = this.element.clientWidth;
      this.#paint();
    };
    new ResizeObserver(() => this.element.clientWidth !== this.#width && remeasure()).observe(this.element);
    document.fonts.addEventListener("loadingdone", remeasure);
  }

  get rightToLeft() {
    return this.#scene?.layout.rightToLeft ?? false;
  }

  /** The element of whatever is in focus. */
  get focused() {
    return this.element.querySelector(".focused") ?? this.element.querySelector(".cursor");
  }

  /** @param {object} view as `composeScene` takes it, without the width */
  draw(view) {
    this.#view = view;
    this.#paint();
  }

  /** What a click on an element of the canvas means, if it means more than the token there. */
  targetOf(element) {
    const line = element.closest(".line");
    if (!line || element.parentElement !== line) return null;
    return this.#scene.lines[[...this.element.children].indexOf(line)].targets[[...line.children].indexOf(element) - 1];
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

  #paint() {
    if (!this.#view || !this.#width) return;
    this.#scene = composeScene({ ...this.#view, width: this.#width });
    const old = [...this.element.children];
    for (const [index, { height, boxes, paths }] of this.#scene.lines.entries()) {
      const signature = JSON.stringify([height, boxes, paths]);
      if (old[index]?.signature === signature) continue;
      const drawing = svg("svg", { style: `left:${GUTTER}px` }, paths.map(pathElement));
      const line = el("div.line", { style: `height:${height}px` }, drawing, boxes.map(boxElement));
      line.signature = signature;
      if (old[index]) old[index].replaceWith(line);
      else this.element.append(line);
    }
    for (const line of old.slice(this.#scene.lines.length)) line.remove();
  }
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

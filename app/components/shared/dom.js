/** Builds elements. Strings always become text, never markup. */

/**
 * @param {string} selector a tag with classes, such as "button.chip.small"
 * @param {object} attributes `onclick` and the like add listeners; null, undefined and false are left out
 * @param {...(Node|string|null|false|Array)} children
 * @returns {HTMLElement}
 */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, attributes, children);
}

/** As `el`, for SVG. */
export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, attributes, children);
}

/** Replaces an element's children, by the rules of `el`. */
export function show(element, ...children) {
  element.replaceChildren(...present(children));
}

function fill(element, classes, attributes, children) {
  if (classes.length) element.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;
const present = (children) => children.flat(Infinity).filter(isPresent);

/** Rebuilds an element's children only if `state` differs from last time, so that a click in progress is not lost. */
export function update(element, state, build) {
  const signature = JSON.stringify(state);
  if (element.signature !== signature) show(element, build());
  element.signature = signature;
}

/** The object that `create` makes for a component, with its `element`, kept for as long as the component is mounted. */
export function mounted(parent, create) {
  if (!parent.instance) {
    parent.instance = create();
    parent.append(parent.instance.element);
  }
  return parent.instance;
}

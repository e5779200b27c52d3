/** Sends key presses to the nearest element that has an `onKey` method, before Streamlit can take `r` or `c`. */

let pageOwner = null;

/** `element` also gets the keys pressed while nothing in particular has the focus. */
export function ownPageKeys(element) {
  pageOwner = element;
}

/** A name such as "R", "Shift+ArrowLeft" or "Ctrl+z". A character stands for itself, whatever it takes to type it. */
export function keyName(event) {
  const key = event.key === " " ? "Space" : event.key;
  const command = event.metaKey || (event.ctrlKey && !event.altKey); // with Alt, it is Windows's AltGr
  if (command) return `Ctrl+${event.shiftKey ? "Shift+" : ""}${key.length === 1 ? key.toLowerCase() : key}`;
  if (/^[a-z]$/i.test(key) && !event.altKey) return event.shiftKey ? key.toUpperCase() : key.toLowerCase(); // Caps Lock
  if (key.length === 1 && !/[a-z0-9]/i.test(key)) return key;
  return `${event.altKey ? "Alt+" : ""}${event.shiftKey && key.length > 1 ? "Shift+" : ""}${key}`;
}

const SYMBOLS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc", Delete: "Del" };

/** A key's name as it is shown. */
export function keyCaption(name) {
  if (/^[A-Z]$/.test(name)) return `⇧${name}`;
  return name.replace("Shift+", "⇧").replace(/Arrow\w+|Escape|Delete/, (key) => SYMBOLS[key]);
}

function route(event) {
  const path = event.composedPath();
  const unfocused = pageOwner?.checkVisibility() && path[0].contains(pageOwner.getRootNode().host);
  const owner = path.find((node) => node.onKey) ?? (unfocused && pageOwner);
  if (!owner) return;
  event.stopPropagation();
  if (event.type === "keydown" && event.key && !event.isComposing) owner.onKey(event);
}

for (const type of ["keydown", "keypress", "keyup"]) window.addEventListener(type, route, true);

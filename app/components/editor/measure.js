/** Widths of text, without laying anything out. The fonts here are the ones that canvas.css sets. */

const FONTS = { word: "400 19px", label: "600 12px" };
const context = new OffscreenCanvas(1, 1).getContext("2d");
let widths, family, currentFont;

/** Forgets all widths: at the start, and whenever a font has loaded. */
export function resetMeasures(fontFamily) {
  widths = { word: new Map(), label: new Map() };
  family = fontFamily;
  currentFont = null;
}

/** @param {"word"|"label"} font */
export function widthOf(text, font) {
  if (!widths[font].has(text)) {
    if (currentFont !== font) context.font = `${FONTS[font]} ${family}`;
    currentFont = font;
    widths[font].set(text, Math.ceil(context.measureText(text).width));
  }
  return widths[font].get(text);
}

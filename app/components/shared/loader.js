/** Streamlit runs this file's text for every component. It loads the real module and its style sheets. */

/** @returns {Promise<Event>} resolved once the sheet applies */
function addStyleSheet(parent, href) {
  return new Promise((resolve, reject) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    link.addEventListener("load", resolve);
    link.addEventListener("error", reject);
    parent.append(link);
  });
}

export default async function load(component) {
  const { parentElement, data } = component;
  parentElement.styled ??= Promise.all(data.styles.map((href) => addStyleSheet(parentElement, href)));
  const [module] = await Promise.all([import(new URL(data.module, location.origin)), parentElement.styled]);
  return module.default({ ...component, data: JSON.parse(data.json) });
}

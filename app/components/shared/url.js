/** View state lives in the URL, so that a reload or a link comes back to the same place. */

export const readParameter = (name) => new URLSearchParams(location.search).get(name);

/** An empty value takes its parameter away. */
export function writeParameters(values) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}

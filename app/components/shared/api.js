/** Calls to the server's use cases. */

/** Something that the user can put right, or should know. Any other error is a fault. */
export class Problem extends Error {}

/** @returns {(name: string, parameters?: object, signal?: AbortSignal) => Promise<any>} */
export function connect(url) {
  return async (name, parameters = {}, signal = undefined) => {
    let response, text;
    try {
      response = await fetch(url + name, { method: "POST", body: JSON.stringify(parameters), signal });
      text = await response.text();
    } catch {
      throw new Problem("The server cannot be reached.");
    }
    if (response.ok) return JSON.parse(text);
    if (response.status === 400) throw new Problem(JSON.parse(text));
    if (response.status >= 500) throw new Problem("Something went wrong. The server's terminal has the details.");
    throw new Problem("The server now has another project open.");
  };
}

/** Runs `task`, and hands a `Problem`'s message to `report`. */
export async function reporting(report, task) {
  try {
    return await task();
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    report(error.message);
  }
}

/** Calls to the server's use cases. */

/** Something that the user can put right, or should know. Any other error is a fault. */
export class Problem extends Error {}

/** @returns {(name: string, parameters?: object, signal?: AbortSignal) => Promise<any>} */
export function connect(url) {
  return async (name, parameters = {}, signal = undefined) => reaching((await post(url + name, parameters, signal)).json());
}

/** For use cases that give their results one by one. @returns {(name: string, parameters: object, signal: AbortSignal) => AsyncGenerator} */
export function connectStream(url) {
  return async function* (name, parameters, signal) {
    const reader = (await post(url + name, parameters, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk; !(chunk = await reaching(reader.read())).done; ) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop();
      for (const item of lines.map((line) => JSON.parse(line))) {
        signal.throwIfAborted();
        if (item.problem) throw new Problem(item.problem);
        yield item;
      }
    }
  };
}

const REFUSALS = [400, 401, 403, 429]; // each comes with its reason
const reaching = (promise) => promise.catch(() => Promise.reject(new Problem("The server cannot be reached.")));

async function post(url, parameters, signal) {
  const response = await reaching(fetch(url, { method: "POST", body: JSON.stringify(parameters), signal }));
  if (response.ok) return response;
  if (REFUSALS.includes(response.status)) throw new Problem(await reaching(response.json()));
  if (response.status >= 500) throw new Problem("Something went wrong. The server's terminal has the details.");
  throw new Problem("The server now has another project open, or somebody else has signed in. Reload the page.");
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

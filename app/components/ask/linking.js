/** Choosing an entity to start from, and the words that name it. */

import { matching, pick } from "../shared/picker.js";
import { questionWords } from "../trace/words.js";

const LONGEST_MENTION = 8; // words

/**
 * @param {?{entity: string, mention: ?number[]}} old the link to replace, if any
 * @returns {Promise<object[]|undefined>} overrides
 */
export async function chooseLink(page, trace, old) {
  const words = questionWords(trace);
  const spelt = (mention) => words.slice(...mention).join(" ");
  let mention = old?.mention;
  if (!old) {
    const ranges = words.flatMap((_, start) => words.slice(start, start + LONGEST_MENTION).map((_, n) => [start, start + n + 1]));
    const options = ranges.map((value) => ({ value, text: spelt(value) }));
    mention = await pick(page.element, { title: "Which words of the question name it?", search: (typed) => matching(options, typed) });
    if (!mention) return undefined;
  }
  const search = async (typed) =>
    (await page.call("find_knowledge", { shelf: "entities", typed })).map(({ key, name }) => ({ value: key, text: name }));
  const entity = await pick(page.element, { title: "Start from this entity", typed: mention ? spelt(mention) : "", search });
  if (entity === undefined) return undefined;
  return [...(old && !mention ? [{ action: "unlink", entity: old.entity }] : []), { action: "link", entity, mention }];
}

/** The sentences before and after the one on screen. Those after it are fetched ahead, so that going on is instant. */

const FETCHED_AT_ONCE = 8;
const REMEMBERED = 50;

export class Queue {
  #source;
  #ordering;
  #ahead = [];
  #trail = [];
  #fetching = null;
  #generation = 0;
  #current = null;

  /**
   * @param {object} filter the server's `SentenceFilter`
   * @param {() => {order?: string, layers?: string[]}} ordering asked at each fetch, as rows may be hidden meanwhile
   */
  constructor(source, filter, ordering) {
    this.#source = source;
    this.#ordering = ordering;
    this.filter = filter;
  }

  /** Drops what was fetched, once something has changed sentences other than the one on screen. */
  forget() {
    this.#ahead = [];
    this.#trail = [];
    this.#fetching = null;
    this.#generation++;
  }

  /** Tells the queue what is on screen. */
  visit(item) {
    this.#current = item ?? this.#current;
    this.#ahead = this.#ahead.filter(({ id }) => id !== item?.id);
    this.#trail = this.#trail.filter(({ id }) => id !== item?.id).slice(-REMEMBERED);
    // A failure shows when the annotator gets to the end of what was fetched.
    if (item && this.#ahead.length <= FETCHED_AT_ONCE / 2) this.#fetchAhead().catch(() => {});
  }

  get isReady() {
    return this.#ahead.length > 0;
  }

  /** Waits for what follows, and if there seems to be nothing, looks once more. */
  async prepare() {
    await this.#fetching?.catch(() => {});
    if (!this.isReady) await this.#fetchAhead();
  }

  next(leaving) {
    if (leaving) this.#trail.push(leaving);
    return this.#ahead.shift() ?? null;
  }

  /** The sentence last seen or, without one, the one before in the project. */
  async previous(leaving) {
    let item = this.#trail.pop();
    const wanted = { ...this.filter, statuses: [] };
    if (!item && this.#current) [item] = await this.#source.fetch("item_before", { wanted, before: this.#current.id });
    if (item && leaving) this.#ahead.unshift(leaving);
    return item ?? leaving;
  }

  #fetchAhead() {
    this.#fetching ??= this.#fetch(this.#generation);
    return this.#fetching;
  }

  async #fetch(generation) {
    // Going round to the start can bring these again, and the annotator may have edited them by then.
    const held = [this.#current, ...this.#ahead].map((item) => item?.id);
    try {
      const parameters = { wanted: this.filter, after: held.at(-1) ?? null, limit: FETCHED_AT_ONCE, ...this.#ordering() };
      const fetched = await this.#source.fetch("items_after", parameters);
      held.push(...[this.#current, ...this.#ahead].map((item) => item?.id));
      if (generation === this.#generation) this.#ahead.push(...fetched.filter(({ id }) => !held.includes(id)));
    } finally {
      if (generation === this.#generation) this.#fetching = null;
    }
  }
}

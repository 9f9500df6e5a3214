// Finding a corrected sentence again after the source has been edited, when its index means nothing any more.
// A stored correction is {source, before, after, rank, count, translation}. It names its neighbours, and which of how
// many equal sentences it was.

// From the strictest to the loosest. Each correction takes the first free sentence that agrees with it in these fields.
const LIKENESSES = [
  ["before", "after", "rank"],
  ["before", "after"],
  ["before", "rank"],
  ["after", "rank"],
  ["before"],
  ["after"],
];

export class Anchors {
  #sources = [];
  #ranks = [];
  #places = new Map(); // from a source to the indices at which it stands

  add(sentence) {
    const source = sentence.replace(/\s+/g, " ").trim();
    if (!this.#places.has(source)) this.#places.set(source, []);
    this.#ranks.push(this.#places.get(source).push(this.#sources.length) - 1);
    this.#sources.push(source);
  }

  /** The indices of all the sentences that are equal to this one. */
  equals(index) {
    return this.#places.get(this.#sources[index]);
  }

  of(index) {
    const [before = "", source, after = ""] = [-1, 0, 1].map((offset) => this.#sources[index + offset]);
    return { source, before, after, rank: this.#ranks[index], count: this.equals(index).length };
  }

  /** A map from an index to its correction. Those whose sentence is gone are left out. */
  find(corrections) {
    const found = new Map();
    const indices = [...new Set(corrections.map(({ source }) => source))].flatMap((own) => this.#places.get(own) ?? []);
    let waiting = corrections;
    for (const fields of LIKENESSES) {
      const keyOf = (anchor) => JSON.stringify([anchor.source, ...fields.map((field) => anchor[field])]);
      const free = Map.groupBy(indices.filter((index) => !found.has(index)).reverse(), (index) =>
        keyOf(this.of(index)),
      );
      waiting = waiting.filter((correction) => {
        const index = free.get(keyOf(correction))?.pop();
        if (index !== undefined) found.set(index, correction);
        return index === undefined;
      });
    }
    // Both neighbours have changed. If there are fewer copies now, the corrected one may be the one that was deleted.
    for (const correction of waiting) {
      const places = this.#places.get(correction.source) ?? [];
      const index = places[correction.rank];
      if (places.length >= correction.count && !found.has(index)) found.set(index, correction);
    }
    return found;
  }
}

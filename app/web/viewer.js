// The rows of a review. They are kept in chunks, and the browser lays out only the chunks that are near the screen.

import { contextOf } from "./context.js";
import { byId, element } from "./dom.js";
import { Row } from "./row.js";

const CHUNK = 50; // rows; viewer.css guesses a chunk's height from it
const DRAWN_AT_ONCE = 10_000; // rows, which the browser's search can find; later ones are drawn as they are reached

export const indexOf = (node) => Number(node?.closest?.(".row")?.dataset.index ?? -1);

export class Viewer {
  review = null;
  current = -1; // the index of the row that the keys act on
  typed = null; // the editor's text, while it is open on that row
  comparing = false;
  #rows = []; // sparse
  #chunks = [];
  #read = []; // the cells that are shown as the current sentence's context
  #nearScreen = new IntersectionObserver(
    (entries) =>
      entries.forEach(({ isIntersecting, target }) => isIntersecting && this.#fill(this.#chunks.indexOf(target))),
    { rootMargin: "2000px" },
  );

  open(review) {
    this.#nearScreen.disconnect();
    [this.review, this.current, this.typed, this.comparing] = [review, -1, null, false];
    [this.#rows, this.#chunks, this.#read] = [[], [], []];
    byId("rows").replaceChildren();
    review?.addEventListener("change", ({ detail }) => review === this.review && this.update(detail));
    this.grow();
  }

  /** Make room for the segments that have arrived. */
  grow() {
    const count = this.review?.segments.length ?? 0;
    for (let number = Math.max(0, this.#chunks.length - 1); number * CHUNK < count; number++) {
      this.#chunks[number] ??= byId("rows").appendChild(element("div", { className: "chunk" }));
      if (number * CHUNK < DRAWN_AT_ONCE || this.#rows[number * CHUNK]) this.#fill(number);
      else this.#nearScreen.observe(this.#chunks[number]);
    }
  }

  /** It is drawn first if necessary. */
  row(index) {
    this.#fill(Math.floor(index / CHUNK));
    return this.#rows[index];
  }

  update(indices) {
    for (const index of indices) {
      const isCurrent = this.current < 0 ? null : index === this.current;
      this.#rows[index]?.update({ isCurrent, typed: isCurrent ? this.typed : null, comparing: this.comparing });
    }
  }

  setCurrent(index) {
    const earlier = Math.max(0, this.current);
    this.current = index;
    this.row(index);
    this.update([earlier, index]);
    this.#showContext();
  }

  setComparing(comparing) {
    this.comparing = comparing;
    this.update(this.review.withoutContext?.keys() ?? []);
    this.#showContext();
  }

  #fill(number) {
    const stop = Math.min((number + 1) * CHUNK, this.review?.segments.length ?? 0);
    for (let index = number * CHUNK + (this.#chunks[number]?.childElementCount ?? Infinity); index < stop; index++) {
      this.#rows[index] = new Row(this.review, index);
      this.update([index]);
      this.#chunks[number].append(this.#rows[index].element);
    }
  }

  #showContext() {
    for (const cell of this.#read) cell.classList.remove("read");
    const places = this.comparing && this.current >= 0 ? contextOf(this.review.segments, this.current) : [];
    this.#read = places.map(({ side, index }) => this.row(index)[side]);
    for (const cell of this.#read) cell.classList.add("read");
  }
}

// The review of one translation: its corrections, which doubts are still open, and the steps that can be undone.

import { Anchors } from "./anchors.js";
import { Paragraphs } from "./paragraphs.js";

const [BEFORE, AFTER] = [2, 3]; // the columns of a write

/** It fires "change" with the indices of the sentences that have changed. */
export class Review extends EventTarget {
  gaps = []; // what comes before each sentence: "paragraph", "line" or "space"
  withoutContext = null; // by index, the translations that differ without context, once that has been asked for
  unplaced; // the draft's corrections whose sentences this translation does not have
  #draft;
  #anchors = new Anchors();
  #paragraphs;
  #doubted = new Map(); // by index, the key under which its doubts are dismissed
  #corrected = new Map(); // by index, the text
  #checked; // a map from such a key to true
  #done = []; // each step has its sentence's `index`, and `writes` of the form [map, key, before, after]
  #undone = [];

  /** `result` may still be growing. Its segments are then given to `add`. */
  constructor(draft, result) {
    super();
    [this.#draft, this.result] = [draft, result];
    this.#paragraphs = new Paragraphs(result.text);
    this.#checked = new Map(draft.checked.map((key) => [key, true]));
    this.unplaced = draft.corrections[this.#direction] ?? [];
    this.segments.forEach((segment) => this.#index(segment));
    if (result.summary) this.placeCorrections();
  }

  get segments() {
    return this.result.segments;
  }

  get #direction() {
    return this.result.languages.join(" ");
  }

  add(segments) {
    for (const segment of segments) {
      this.segments.push(segment);
      this.#index(segment);
    }
  }

  /** Call it when all segments are there. A sentence that has been corrected meanwhile keeps the newer text. */
  placeCorrections() {
    const found = this.#anchors.find(this.unplaced);
    const placed = new Set(found.values());
    this.unplaced = this.unplaced.filter((correction) => !placed.has(correction));
    for (const [index, { translation }] of found) if (!this.isCorrected(index)) this.#corrected.set(index, translation);
    this.#tell([...found.keys()]);
  }

  /** All corrections in this direction, as they are stored. */
  get corrections() {
    const placed = [...this.#corrected].sort(([a], [b]) => a - b);
    return [...this.unplaced, ...placed.map(([index, translation]) => ({ ...this.#anchors.of(index), translation }))];
  }

  get counts() {
    const [doubted, corrected] = [this.#doubted.size, this.#corrected.size];
    return { doubted, corrected, undo: this.#done.length, redo: this.#undone.length };
  }

  /** The indices of the sentences that are still to be checked. */
  get open() {
    return [...this.#doubted.keys()].filter((index) => this.state(index) === "open");
  }

  text = (index) => this.#corrected.get(index) ?? this.segments[index].translation;
  isCorrected = (index) => this.#corrected.has(index);

  state(index) {
    if (this.isCorrected(index)) return "corrected";
    if (!this.#doubted.has(index)) return "plain";
    return this.#checked.has(this.#doubted.get(index)) ? "checked" : "open";
  }

  /** The other sentences with the same source that do not have this one's correction. */
  repeats(index) {
    return this.isCorrected(index)
      ? this.#anchors.equals(index).filter((own) => this.text(own) !== this.text(index))
      : [];
  }

  /** Changes with the same `session` are undone as one. */
  correct(index, text, session = null) {
    if (text === this.text(index)) return;
    const earlier = session && this.#done.at(-1)?.session === session ? this.#done.pop() : null;
    const write = this.#textWrite(index, text);
    if (earlier) write[BEFORE] = earlier.writes[0][BEFORE];
    this.#take({ index, session, writes: [write], changed: [index] });
  }

  revert(index) {
    const write = [this.#corrected, index, this.#corrected.get(index), undefined];
    if (this.isCorrected(index)) this.#take({ index, writes: [write], changed: [index] });
  }

  repeat(index) {
    const changed = this.repeats(index);
    const writes = changed.map((own) => this.#textWrite(own, this.text(index)));
    if (changed.length) this.#take({ index, writes, changed: [index, ...changed] });
  }

  /** Dismiss a sentence's doubts, or bring them back. Its copies that have the same translation go with it. */
  setChecked(index, isChecked) {
    if (this.state(index) !== (isChecked ? "open" : "checked")) return;
    const write = [this.#checked, this.#doubted.get(index), !isChecked || undefined, isChecked || undefined];
    this.#take({ index, writes: [write], changed: this.#anchors.equals(index) });
  }

  /** These two return the index of the sentence that the step was about, if there was a step. */
  undo = () => this.#move(this.#done, this.#undone, BEFORE);
  redo = () => this.#move(this.#undone, this.#done, AFTER);

  #index({ source, translation, doubts }) {
    if (doubts.length) this.#doubted.set(this.gaps.length, `${source}\n${translation}`);
    this.gaps.push(this.#paragraphs.pass(source));
    this.#anchors.add(source);
  }

  #textWrite(index, text) {
    const after = text === this.segments[index].translation ? undefined : text;
    return [this.#corrected, index, this.#corrected.get(index), after];
  }

  #take(step) {
    this.#undone = [step];
    const isVoid = step.writes.every(([, , before, after]) => before === after); // it was typed back as it was
    this.#move(this.#undone, isVoid ? [] : this.#done, AFTER);
  }

  #move(from, to, column) {
    const step = from.pop();
    if (!step) return undefined;
    to.push(step);
    for (const write of step.writes) {
      const [map, key] = write;
      if (write[column] === undefined) map.delete(key);
      else map.set(key, write[column]);
    }
    this.#draft.corrections[this.#direction] = this.corrections;
    this.#draft.checked = [...this.#checked.keys()];
    this.#draft.save();
    this.#tell(step.changed);
    return step.index;
  }

  #tell(indices) {
    this.dispatchEvent(new CustomEvent("change", { detail: indices }));
  }
}

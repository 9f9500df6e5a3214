// One sentence beside its translation, with the reasons to doubt it and what can be done about it.

import { counted, element } from "./dom.js";
import { doubtedRanges, marked } from "./marks.js";

/** Each part is drawn again only when it changes, since that would end a selection or a click within it. */
export class Row {
  #review;
  #index;
  #notes = null;
  #drawn = {};

  constructor(review, index) {
    [this.#review, this.#index] = [review, index];
    const isForeign = review.segments[index].doubts.some(({ kind }) => kind === "language");
    [this.source, this.translation] = ["source", "translation"].map((className, side) => {
      const [lang, dir] = isForeign ? ["", "auto"] : [review.result.languages[side], review.result.writing[side]];
      return element("p", { className, lang, dir });
    });
    this.target = element("div", { className: "target" }, this.translation);
    const className = review.gaps[index] === "paragraph" ? "row" : "row continued";
    this.element = element("div", { className, role: "listitem", tabIndex: -1 }, this.source, this.target);
    this.element.dataset.index = index;
  }

  /** `typed` is the editor's text while it is open here. The text underneath gives the editor its height. */
  update({ isCurrent = false, typed = null, comparing = false }) {
    const [review, index] = [this.#review, this.#index];
    const [segment, state, text] = [review.segments[index], review.state(index), typed ?? review.text(index)];
    const earlier = (comparing && typed === null && state !== "corrected" && review.withoutContext.get(index)) || null;
    const ranges = (side) => (state === "open" ? doubtedRanges(segment, side) : []);
    this.#draw("source", [state === "open"], () =>
      this.source.replaceChildren(...marked(segment.source, ranges("source"))),
    );
    this.#draw("translation", [state, text, earlier], () => {
      this.translation.replaceChildren(
        ...marked(text, text === segment.translation ? ranges("translation") : [], earlier),
      );
    });
    this.#draw("notes", [state], () => this.#drawNotes(segment, state));
    this.element.dataset.state = state;
    this.element.classList.toggle("current", isCurrent);
    this.element.classList.toggle("editing", typed !== null);
    // Only the current row is in the tab order, so that Tab passes the whole document in a few steps.
    this.element.tabIndex = isCurrent || (index === 0 && isCurrent === null) ? 0 : -1;
    for (const button of this.#notes?.querySelectorAll("button") ?? []) {
      button.tabIndex = isCurrent ? 0 : -1;
      if (button.name !== "repeat") continue;
      const count = isCurrent ? review.repeats(index).length : 0;
      Object.assign(button, { hidden: !count, textContent: `Use in ${counted(count, "other place")}` });
    }
  }

  #draw(part, inputs, draw) {
    if (this.#drawn[part]?.every((input, number) => input === inputs[number])) return;
    this.#drawn[part] = inputs;
    draw();
  }

  /** The reasons stay when they have been dealt with, so that nothing moves under the pointer. */
  #drawNotes({ doubts, origin, reconstruction }, state) {
    const note = (className, ...children) => element("p", { className }, ...children);
    const button = (name, label, title, more) => element("button", { type: "button", name, title, ...more }, label);
    const parts = doubts.map(({ message }) => note("reason", message));
    if (typeof reconstruction === "string") parts.push(note("aside", `Reconstruction: ${reconstruction || "(empty)"}`));
    if (origin === "memory" && state !== "corrected") parts.push(note("aside", "From a translation memory"));
    const actions = [];
    if (state === "corrected") {
      actions.push(element("span", { className: "label" }, "Corrected"));
      actions.push(button("revert", "Revert", `Back to: ${this.#review.segments[this.#index].translation}`));
      actions.push(button("repeat", "", "The same source comes again (R)"));
    } else if (state !== "plain") {
      actions.push(
        button("check", "Looks right", "Mark it as checked (A)", { ariaPressed: String(state === "checked") }),
      );
    }
    if (actions.length) parts.push(element("div", { className: "actions" }, ...actions));
    this.#notes?.remove();
    this.#notes = parts.length ? element("div", { className: "notes" }, ...parts) : null;
    if (this.#notes) this.element.append(this.#notes);
  }
}

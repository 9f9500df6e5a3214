// Moving through a review and acting on its rows, by mouse, finger or keyboard.

import { byId } from "./dom.js";
import { edit } from "./editor.js";
import { offsetIn } from "./marks.js";
import { ofTab } from "./storage.js";
import { indexOf } from "./viewer.js";

export class Cursor {
  #viewer;

  constructor(viewer) {
    this.#viewer = viewer;
    const rows = byId("rows");
    rows.addEventListener("focusin", ({ target }) => this.#visit(indexOf(target)));
    rows.addEventListener("click", (event) => this.#click(event));
    document.addEventListener("keydown", (event) => this.#press(event));
    byId("next").addEventListener("click", () => this.#toDoubt(1));
    byId("previous").addEventListener("click", () => this.#toDoubt(-1));
    for (const step of ["undo", "redo"]) byId(step).addEventListener("click", () => this.goTo(viewer.review[step]()));
    byId("changes").addEventListener("click", () => this.#toNext([...viewer.review.withoutContext.keys()], 1));
  }

  /** A row that is far away is brought to the middle of the screen, with its neighbours around it. */
  goTo(index) {
    const row = this.#viewer.review.segments[index] && this.#viewer.row(index);
    if (!row) return;
    const block = Math.abs(index - this.#viewer.current) > 1 ? "center" : "nearest";
    row.element.focus({ preventScroll: true });
    row.element.scrollIntoView({ block });
  }

  #visit(index) {
    if (index < 0 || index === this.#viewer.current) return;
    this.#viewer.setCurrent(index);
    ofTab.set("row", index);
  }

  /** It wraps around at the ends. */
  #toNext(indices, step) {
    const { current } = this.#viewer;
    if (step > 0) this.goTo(indices.find((index) => index > current) ?? indices[0]);
    else this.goTo(indices.findLast((index) => index < current) ?? indices.at(-1));
  }

  #toDoubt(step) {
    this.#toNext(this.#viewer.review.open, step);
  }

  #accept() {
    this.#viewer.review.setChecked(this.#viewer.current, true);
    this.#toDoubt(1);
  }

  #edit(selection) {
    edit(this.#viewer, selection, () => this.#accept());
  }

  #click({ target, clientX, clientY }) {
    const [index, { review }] = [indexOf(target), this.#viewer];
    if (index < 0 || target.matches("textarea")) return;
    const row = this.#viewer.row(index);
    this.#visit(index);
    if (target.matches("button")) {
      row.element.focus({ preventScroll: true }); // the button is about to be replaced
      if (target.name === "check") review.setChecked(index, review.state(index) === "open");
      else review[target.name](index);
    } else if (row.target.contains(target) && getSelection().isCollapsed && this.#viewer.typed === null) {
      const point = document.caretPositionFromPoint?.(clientX, clientY);
      const offset = point && offsetIn(row.translation, point.offsetNode, point.offset);
      this.#edit(point ? [offset, offset] : null);
    }
  }

  #press(event) {
    const { target, shiftKey } = event;
    const { review, current } = this.#viewer;
    const isElsewhere = byId("viewer").hidden || target.closest("textarea, input, select, dialog");
    if (isElsewhere || event.altKey || event.defaultPrevented) return;
    // On a keyboard without Latin letters, the key's position stands for the letter.
    const key = /^\P{ASCII}$/u.test(event.key) ? event.code.replace("Key", "") : event.key;
    const name = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + key.toLowerCase();
    const anywhere = {
      n: () => this.#toDoubt(shiftKey ? -1 : 1),
      p: () => this.#toDoubt(-1),
      "ctrl+z": () => this.goTo(shiftKey ? review.redo() : review.undo()),
      "ctrl+y": () => this.goTo(review.redo()),
    };
    const onRow = {
      arrowdown: () => this.goTo(current + 1),
      arrowup: () => this.goTo(current - 1),
      home: () => this.goTo(0),
      end: () => this.goTo(review.segments.length - 1),
      enter: target.matches("button") ? null : () => this.#edit(null),
      "ctrl+enter": () => this.#accept(),
      a: () => this.#accept(),
      r: () => review.repeat(current),
    };
    const action = anywhere[name] ?? (indexOf(target) >= 0 && !shiftKey && onRow[name]);
    if (!action) return;
    event.preventDefault();
    if (target.matches(".row button")) this.#viewer.row(current).element.focus({ preventScroll: true });
    action();
  }
}

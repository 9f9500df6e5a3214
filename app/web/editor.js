// Correcting a translation in place. Every change is a correction at once, so there is nothing to confirm or to lose.

import { element, isComposing } from "./dom.js";
import { doubtedRanges } from "./marks.js";

/** As the server will write it. The layout comes from the source. */
const onOneLine = (text) =>
  text
    .replace(/ *[\n\r\t\v\f\u0085\u2028\u2029]\s*/g, " ")
    .trim()
    .toWellFormed();

/**
 * Open the editor on the current row. `selection` is [start, end], by default the first doubted words.
 * `confirmed()` is called after Ctrl+Enter.
 */
export function edit(viewer, selection, confirmed) {
  const { review, current: index } = viewer;
  const row = viewer.row(index);
  const [before, session] = [review.text(index), {}];
  const { lang, dir } = row.translation;
  const field = element("textarea", {
    lang,
    dir,
    value: before,
    ariaLabel: "Translation",
    enterKeyHint: "done",
    rows: 1,
  });
  let isOpen = true;

  function show(typed) {
    viewer.typed = typed;
    viewer.update([index]);
  }
  function close({ refocus }) {
    if (!isOpen) return;
    isOpen = false;
    if (refocus) row.element.focus({ preventScroll: true });
    field.remove();
    if (viewer.review === review) show(null);
  }

  field.addEventListener("input", () => {
    viewer.typed = field.value;
    review.correct(index, onOneLine(field.value), session);
    show(field.value);
  });
  // An Enter that only ends the composition of a word does not come here, and that of a phone's keyboard does.
  field.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    event.preventDefault();
    close({ refocus: true });
  });
  field.addEventListener("keydown", (event) => {
    const confirms = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (isComposing(event) || !(confirms || event.key === "Escape")) return;
    event.preventDefault();
    close({ refocus: true });
    if (confirms) confirmed();
    else review.correct(index, before); // a step of its own, so that Undo brings back what was typed
  });
  // It stays open while the user looks something up in another window.
  field.addEventListener("blur", () => document.activeElement === field || close({ refocus: false }));

  row.target.append(field);
  show(field.value);
  field.focus({ preventScroll: true });
  const [doubted] = review.state(index) === "open" ? doubtedRanges(review.segments[index], "translation") : [];
  field.setSelectionRange(...(selection ?? doubted ?? [before.length, before.length]));
}

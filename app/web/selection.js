// A selection stays on the side where it began, and is copied as running text.

import { byId } from "./dom.js";
import { offsetIn } from "./marks.js";
import { indexOf } from "./viewer.js";

const GAPS = { space: " ", line: "\n", paragraph: "\n\n" };

export function keepSelectionToOneSide(viewer) {
  const rows = byId("rows");
  rows.addEventListener("pointerdown", ({ target, shiftKey }) => {
    if (!shiftKey && indexOf(target) >= 0) rows.dataset.side = target.closest(".source") ? "source" : "translation";
  });
  document.addEventListener("copy", (event) => {
    const selection = getSelection();
    const isInField = document.activeElement.matches("textarea, input");
    if (event.defaultPrevented || isInField || selection.isCollapsed || !rows.contains(selection.anchorNode)) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", selectedText(viewer.review, rows.dataset.side, selection));
  });
}

function selectedText(review, side, selection) {
  const range = selection.getRangeAt(0);
  const cells = [...byId("rows").querySelectorAll(`.${side}`)].filter((cell) => range.intersectsNode(cell));
  if (!cells.length) return "";
  const [first, last] = [cells[0], cells.at(-1)].map(indexOf);
  const parts = [];
  for (let index = first; index <= last; index++) {
    const text = side === "source" ? review.segments[index].source : review.text(index);
    const start = index === first ? offsetIn(cells[0], range.startContainer, range.startOffset) : 0;
    const end = index === last ? offsetIn(cells.at(-1), range.endContainer, range.endOffset) : text.length;
    if (start < end) parts.push(parts.length ? GAPS[review.gaps[index]] : "", text.slice(start, end));
  }
  return parts.join("");
}

// A sentence's text with its marks, and the way back from a place on the screen to an offset in the text.

import { difference } from "./diff.js";
import { element } from "./dom.js";

/** The ranges of the doubts on one side, in UTF-16 units. The API counts code points. */
export function doubtedRanges(segment, side) {
  const points = segment.doubts.length ? [...segment[side]] : [];
  const inUnits = (range) => range.map((offset) => points.slice(0, offset).join("").length);
  return segment.doubts.flatMap((doubt) => doubt[side].map(inUnits)).sort(([a], [b]) => a - b);
}

/** Nodes for `text`, with the `doubted` ranges marked. With an `earlier` wording, its differences are shown too. */
export function marked(text, doubted, earlier = null) {
  const [added, removed] = [[], new Map()];
  let position = 0;
  for (const piece of earlier === null ? [] : difference(earlier, text)) {
    position += piece.kept.length;
    const className = piece.added ? "" : "unreplaced";
    if (piece.removed) removed.set(position, element("del", { title: "Without context", className }, piece.removed));
    added.push([position, (position += piece.added.length)]);
  }
  const edges = [...new Set([0, text.length, ...doubted.flat(), ...added.flat()])].sort((a, b) => a - b);
  return edges.flatMap((start, number) => {
    const covers = ([from, to]) => from <= start && start < to;
    let node = text.slice(start, edges[number + 1]);
    if (doubted.some(covers)) node = element("mark", {}, node);
    if (added.some(covers)) node = element("ins", { title: "With context" }, node);
    return [removed.get(start), node].filter(Boolean);
  });
}

/** How much of a cell's text comes before a point of the document. Struck-out words are no part of that text. */
export function offsetIn(cell, node, offset) {
  const range = new Range();
  range.selectNodeContents(cell);
  const side = range.comparePoint(node, offset);
  if (side < 0) return 0;
  if (side === 0) range.setEnd(node, offset);
  const before = range.cloneContents();
  for (const struck of before.querySelectorAll("del")) struck.remove();
  return before.textContent.length;
}

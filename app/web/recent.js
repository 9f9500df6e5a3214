// The list of the documents that this browser keeps.

import { languageName } from "./directions.js";
import { byId, counted, element } from "./dom.js";
import { countCorrections, Draft, KEPT_DAYS } from "./draft.js";
import { retry } from "./storage.js";

const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });
const dialog = byId("recent");

/** `open(id)` is called with the user's choice, and `deleting(ids)` before any are deleted. */
export async function showRecent(open, deleting) {
  const records = await Draft.list();
  async function remove(chosen, question) {
    if (!confirm(question)) return;
    deleting(chosen.map(({ id }) => id));
    await Promise.all(chosen.map(({ id }) => Draft.delete(id)));
    retry();
    await showRecent(open, deleting);
    byId("close-recent").focus();
  }
  function item(record) {
    const title = record.title || "Corrections without a text";
    const label = [element("bdi", {}, title), element("span", { className: "hint" }, details(record))];
    const choose = element("button", { type: "button", className: "quiet" }, ...label);
    const erase = element("button", { type: "button", className: "quiet", ariaLabel: `Delete ${title}` }, "Delete");
    choose.addEventListener("click", () => {
      dialog.close();
      open(record.id);
    });
    erase.addEventListener("click", () => remove([record], `Delete “${title}” and its corrections for good?`));
    return element("li", {}, choose, erase);
  }
  byId("recent-list").replaceChildren(...records.map(item));
  const kept = `for ${KEPT_DAYS} days after the last change`;
  byId("recent-hint").textContent = records.length
    ? `These are kept in this browser only, ${kept}.`
    : `There are none yet. Your texts, files and corrections are kept in this browser ${kept}.`;
  byId("delete-all").hidden = !records.length;
  byId("delete-all").onclick = () => remove(records, "Delete all these documents and their corrections for good?");
  if (!dialog.open) dialog.showModal();
}

function details({ changed, fields }) {
  const corrections = countCorrections(fields);
  const direction = fields.languages?.map(languageName).join(" → ");
  return [direction, corrections && counted(corrections, "correction"), WHEN.format(changed)]
    .filter(Boolean)
    .join(" · ");
}

byId("close-recent").addEventListener("click", () => dialog.close());

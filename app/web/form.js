// The input form: a text or a file, a glossary, options and a key.

import * as directions from "./directions.js";
import { byId, UserError } from "./dom.js";
import { loadValue, saveValue } from "./storage.js";

const picker = byId("file");
let file = null;

export function setText(text) {
  byId("text").value = text;
  setFile(null);
}

/** The text is hidden but kept, and comes back when the file is removed. */
export function setFile(chosen) {
  if (chosen) checkFile(chosen);
  file = chosen;
  byId("text").hidden = Boolean(file);
  byId("chosen").hidden = !file;
  byId("file-name").textContent = file?.name ?? "";
  byId("file-size").textContent = file ? size(file.size) : "";
}

/** The server would refuse these too, but only after the upload, and a browser may then show no reason. */
function checkFile({ name, size: bytes }) {
  const suffix = name.match(/.(\.[^.]+)$/)?.[1].toLowerCase();
  const suffixes = picker.accept.split(",");
  if (suffix && !suffixes.includes(suffix)) {
    throw new UserError(`${name} cannot be translated. Use a file that ends in one of ${suffixes.join(", ")}.`);
  }
  const limit = Number(picker.dataset.maxBytes);
  if (bytes >= limit) throw new UserError(`${name} is too large: the limit is ${size(limit)}. Split it up.`);
}

function size(bytes) {
  const [unit, scale] = bytes >= 1e6 ? ["MB", 1e6] : bytes >= 1e3 ? ["kB", 1e3] : ["B", 1];
  return `${(bytes / scale).toLocaleString("en", { maximumFractionDigits: 1 })} ${unit}`;
}

/** Everything that a translation needs, as `api.translate` takes it. */
export function readSubmission() {
  const text = byId("text").value;
  if (!file && !text.trim()) throw new UserError("Paste a text or open a file first.", "text");
  const key = byId("key").value.trim();
  if (/[^!-~]/.test(key)) throw new UserError("An API key has only ASCII characters, and no spaces.", "key");
  const [source_lang, target_lang] = directions.chosen();
  const glossary = byId("glossary").value;
  const reconstruct = byId("reconstruct").checked && directions.hasCascade();
  const content = file ? { file, encoding: byId("encoding").value.trim() } : { text };
  return { ...content, key, glossary, options: { source_lang, target_lang, reconstruct, formality: byId("formality").value } };
}

/** Show and focus a field, opening the panel that hides it. */
export function reveal(id) {
  if (id === "key") byId("key-row").hidden = false;
  if (byId("options").contains(byId(id))) showOptions(true);
  if (id === "key" || id === "glossary") byId(id).ariaInvalid = "true";
  byId(id).focus();
}

function showOptions(shown) {
  byId("options").hidden = !shown;
  byId("show-options").ariaExpanded = String(shown);
}

/** The glossary applies even while its panel is closed, so the panel's button shows the number of terms. */
function countTerms() {
  const count = byId("glossary").value.match(/^.*\S/gm)?.length ?? 0;
  Object.assign(byId("term-count"), { textContent: count, hidden: !count });
}

/** Call `open` with the files that are picked or dropped. */
export function watchFiles(open) {
  byId("choose").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    open([...picker.files]);
    picker.value = ""; // so that picking the same file again fires an event
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").hidden = type !== "dragover" && !event.relatedTarget;
      if (type === "drop") open([...event.dataTransfer.files]);
    });
  }
}

for (const id of ["key", "glossary"]) {
  const field = byId(id);
  field.value ||= loadValue(id);
  field.addEventListener("input", () => {
    field.ariaInvalid = null;
    saveValue(id, field.value);
  });
}
countTerms();
byId("glossary").addEventListener("input", countTerms);
byId("key-row").hidden = byId("key-row").dataset.key !== "needed";
byId("show-options").addEventListener("click", () => showOptions(byId("options").hidden));

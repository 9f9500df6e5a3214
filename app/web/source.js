// The source of a draft: a typed text, or a file that is picked or dropped.

import { byId, onPick, size } from "./dom.js";
import { Draft } from "./draft.js";
import { UserError } from "./problems.js";

const picker = byId("file");
const suffixOf = (name) => name.match(/.(\.[^.]+)$/s)?.[1].toLowerCase() ?? "";

export const isMemoryFile = ({ name }) => suffixOf(name) === ".tmx";

export function showSource({ text, fileName, content, encoding }) {
  Object.assign(byId("text"), { value: text, hidden: Boolean(fileName), readOnly: false });
  byId("welcome").hidden = Boolean(fileName);
  byId("chosen").hidden = !fileName;
  byId("file-name").textContent = fileName;
  byId("file-size").textContent = content ? size(content.byteLength) : "";
  byId("encoding-row").hidden = picker.dataset.binarySuffixes.split(",").includes(suffixOf(fileName));
  byId("encoding").value = encoding;
}

/** A file with the name of an earlier one is probably a new version of it, and inherits its corrections. */
export async function draftOfFile(file) {
  checkFile(file);
  const content = await file.arrayBuffer().catch(() => {
    throw new UserError(`${file.name} cannot be read. If it is a folder, drop a file from it.`);
  });
  const earlier = (await Draft.list()).find(({ fields }) => fields.fileName === file.name);
  const { corrections = {}, checked = [] } = structuredClone(earlier?.fields ?? {});
  return Object.assign(new Draft(), { fileName: file.name, content, corrections, checked });
}

/** The server would refuse these too, but only after the upload, and a browser may then show no reason. */
function checkFile({ name, size: bytes }) {
  const suffixes = picker.accept.split(",");
  if (/^\.[ct]sv$/.test(suffixOf(name))) {
    throw new UserError(`${name} cannot be translated. If it is a glossary, load it under Glossary & options.`);
  }
  if (suffixOf(name) && !suffixes.includes(suffixOf(name))) {
    throw new UserError(`${name} cannot be translated. Use a file that ends in one of ${suffixes.join(", ")}.`);
  }
  const limit = Number(picker.dataset.maxBytes);
  if (bytes >= limit) throw new UserError(`${name} is too large: the limit is ${size(limit)}. Split it up.`);
}

/** What a request sends of a draft: {text} or {file}. */
export function sourceOf({ text, file }) {
  if (file && !file.content) {
    throw new UserError(`This browser could not keep ${file.name}. Open it again: your corrections are still here.`);
  }
  if (!file && !text.trim()) throw new UserError("Paste a text or open a file first.", { field: "text" });
  return file ? { file } : { text: text.toWellFormed() };
}

/** Call `open` with the files that are picked or dropped. */
export function watchFiles(open) {
  onPick("choose", "file", (file) => open([file]));
  byId("choose-here").addEventListener("click", () => picker.click());
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").hidden = type !== "dragover" && !event.relatedTarget;
      if (type === "drop") open([...event.dataTransfer.files]);
    });
  }
}

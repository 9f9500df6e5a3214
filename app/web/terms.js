// The glossary and the translation memory. Each direction has its own, which all documents and tabs share.

import { readPairs } from "./api.js";
import * as directions from "./directions.js";
import { byId, counted, element, setText } from "./dom.js";
import { readKey } from "./options.js";
import { TYPED_GLOSSARY, UserError } from "./problems.js";
import { events, read, readAll, write } from "./storage.js";

const NOUNS = { glossary: "term", memory: "sentence" };
const typed = byId("glossary");
let loadedTerms = 0;

// The typed lines are the record at this key, and each loaded file is one below it.
const keyOf = (pair, kind) => `terms/${pair.join(" ")}/${kind}`;

/** The `glossary` and the `memory` of a request. A later file wins over an earlier one, and a typed line over both. */
export async function readTerms(pair) {
  const lines = (await read(keyOf(pair, "glossary"))) ?? "";
  const own = lines.trim() ? await readPairs(new File([lines], TYPED_GLOSSARY), pair, readKey()) : [];
  const pairsOf = async (kind) => (await files(pair, kind)).flatMap(([, file]) => file.pairs);
  return {
    glossary: Object.fromEntries([...(await pairsOf("glossary")), ...own]),
    memory: Object.fromEntries(await pairsOf("memory")),
  };
}

/** `kind` is "glossary" or "memory". Resolves to a sentence that says what was loaded. */
export async function loadFile(kind, file) {
  const pair = directions.chosen();
  if (!directions.isOffered(pair)) throw new UserError("Choose the languages first.");
  const pairs = await readPairs(file, pair, readKey());
  if (!pairs.length) throw new UserError(`${file.name} has no ${NOUNS[kind]}s ${directions.inWords(pair)}.`);
  write(`${keyOf(pair, kind)}/${file.name}`, { name: file.name, loaded: Date.now(), pairs });
  await showFiles();
  return `${file.name} has ${counted(pairs.length, NOUNS[kind])} for translations ${directions.inWords(pair)}.`;
}

async function files(pair, kind) {
  return (await readAll(`${keyOf(pair, kind)}/`)).sort(([, a], [, b]) => a.loaded - b.loaded);
}

async function showTyped() {
  const pair = directions.chosen();
  typed.readOnly = true; // or a key stroke would be saved for the wrong direction
  const lines = (await read(keyOf(pair, "glossary"))) ?? "";
  if (pair !== directions.chosen()) return;
  const [source, target] = pair.map(directions.languageName);
  Object.assign(typed, { value: lines, readOnly: false, placeholder: `${source} term = ${target} term` });
  typed.ariaInvalid = null;
  for (const id of ["glossary-direction", "memory-direction"]) setText(id, `${source} → ${target}`);
  showCount();
}

async function showFiles() {
  const pair = directions.chosen();
  const [glossary, memory] = await Promise.all([files(pair, "glossary"), files(pair, "memory")]);
  if (pair !== directions.chosen()) return;
  for (const [kind, own] of Object.entries({ glossary, memory })) {
    byId(`${kind}-files`).replaceChildren(...own.map(([key, file]) => item(kind, key, file)));
  }
  loadedTerms = [...glossary, ...memory].reduce((sum, [, { pairs }]) => sum + pairs.length, 0);
  showCount();
}

/** The first pair shows whether the columns were read the right way round. */
function item(kind, key, { name, pairs }) {
  const remove = element("button", { type: "button", className: "quiet", ariaLabel: `Remove ${name}` }, "Remove");
  remove.addEventListener("click", () => {
    write(key, undefined);
    byId(`load-${kind}`).focus();
    showFiles();
  });
  const [source, translation] = pairs[0].map((text) => element("bdi", {}, text));
  const count = counted(pairs.length, NOUNS[kind]);
  const details = element("span", { className: "hint" }, `${count}: `, source, " → ", translation);
  return element("li", {}, element("div", {}, element("bdi", {}, name), details), remove);
}

/** The entries apply even while their panel is closed, so the panel's button shows their number. */
function showCount() {
  const count = loadedTerms + (typed.value.match(/^.*\S/gm)?.length ?? 0);
  Object.assign(byId("term-count"), { textContent: count.toLocaleString("en"), hidden: !count });
}

const show = () => Promise.all([showTyped(), showFiles()]);

typed.addEventListener("input", () => {
  write(keyOf(directions.chosen(), "glossary"), typed.value || undefined);
  showCount();
});
directions.events.addEventListener("change", show);
events.addEventListener("elsewhere", ({ detail }) => detail.startsWith(keyOf(directions.chosen(), "")) && show());

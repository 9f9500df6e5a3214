// The settings of a translation, apart from its languages and terms: the key, the form of address and the spelling.

import * as directions from "./directions.js";
import { byId, element } from "./dom.js";
import { UserError } from "./problems.js";
import { ofBrowser, ofTab } from "./storage.js";

const OF_TARGET = ["formality", "spelling"]; // each is remembered for its target language

export function readKey() {
  const key = byId("key").value.trim();
  if (/[^!-~]/.test(key)) throw new UserError("An API key has only ASCII characters, and no spaces.", { field: "key" });
  return key;
}

/** As the API takes them. */
export function readOptions() {
  const [source_lang, target] = directions.chosen();
  return {
    source_lang,
    target_lang: byId("spelling").value || target,
    formality: directions.featuresOf(target).formality ? byId("formality").value : "auto",
    reconstruct: byId("reconstruct").checked && directions.hasCascade(),
    separate_repeats: true,
  };
}

/** Show and focus the field that `fault` is about, opening the panel that hides it. */
export function reveal(id, fault) {
  if (id === "key") byId("key-row").hidden = false;
  if (byId("options").contains(byId(id))) showPanel(true);
  if (id === "key" || id === "glossary") byId(id).ariaInvalid = "true";
  byId(id).focus();
  if (id !== "glossary") return;
  byId("glossary-fault").textContent = fault;
  byId("glossary-fault").scrollIntoView({ block: "nearest" });
}

function showPanel(shown) {
  byId("options").hidden = !shown;
  byId("show-options").ariaExpanded = String(shown);
}

/** Only what the target has is offered. */
function showChoices() {
  const target = directions.chosen()[1];
  const { formality, variants } = directions.featuresOf(target);
  const spellings = variants.map((value) => element("option", { value }, directions.languageName(value)));
  byId("spelling").replaceChildren(element("option", { value: "" }, "As the model writes"), ...spellings);
  for (const id of OF_TARGET) {
    byId(id).value = ofBrowser.get(`${id}.${target}`);
    byId(id).selectedIndex = Math.max(0, byId(id).selectedIndex);
  }
  byId("formality").hidden = !formality;
  byId("spelling-row").hidden = !variants.length;
  byId("reconstruct-row").hidden = !directions.hasCascade();
}

directions.events.addEventListener("change", showChoices);
for (const id of OF_TARGET) {
  byId(id).addEventListener("change", () => ofBrowser.set(`${id}.${directions.chosen()[1]}`, byId(id).value));
}
for (const id of ["key", "glossary"]) byId(id).addEventListener("input", () => (byId(id).ariaInvalid = null));
byId("key").value ||= ofTab.get("key");
byId("key").addEventListener("input", () => ofTab.set("key", byId("key").value));
byId("key-row").hidden = byId("key-row").dataset.key !== "needed";
byId("show-options").addEventListener("click", () => showPanel(byId("options").hidden));

// Taking a reviewed translation away: the finished document, its text, and the corrections.

import { byId, element } from "./dom.js";
import { UserError } from "./problems.js";
import { asTmx } from "./tmx.js";

/**
 * The options that give the document with the text that is on the screen. Every sentence goes as a correction, so the
 * result does not depend on what the model would write now.
 */
export function finishingOptions(review) {
  const { model, memory, formality, reconstruct, ...options } = review.result.options;
  const corrections = Object.fromEntries(review.segments.map((_, index) => [index, review.text(index)]));
  return { ...options, corrections, use_context: false, check: "rules" };
}

/** What writing the document has newly warned of, as [index, message]. `written` are the segments that came back. */
export function newWarnings(review, written) {
  const { segments } = review;
  if (written.length !== segments.length || written.some(({ source }, index) => source !== segments[index].source)) {
    throw new UserError("The server now splits this document differently. Translate it again: your corrections stay.");
  }
  const isNew = (index, message) => review.isCorrected(index) || !segments[index].warnings.includes(message);
  return written.flatMap(({ warnings }, index) =>
    warnings.filter((own) => isNew(index, own)).map((own) => [index, own]),
  );
}

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // The clipboard API is missing over plain HTTP, which is how a server on a local network is often reached.
    const fill = (event) => {
      event.preventDefault();
      event.clipboardData.setData("text/plain", text);
    };
    document.addEventListener("copy", fill, { capture: true });
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill, { capture: true });
    if (!copied)
      throw new UserError("The browser did not allow copying. Press Copy again, or download the translation.");
  }
}

export function download(fileName, summary) {
  const [stem, suffix] = nameParts(fileName);
  const ending = JSON.parse(byId("file").dataset.resultSuffixes)[suffix.toLowerCase()] ?? suffix;
  save(`${stem}.${summary.target_lang}${ending}`, fileName ? bytes(summary.file) : summary.translation);
}

/** A memory has one translation for a sentence, which is the last, and it cannot hold an empty one. */
export function saveCorrections(fileName, { corrections, result: { languages } }) {
  const pairs = new Map(corrections.filter((own) => own.translation).map((own) => [own.source, own.translation]));
  if (!pairs.size) throw new UserError("These corrections only remove sentences, which TMX cannot hold.");
  save(`${fileName ? nameParts(fileName)[0] : "corrections"}.${languages.join("-")}.tmx`, asTmx(pairs, languages));
}

function nameParts(fileName) {
  const [, stem, suffix = ""] = (fileName || "translation.txt").match(/^(.+?)(\.[^.]+)?$/s);
  return [stem, suffix];
}

function save(name, content) {
  // Do not use the file's own type: a translated web page must not be able to run as part of this site.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function bytes(base64) {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

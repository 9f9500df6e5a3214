// Copying and downloading a finished translation.

import { byId, element, UserError } from "./dom.js";

export async function copy({ summary }) {
  try {
    await navigator.clipboard.writeText(summary.translation);
  } catch {
    // The clipboard API is missing over plain HTTP, which is how a server on a local network is often reached.
    const fill = (event) => {
      event.preventDefault();
      event.clipboardData.setData("text/plain", summary.translation);
    };
    document.addEventListener("copy", fill);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    if (!copied) throw new UserError("The browser does not allow copying here. Download the translation instead.");
  }
}

export function download({ submission, summary }) {
  const [, stem, suffix = ""] = (submission.file?.name ?? "translation.txt").match(/^(.+?)(\.[^.]+)?$/s);
  const ending = JSON.parse(byId("file").dataset.resultSuffixes)[suffix.toLowerCase()] ?? suffix;
  // Do not use the file's own type: a translated web page must not be able to run as part of this site.
  const content = submission.file ? bytes(summary.file) : summary.translation;
  const blob = new Blob([content], { type: "application/octet-stream" });
  const href = URL.createObjectURL(blob);
  element("a", { href, download: `${stem}.${summary.target_lang}${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function bytes(base64) {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

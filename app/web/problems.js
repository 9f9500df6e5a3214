// The server words its errors for programs and operators. This module words them for the page's own controls.

export const TYPED_GLOSSARY = "Glossary"; // the name of its upload, with which the server begins a message about it
const HEADLINES = {
  413: "This is too large.",
  429: "The server is busy.",
  503: "The server cannot translate right now.",
};

/** An error to show. `field` is the id of the control that fixes it, and `source` is the text's true language. */
export class UserError extends Error {
  constructor(message, { field = null, source = null } = {}) {
    super(message);
    Object.assign(this, { field, source });
  }
}

/** An error that may go away by itself, so that a retry makes sense. */
export class TransientError extends UserError {}

export function httpError(status, detail = "", key = "") {
  if (status === 401) {
    const message = key ? "The server does not accept this API key." : "This server needs an API key.";
    return new UserError(message, { field: "key" });
  }
  if (status === 422 && detail) return refusal(detail);
  const headline = HEADLINES[status] ?? `The server answered with error ${status}.`;
  if (status === 429 || status >= 500)
    return new TransientError(`${headline} ${passedOn(detail) || "Try again soon."}`);
  return new UserError(`${headline} ${passedOn(detail)}`.trim());
}

/** A message that names a command or a setting is not for the user to act on. */
export function passedOn(detail) {
  return /`docnmt |DOCNMT_|HF_TOKEN/.test(detail) ? `Whoever runs it needs to know this: ${detail}` : detail;
}

function refusal(detail) {
  if (detail.startsWith(`${TYPED_GLOSSARY},`)) return new UserError(detail, { field: "glossary" });
  if (/in the encoding option\.$/.test(detail)) {
    const fault = detail.match(/^The file is not (?:\S+ )?text/)?.[0] ?? "The file cannot be read";
    const remedy = "Choose how it was saved under Encoding, and translate again.";
    return new UserError(`${fault}. ${remedy}`, { field: "encoding" });
  }
  if (!detail.startsWith("The text seems to be in ")) return new UserError(detail);
  const source = detail.match(/Give (\S+) as the source language\.$/)?.[1];
  const finding = detail.slice(0, detail.indexOf(".") + 1);
  return new UserError(source ? finding : `${finding} This server has no model for that.`, { source });
}

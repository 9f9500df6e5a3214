// The client for the server's public API. Every URL is relative, so that the page works under a path prefix.

import { UserError } from "./dom.js";

const UNREACHABLE = "The server cannot be reached. Check your connection and that it is running, then try again.";
const BROKEN = "The connection broke before the translation was complete. Translate again to get the rest.";
const GLOSSARY = "Glossary"; // the name of its upload, with which the server begins a message about it
const HEADLINES = {
  413: "The document is too large.",
  422: "This cannot be translated.",
  429: "The server is busy.",
  503: "The server cannot translate right now.",
};
const POLL_MS = { first: 150, longest: 1000 };
const POLL_FAILURES = 30; // in a row before giving up, since a job survives a restart of the server

/** An error that may go away by itself, so that a retry makes sense. */
class TransientError extends UserError {}

export const listing = () => json("models");

/**
 * Translate `submission`: {text or file, encoding, key, glossary, options}. Resolves to the summary, which for a file
 * has `file`.
 * `observer` has an abort `signal` and two callbacks: `segments(list)`, called in order, and `progress(done, total)`.
 */
export async function translate(typed, observer) {
  const submission = { ...typed, options: { ...typed.options, glossary: await readGlossary(typed, observer) } };
  return submission.file ? translateFile(submission, observer) : translateText(submission, observer);
}

/** The server reads the typed lines, and names a faulty one. */
async function readGlossary({ glossary, key, options: { source_lang, target_lang } }, { signal }) {
  if (!glossary.trim()) return {};
  const body = new FormData();
  for (const [name, value] of Object.entries({ source_lang, target_lang })) if (value) body.append(name, value);
  body.append("file", new Blob([glossary]), GLOSSARY);
  const { pairs } = await json("pairs", { method: "POST", body, key, signal });
  return Object.fromEntries(pairs.map(({ source, translation }) => [source, translation]));
}

async function translateText({ text, key, options }, { signal, segments, progress }) {
  const body = JSON.stringify({ ...options, text, stream: true });
  const headers = { "Content-Type": "application/json" };
  const response = await call("translate_document", { method: "POST", headers, body, key, signal });
  const total = Number(response.headers.get("X-Docnmt-Segments"));
  let done = 0;
  progress(done, total);
  for await (const objects of lines(response)) {
    signal.throwIfAborted();
    const last = objects.find((object) => !("source" in object));
    const arrived = objects.filter((object) => object !== last);
    segments(arrived);
    progress((done += arrived.length), total);
    if (last?.usage) return last;
    if (last) throw httpError(last.status, last.detail);
  }
  throw new UserError(BROKEN);
}

/** Yields the objects of an NDJSON body, in one list for each chunk that arrives. */
async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const complete = chunk.value.split("\n");
      complete[0] = unfinished + complete[0];
      unfinished = complete.pop();
      yield complete.map((line) => JSON.parse(line));
    }
  } catch {
    throw new UserError(BROKEN);
  }
}

async function translateFile({ file, encoding, key, options }, { signal, segments, progress }) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...options, glossary: JSON.stringify(options.glossary), encoding })) {
    body.append(name, value);
  }
  body.append("file", file);
  // Read the file first. If it has changed on disk, `fetch` fails in the same way as for an unreachable server.
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new UserError(`${file.name} cannot be read, or has changed since you opened it. Open it again.`, "choose");
  });
  const job = await json("jobs", { method: "POST", body, key, signal });
  const path = `jobs/${job.id}`;
  const erase = () => call(path, { method: "DELETE", key, keepalive: true }).catch(() => {}); // or it will expire
  addEventListener("pagehide", erase);
  try {
    await finished(job, () => json(path, { key, signal }), progress, signal);
    const { segments: all, ...summary } = await json(`${path}/result?details=true`, { key, signal });
    signal.throwIfAborted();
    segments(all);
    return summary;
  } finally {
    removeEventListener("pagehide", erase);
    erase();
  }
}

async function finished(job, poll, progress, signal) {
  let [pause, failures] = [POLL_MS.first, 0];
  while (job.status === "queued" || job.status === "running") {
    signal.throwIfAborted();
    progress(job.done, job.total, job.status === "queued");
    await new Promise((resolve) => setTimeout(resolve, pause));
    pause = Math.min(1.5 * pause, POLL_MS.longest);
    try {
      [job, failures] = [await poll(), 0];
    } catch (error) {
      if (!(error instanceof TransientError) || ++failures === POLL_FAILURES) throw error;
    }
  }
  if (job.status === "cancelled") throw new UserError("The translation was cancelled on the server.");
  if (job.status === "failed") throw new UserError(`The translation failed. ${job.error}`);
}

async function json(path, request) {
  const response = await call(path, request);
  return response.json().catch(() => {
    throw new TransientError("The server's answer was cut short. Try again.");
  });
}

async function call(path, { key, headers = {}, ...request } = {}) {
  if (key) headers.Authorization = `Bearer ${key}`;
  const response = await fetch(path, { ...request, headers, cache: "no-store" }).catch(() => {
    throw new TransientError(UNREACHABLE);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => null); // a proxy's own errors are not JSON
  throw httpError(response.status, problem?.detail, key);
}

function httpError(status, detail, key) {
  if (status === 401) {
    return new UserError(key ? "The server does not accept this API key." : "This server needs an API key.", "key");
  }
  if (detail?.startsWith(GLOSSARY)) return new UserError(detail, "glossary");
  const headline = HEADLINES[status] ?? `The server answered with error ${status}.`;
  if (status === 429 || status >= 500) return new TransientError(`${headline} ${detail ?? "Try again soon."}`);
  const field = /^encoding:|encoding option/.test(detail) ? "encoding" : null;
  return new UserError(`${headline} ${detail ?? ""}`.trim(), field);
}

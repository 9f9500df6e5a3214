// The client for the server's public API. Every URL is relative, so that the page works under a path prefix.

import { httpError, passedOn, TransientError, UserError } from "./problems.js";

const UNREACHABLE = "The server cannot be reached. Check your connection and that it is running, then try again.";
const BROKEN = "The connection broke before the translation was complete. Try again.";
const POLL_MS = { first: 100, longest: 700 };
const POLL_FAILURES = 45; // in a row before giving up, since a job survives a restart of the server

export const listing = () => json("models");
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The [source, translation] pairs of a glossary or a TMX file. The server reads it, and names a faulty line. */
export async function readPairs(file, [source_lang, target_lang], key) {
  const { pairs } = await json("pairs", { method: "POST", body: form({ source_lang, target_lang }, file), key });
  return pairs.map(({ source, translation }) => [source, translation]);
}

/**
 * Translate `submission`: {text or file, key, options}. Resolves to the summary, which for a file has `file`.
 * `observer` has an abort `signal` and two callbacks: `segments(list)`, called in order, and `progress(done, total)`.
 */
export const translate = (submission, observer) =>
  submission.file ? translateFile(submission, observer) : translateText(submission, observer);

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

async function translateFile({ file, key, options }, { signal, segments, progress }) {
  const body = form(options, new File([file.content], file.name));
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
  let [wait, failures] = [POLL_MS.first, 0];
  while (job.status === "queued" || job.status === "running") {
    signal.throwIfAborted();
    progress(job.done, job.total, job.status === "queued");
    await pause(wait);
    wait = Math.min(1.5 * wait, POLL_MS.longest);
    try {
      [job, failures] = [await poll(), 0];
    } catch (error) {
      if (!(error instanceof TransientError) || ++failures === POLL_FAILURES) throw error;
    }
  }
  if (job.status === "cancelled") throw new UserError("The translation was cancelled on the server.");
  if (job.status === "failed") throw new UserError(`The translation failed on the server. ${passedOn(job.error)}`);
}

function form(fields, file) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    body.append(name, typeof value === "object" ? JSON.stringify(value) : value);
  }
  body.append("file", file);
  return body;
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

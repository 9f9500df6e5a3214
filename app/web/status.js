// The bar above the document and the line under it: what is left to check, and how far a request is.

import { inWords, languageName } from "./directions.js";
import { byId, counted, setText, size } from "./dom.js";

const PURPOSES = {
  translate: "Translating…",
  compare: "Translating again without context…",
  finish: "Writing your corrections into the document…",
};

/** `review` is null while the source is shown. `isStale` says that the source or its settings have changed since. */
export function showStatus({ review, request, comparing, isStale, fileName }) {
  byId("review-tools").hidden = byId("exports").hidden = !review;
  if (review) showTools(review, request);
  showProgress(request);
  setText("document-name", fileName);
  setText("status", request ? describeRequest(request) : review ? describe(review, comparing, isStale) : "");

  const corrections = review ? review.counts.corrected + review.unplaced.length : 0;
  byId("save-tmx").hidden = !corrections;
  setText("save-tmx", `Save ${counted(corrections, "correction")} as TMX`);
  const canCompare = review?.result.summary && review.segments.some((segment) => segment.context.length);
  byId("compare-row").hidden = !canCompare;
  byId("compare").checked = comparing || request?.purpose === "compare";
  byId("compare").disabled = Boolean(request) && request.purpose !== "compare";
  const changes = review && comparing ? review.withoutContext.size : 0;
  byId("changes").hidden = byId("compare-legend").hidden = !changes;
  setText("changes", `Context changed ${counted(changes, "sentence")}`);
  byId("status-line").hidden = !review && !request;
}

function showTools(review, request) {
  const [{ doubted, undo, redo }, open, { summary, languages }] = [review.counts, review.open.length, review.result];
  const settled = !summary ? "" : doubted ? "All checked" : "Nothing marked";
  setText("open-count", open ? `${open.toLocaleString("en")} to check` : settled);
  byId("open-count").className = open ? "open" : doubted ? "done" : "";
  byId("next").disabled = byId("previous").disabled = !open;
  [byId("undo").disabled, byId("redo").disabled] = [!undo, !redo];
  byId("copy").disabled = byId("download").disabled = !summary;
  byId("viewer").ariaBusy = String(request?.purpose === "translate");
  setText("source-name", languageName(languages[0]));
  setText("target-name", languageName(languages[1]));
}

function showProgress(request) {
  const progress = byId("progress");
  progress.hidden = byId("stop").hidden = !request;
  byId("status-line").classList.toggle("busy", Boolean(request));
  const download = request && !request.done && request.download;
  const { done, total } = download || (request?.done && request.purpose !== "finish" ? request : {});
  if (total) Object.assign(progress, { max: total, value: done });
  else progress.removeAttribute("value");
  const inSentences = () => `${done.toLocaleString("en")} of ${counted(total, "sentence")}`;
  setText("count", !total ? "" : download ? `${size(done)} of ${size(total)}` : inSentences());
}

function describeRequest({ purpose, done, queued, download, loading }) {
  if (!done && download) return "The server is downloading a model for these languages. That happens only once.";
  if (!done && loading) return "The server is preparing the model for these languages…";
  return queued && purpose === "translate" ? "Waiting for the server to start on the file…" : PURPOSES[purpose];
}

function describe(review, comparing, isStale) {
  const { segments, unplaced, result } = review;
  if (!result.summary) return `Stopped after ${counted(segments.length, "sentence")}.`;
  if (!segments.length) return "The document has no text to translate.";
  const earlier = `This is the earlier translation, ${inWords(result.languages)}.`;
  if (isStale) return `${earlier} Translate again to apply your changes.`;
  const parts = [`${counted(segments.length, "sentence")} by ${result.summary.model}.`];
  if (comparing && !review.withoutContext.size) parts.push("Context changed no words.");
  if (unplaced.length) parts.push(`Kept aside: ${counted(unplaced.length, "correction")} whose source is gone.`);
  return parts.join(" ");
}

// A row that gets the focus must stay clear of the bar, whose height depends on the width and on its messages.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--bar-height", `${target.offsetHeight}px`);
}).observe(byId("bar"));

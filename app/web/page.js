// The page's controls: what each of them does, and what is shown afterwards.

import { listing } from "./api.js";
import { Cursor } from "./cursor.js";
import * as directions from "./directions.js";
import { byId, counted, isComposing, onPick } from "./dom.js";
import { countCorrections, Draft } from "./draft.js";
import { EXAMPLES } from "./examples.js";
import { copy, download, saveCorrections } from "./export.js";
import { showError, showNotice, withdrawNotice } from "./messages.js";
import { reveal } from "./options.js";
import { UserError } from "./problems.js";
import { showRecent } from "./recent.js";
import { keepSelectionToOneSide } from "./selection.js";
import { Session } from "./session.js";
import { draftOfFile, isMemoryFile, showSource, watchFiles } from "./source.js";
import { showStatus } from "./status.js";
import { ofTab } from "./storage.js";
import { loadFile } from "./terms.js";
import { Viewer } from "./viewer.js";

const RETRY_MS = 2000;
const viewer = new Viewer();
const cursor = new Cursor(viewer);
const session = new Session(render);
let wantsReview = false; // otherwise the source is shown

function render() {
  const [focused, pair, { review, request }] = [document.activeElement, directions.chosen(), session];
  const shown = wantsReview ? review : null;
  if (viewer.review !== review) viewer.open(review);
  viewer.grow();
  byId("editor").hidden = Boolean(shown);
  byId("viewer").hidden = !shown;
  byId("show-source").ariaPressed = String(!shown);
  Object.assign(byId("show-review"), { ariaPressed: String(Boolean(shown)), disabled: !review });
  Object.assign(byId("text"), { lang: pair[0], dir: directions.writingDirection(pair[0]) });
  byId("translate").disabled = !directions.isOffered(pair);
  byId("swap").disabled = !directions.isOffered(directions.reversed(pair));
  byId("example").hidden = !examplePair() || !session.draft.isEmpty;
  const { fileName } = session.draft;
  document.title = [fileName, "docnmt"].filter(Boolean).join(" – ");
  showStatus({ review: shown, request, fileName, comparing: viewer.comparing, isStale: shown && session.isStale });
  // Move the focus off a control that has just been hidden, or keyboard users would lose their place.
  if (focused.closest("[hidden]")) byId(shown ? "show-review" : "show-source").focus({ preventScroll: true });
}

function setView(isReview) {
  wantsReview = isReview;
  ofTab.set("view", isReview ? "review" : "source");
  render();
}

/** Run a user's action, then render the page and show any error. */
async function attempt(action) {
  showError(null);
  try {
    await restored;
    await action();
    render();
  } catch (error) {
    render();
    if (!(error instanceof UserError)) reportError(error);
    const pair = [error.source, directions.chosen()[1]];
    const message = error instanceof UserError ? error.message : `The page met an unexpected error: ${error.message}`;
    showError(message, directions.isOffered(pair) && offerToTranslate(pair));
    if (error.field === "text" || error.field === "encoding") setView(false);
    if (error.field) reveal(error.field, message);
  }
}

const offer = (label, action) => [label, () => attempt(action)];

function offerToTranslate(pair) {
  return offer(`Translate ${directions.inWords(pair)}`, () => {
    directions.choose(pair);
    return translate();
  });
}

async function translate() {
  showNotice(null);
  directions.remember();
  if (!(await session.translate(() => setView(true)))) return false;
  ofTab.set("row", "");
  noteIfInTarget(session.review.result);
  // The keyboard goes on in the review, unless the user has turned to something else meanwhile.
  if (wantsReview && document.activeElement.matches("body, #translate, #show-review, #show-source")) {
    (session.review.open.length ? byId("next") : viewer.row(0)?.element)?.focus({ preventScroll: true });
  }
  return true;
}

/** The server leaves such sentences as they are. A text of a word or two is too short for it to tell. */
function noteIfInTarget({ languages, segments }) {
  const isKept = ({ kind, message }) => kind === "language" && message.includes("already in");
  const isCopied = ({ kind }) => kind === "untranslated";
  const isMostly = (test) => segments.filter(({ doubts }) => doubts.some(test)).length > segments.length / 2;
  if (!isMostly((doubt) => isKept(doubt) || isCopied(doubt))) return;
  const [name, turned] = [directions.languageName(languages[1]), directions.reversed(languages)];
  const finding = `This text ${isMostly(isKept) ? "is" : "may be"} in ${name} already.`;
  if (directions.isOffered(turned)) showNotice(finding, offerToTranslate(turned));
  else showNotice(`${finding} Choose other languages above.`);
}

function open(draft) {
  session.open(draft);
  showSource(draft);
  showNotice(null);
  if (draft.languages && directions.isOffered(draft.languages)) directions.choose(draft.languages);
  setView(Boolean(draft.result));
}

/** The earlier draft stays under Recent, and a notice offers the way back. */
function begin(draft) {
  const earlier = session.draft;
  open(draft);
  save();
  const inherited = countCorrections(draft);
  const back = offer("Go back to it", () => reopen(earlier.id));
  if (inherited) showNotice(`Your ${counted(inherited, "correction")} to a file of this name will be used again.`);
  else if (!earlier.isEmpty) showNotice("Your earlier document is kept under Recent.", back);
  byId(draft.isEmpty ? "text" : "translate").focus();
}

const beginText = (text) => begin(Object.assign(new Draft(), { text }));

async function reopen(id) {
  const draft = await Draft.load(id);
  if (!draft) throw new UserError("That document has been deleted.");
  open(draft);
}

function chooseRecent() {
  const closeIfDeleted = (ids) => ids.includes(session.draft.id) && open(new Draft());
  return showRecent((id) => attempt(() => reopen(id)), closeIfDeleted);
}

function save(fields = {}) {
  const pair = directions.chosen();
  Object.assign(session.draft, fields, directions.isOffered(pair) && { languages: pair }).save();
}

async function openFiles(files) {
  if (files.length > 1) throw new UserError("Drop one file at a time.");
  if (files.length) await (isMemoryFile(files[0]) ? loadTerms("memory", files[0]) : draftOfFile(files[0]).then(begin));
}

async function loadTerms(kind, file) {
  await listed; // terms belong to a direction
  const loaded = await loadFile(kind, file);
  showNotice(loaded, session.review && offer("Translate again with it", translate));
  // What was loaded belongs to this direction, and so does the offer.
  directions.events.addEventListener("change", () => withdrawNotice(loaded), { once: true });
}

/** Only the languages change. Translating the result back is a new document. */
function swap() {
  const { review } = session;
  directions.choose(directions.reversed(directions.chosen()));
  directions.remember();
  const isWayBack =
    review?.result.summary && !session.draft.file && review.result.languages[1] === directions.chosen()[0];
  const turn = offer("Use the translation as the source", () =>
    withFinished(({ translation }) => beginText(translation)),
  );
  showNotice(isWayBack ? "The languages are swapped, and your text is as it was." : null, turn);
}

/** Call `use` with the summary of the document as it was reviewed, and tell of what could not be written so. */
async function withFinished(use) {
  const { review } = session;
  const finished = await session.finish();
  if (!finished) return;
  await use(finished.summary);
  if (!finished.warnings.length || session.review !== review) return;
  const [[index, message], ...more] = finished.warnings;
  const rest = more.length ? ` (And ${counted(more.length, "more warning")}.)` : "";
  showNotice(`Sentence ${index + 1}: ${message}${rest}`, ["Show it", () => cursor.goTo(index)]);
}

async function copyAndSaySo({ translation }) {
  await copy(translation);
  byId("copy").textContent = "Copied";
  setTimeout(() => (byId("copy").textContent = "Copy"), 1500);
}

async function compare(isWanted) {
  if (!isWanted && session.request?.purpose === "compare") session.stop();
  const isComplete = isWanted && (await session.compare());
  if (isComplete || !isWanted) viewer.setComparing(isComplete);
}

function examplePair() {
  const pairs = Object.keys(EXAMPLES).flatMap((source) => Object.keys(EXAMPLES).map((target) => [source, target]));
  return [directions.chosen(), ...pairs].find((pair) => Object.hasOwn(EXAMPLES, pair[0]) && directions.isOffered(pair));
}

async function showExample() {
  directions.choose(examplePair());
  beginText(EXAMPLES[directions.chosen()[0]]);
  if ((await translate()) && session.review.segments.some((segment) => segment.context.length)) await compare(true);
}

/** A server that is starting may not know its models' languages yet. */
async function loadDirections() {
  try {
    const offered = await listing();
    if (!offered.models.length)
      throw new UserError("The server is still loading its models. This page goes on when it has.");
    directions.setListing(offered, session.draft.languages);
  } catch (error) {
    setTimeout(() => attempt(loadDirections), RETRY_MS);
    throw error;
  }
}

/** After a reload, the tab is as it was. */
async function restore() {
  const [view, row, running] = ["view", "row", "running"].map(ofTab.get);
  open((await Draft.load(ofTab.get("draft"))) ?? new Draft());
  setView(view === "review");
  if (session.review && wantsReview && row) cursor.goTo(Number(row));
  if (running === session.draft.id)
    showNotice("Leaving the page stopped the translation.", offer("Start it again", translate));
  Draft.list(); // which deletes the old ones
}

const CLICKS = {
  swap,
  example: showExample,
  new: () => (session.draft.isEmpty ? byId("text").focus() : beginText("")),
  remove: () => beginText(""),
  "show-recent": chooseRecent,
  "show-source": () => setView(false),
  "show-review"() {
    setView(true);
    cursor.goTo(viewer.current);
  },
  stop: () => session.stop(),
  copy: () => withFinished(copyAndSaySo),
  download: () => withFinished((summary) => download(session.draft.fileName, summary)),
  "save-tmx": () => saveCorrections(session.draft.fileName, session.review),
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", () => attempt(action));
for (const kind of ["glossary", "memory"]) {
  onPick(`load-${kind}`, `${kind}-file`, (file) => attempt(() => loadTerms(kind, file)));
}
watchFiles((files) => attempt(() => openFiles(files)));
keepSelectionToOneSide(viewer);
byId("text").addEventListener("input", ({ target }) => save({ text: target.value }));
byId("encoding").addEventListener("change", ({ target }) => save({ encoding: target.value }));
byId("compare").addEventListener("change", ({ target: { checked } }) => attempt(() => compare(checked)));
for (const id of ["text", "formality", "spelling", "reconstruct"]) byId(id).addEventListener("input", render);
directions.events.addEventListener("change", () => {
  const isNew = String(session.draft.languages) !== String(directions.chosen());
  if (isNew && !session.draft.isEmpty) save();
  render();
});
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(translate);
});
document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || isComposing(event) || byId("recent").open) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    byId("translate").click();
  }
  if (event.key === "Escape" && session.request) attempt(() => session.stop());
});

history.scrollRestoration = "manual";
const restored = restore();
const listed = attempt(loadDirections);

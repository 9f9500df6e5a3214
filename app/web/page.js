// What each control does. The page shows the editor, or else one piece of work.

import { models } from "./api.js";
import * as directions from "./directions.js";
import { byId, Fault } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import * as form from "./form.js";
import { Pointing } from "./pointing.js";
import { copy, download } from "./saving.js";
import { Sheet } from "./sheet.js";
import { showStatus } from "./status.js";
import { Work } from "./work.js";

const RETRY_MS = 2000;
const sheet = new Sheet();
const pointing = new Pointing(sheet);
const compare = byId("compare");
let work = null;

function render() {
  const focused = document.activeElement;
  const pair = directions.chosen();
  const { source_lang, target_lang } = work?.order.options ?? {};
  const [source, target] = work ? [source_lang, target_lang] : pair.split("-");
  byId("source-name").textContent = source ? directions.languageName(source) : "Source";
  byId("target-name").textContent = target ? directions.languageName(target) : "Translation";
  byId("text").lang = source;
  byId("translate").disabled = !pair;
  byId("swap").disabled = !directions.pairs().includes(directions.reversed());
  byId("example").hidden = !examplePair();
  byId("reconstruct").disabled = !directions.hasCascade();
  byId("reconstruct-hint").textContent = directions.hasCascade()
    ? "What a cascade model guesses from the context alone. It is for research, and that model then translates too."
    : "This needs a cascade model, and the server has none for this direction.";
  byId("editor").hidden = Boolean(work);
  byId("sheet").hidden = byId("edit").hidden = !work;
  byId("sheet").ariaBusy = String(Boolean(work?.activity && !work.summary));
  byId("copy").disabled = byId("download").disabled = !work?.summary;
  if (work) sheet.update(compare.checked);
  showStatus(work, compare.checked);
  // The keyboard would lose its place with a control that has just gone.
  if (focused.closest("[hidden]")) byId("translate").focus({ preventScroll: true });
}

function show(next) {
  work?.stop();
  work = next;
  sheet.open(work);
  pointing.reset();
  render();
}

function showError(error) {
  const message = error instanceof Fault ? error.message : `The page met an unexpected error: ${error?.message}`;
  Object.assign(byId("error"), { hidden: !error, textContent: error ? message : "" });
  if (error) byId("error").scrollIntoView({ block: "nearest" });
  if (error?.field) form.reveal(error.field);
  if (error && !(error instanceof Fault)) reportError(error);
}

/** Do what the user asked for, and show what came of it. */
async function attempt(action) {
  showError(null);
  try {
    await action();
    render();
  } catch (error) {
    render();
    showError(error);
  }
}

async function translate() {
  const own = new Work(form.readOrder(), render);
  show(own);
  try {
    await own.translate();
  } finally {
    if (work === own && !own.summary && !own.segments.length) show(null);
  }
  if (work === own) await followSwitch();
}

async function followSwitch() {
  const own = work;
  if (!compare.checked) {
    if (own?.activity?.comparing) own.stop();
    return;
  }
  try {
    await own?.compare();
  } catch (error) {
    compare.checked = false; // or a comparison that is partial would pass for the whole
    throw error;
  }
}

function stop() {
  if (work.activity.comparing) compare.checked = false;
  work.stop();
}

function edit() {
  show(null);
  byId(byId("text").hidden ? "remove" : "text").focus();
}

function swap() {
  const turnedRound = work?.summary && !work.order.file;
  if (turnedRound && directions.chosen().startsWith(`${work.summary.source_lang}-`)) {
    form.setText(work.summary.translation);
  }
  directions.choose(directions.reversed());
  show(null);
}

function examplePair() {
  return [directions.chosen(), ...directions.pairs()].find((pair) => Object.hasOwn(EXAMPLES, pair.split("-")[0]));
}

function showExample() {
  directions.choose(examplePair());
  form.setText(EXAMPLES[directions.chosen().split("-")[0]]);
  compare.checked = true;
  return translate();
}

function openFiles(files) {
  if (files.length > 1) throw new Fault("Drop one file at a time.");
  if (!files.length) return;
  form.setFile(files[0]);
  show(null);
  byId("translate").focus();
}

async function copyAndSaySo() {
  await copy(work);
  byId("copy").textContent = "Copied";
  setTimeout(() => (byId("copy").textContent = "Copy"), 1500);
}

/** A server that is starting may not know its models' languages yet. */
async function loadDirections() {
  try {
    const offered = await models();
    if (!offered.length) throw new Fault("The server is still loading its models. This page goes on when it has.");
    directions.offer(offered);
  } catch (error) {
    setTimeout(() => attempt(loadDirections), RETRY_MS);
    throw error;
  }
}

const CLICKS = {
  swap,
  stop,
  edit,
  example: showExample,
  copy: copyAndSaySo,
  download: () => download(work),
  clear() {
    form.setText("");
    edit();
  },
  remove() {
    form.setFile(null);
    edit();
  },
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", () => attempt(action));
byId("changes").addEventListener("click", () => pointing.next([...work.changes.keys()]));
byId("warnings").addEventListener("click", () => pointing.next(work.warned));
byId("direction").addEventListener("change", render);
compare.addEventListener("change", () => attempt(followSwitch));
byId("reconstruct").addEventListener("change", () => work && attempt(translate));
form.watchFiles((files) => attempt(() => openFiles(files)));
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(translate);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    byId("translate").click();
  }
  if (event.key === "Escape" && work?.activity) attempt(stop);
});

render();
attempt(loadDirections);

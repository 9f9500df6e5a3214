// A document that is being worked on: its source, its last complete translation, and its corrections.
// The fields are a stored format, so a new one needs a default.

import { announce, events, ofTab, read, readAll, write } from "./storage.js";

export const KEPT_DAYS = 30;
const LARGE_PARTS = ["text", "content", "result"]; // each has its own record, which is written only when it changes
const TITLE_CHARACTERS = 80;
const takenElsewhere = new Set();

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export class Draft {
  id = newId();
  text = "";
  fileName = "";
  content = null; // the file's bytes as they were when it was opened
  encoding = "";
  languages = null;
  result = null; // {languages, writing, text, options, segments, summary}
  corrections = {}; // by direction, as `anchors.js` describes them
  checked = []; // the translations whose doubts have been dismissed
  #written = {};

  static async load(id) {
    const [record, ...parts] = await Promise.all(["draft", ...LARGE_PARTS].map((part) => read(`${part}/${id}`)));
    if (!record) return null;
    const draft = Object.assign(new Draft(), record.fields, { id });
    LARGE_PARTS.forEach((part, n) => (draft[part] = draft.#written[part] = parts[n] ?? draft[part]));
    return draft;
  }

  /** The stored drafts as {id, title, changed, fields}, the newest first. Those that are too old are deleted. */
  static async list() {
    const all = (await readAll("draft/")).map(([key, record]) => ({ ...record, id: key.split("/")[1] }));
    const isOld = ({ id, changed }) => Date.now() - changed > KEPT_DAYS * 86_400_000 && id !== ofTab.get("draft");
    for (const { id } of all.filter(isOld)) Draft.delete(id);
    return all.filter((record) => !isOld(record)).sort((a, b) => b.changed - a.changed);
  }

  static delete(id) {
    return Promise.all(["draft", ...LARGE_PARTS].map((part) => write(`${part}/${id}`, undefined)));
  }

  get file() {
    return this.fileName ? { name: this.fileName, content: this.content } : null;
  }

  get isEmpty() {
    return !(this.text || this.fileName || this.result || countCorrections(this));
  }

  /** Make it this tab's draft, which a reload brings back. */
  take() {
    takenElsewhere.delete(`draft/${this.id}`);
    announce(`draft/${this.id}`);
    ofTab.set("draft", this.id);
  }

  /** If another tab has opened or deleted it meanwhile, this one goes on with a copy, so neither loses work. */
  save() {
    if (takenElsewhere.has(`draft/${this.id}`)) {
      [this.id, this.#written] = [newId(), {}];
      this.take();
    }
    if (this.isEmpty) {
      this.#written = {};
      return Draft.delete(this.id);
    }
    const { fileName, encoding, languages, corrections, checked } = this;
    const beginning = (this.text || this.result?.text || "").trimStart().slice(0, TITLE_CHARACTERS);
    const title = fileName || beginning.replace(/\s+/g, " ").toWellFormed();
    const fields = { fileName, encoding, languages, corrections, checked };
    write(`draft/${this.id}`, { title, changed: Date.now(), fields });
    for (const part of LARGE_PARTS.filter((part) => this[part] !== this.#written[part])) {
      write(`${part}/${this.id}`, (this.#written[part] = this[part]) || undefined);
    }
  }
}

export const countCorrections = ({ corrections }) => Object.values(corrections).flat().length;

events.addEventListener("elsewhere", ({ detail }) => takenElsewhere.add(detail));

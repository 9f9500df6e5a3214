// One request to translate: its progress, the download of a model that it waits for, and stopping it.

import { listing, pause, translate } from "./api.js";

const WATCH_MS = 600;
const PIVOT = "en";

export class Request {
  done = 0;
  total = null; // until the server has accepted it
  queued = false;
  download = null; // {done, total} in bytes, while a model for it is downloaded
  loading = false; // a model for it was not in the server's memory, and others may be loaded after that one
  #controller = new AbortController();
  #ended = false;
  #changed;

  /** `purpose` is "translate", "compare" or "finish". */
  constructor(purpose, changed) {
    this.purpose = purpose;
    this.#changed = changed;
  }

  /** Resolves to the summary, or to null if it was stopped. `submission` may be a promise. */
  async run(submission, languages, segments) {
    const { signal } = this.#controller;
    const progress = (done, total, queued = false) => {
      Object.assign(this, { done, total, queued });
      this.#changed();
    };
    this.#watchModels(languages);
    try {
      const summary = await translate(await submission, { signal, segments, progress });
      return signal.aborted ? null : summary;
    } catch (error) {
      if (signal.aborted) return null;
      throw error;
    } finally {
      this.#ended = true;
    }
  }

  stop() {
    this.#controller.abort();
  }

  async #watchModels([source, target]) {
    for (await pause(WATCH_MS); !this.#ended && !this.done; await pause(WATCH_MS)) {
      const { models = [], downloads = [] } = await listing().catch(() => ({}));
      const rows = (from, to) =>
        models.filter((row) => row.default && row.source_lang === from && row.target_lang === to);
      const direct = rows(source, target);
      const needed = direct.length ? direct : [...rows(source, PIVOT), ...rows(PIVOT, target)];
      // A pair also needs the reverse model, and a checkpoint from the hub has no row of its own.
      const isOurs = (row) =>
        [row.source_lang, row.target_lang].every((code) => [source, target, PIVOT].includes(code));
      this.download = downloads.find(({ model }) => models.filter((row) => row.name === model).every(isOurs)) ?? null;
      this.loading ||= Boolean(this.download) || needed.some((row) => !row.loaded);
      this.#changed();
    }
  }
}

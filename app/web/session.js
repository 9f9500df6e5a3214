// This tab's work: a draft, the review of its translation, and the one request that may be running for it.

import { differs } from "./diff.js";
import * as directions from "./directions.js";
import { Draft } from "./draft.js";
import { finishingOptions, newWarnings } from "./export.js";
import { readKey, readOptions } from "./options.js";
import { Request } from "./request.js";
import { Review } from "./review.js";
import { sourceOf } from "./source.js";
import { ofTab } from "./storage.js";
import { readTerms } from "./terms.js";

export class Session {
  draft = new Draft();
  review = null;
  request = null;
  #finished = null; // {summary, warnings}, until the review changes
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  /** Whether the source or a setting has changed since the translation that is shown. */
  get isStale() {
    const { text, options } = this.review.result;
    const differing = Object.entries(readOptions()).some(([name, value]) => value !== options[name]);
    return directions.isOffered(directions.chosen()) && (differing || (text ?? "") !== this.draft.text);
  }

  open(draft) {
    this.stop();
    this.draft = draft;
    draft.take();
    ofTab.set("running", "");
    this.#show(draft.result);
  }

  /** The earlier translation stays in the draft until the new one is complete. Resolves to whether that happened. */
  async translate(started) {
    const [draft, languages, key, source] = [this.draft, directions.chosen(), readKey(), sourceOf(this.draft)];
    const options = { ...readOptions(), ...(draft.file && { encoding: draft.encoding }) };
    const writing = languages.map(directions.writingDirection);
    const result = { languages, writing, text: source.text, options, segments: [], summary: null };
    const submission = readTerms(languages).then((terms) => ({
      ...source,
      key,
      options: Object.assign(options, terms),
    }));
    this.stop();
    const review = this.#show(result);
    started();
    ofTab.set("running", draft.id);
    try {
      result.summary = await this.#run("translate", submission, (segments) => review.add(segments));
    } finally {
      if (this.review === review) {
        ofTab.set("running", "");
        if (result.summary) {
          review.placeCorrections();
          Object.assign(draft, { result, languages }).save();
        } else if (draft.result || !result.segments.length) this.#show(draft.result);
      }
    }
    return this.review === review && Boolean(result.summary);
  }

  /** Translate again without context, unless that has been done. Resolves to whether the comparison is complete. */
  async compare() {
    const { review } = this;
    if (review.withoutContext) return true;
    // Name the model, because asking for reconstructions may have selected one that is not the default.
    const options = {
      ...review.result.options,
      model: review.result.summary.model,
      use_context: false,
      reconstruct: false,
    };
    const plain = await this.#again("compare", options);
    if (!plain) return false;
    const all = plain.segments.map(({ translation }, index) => [index, translation]);
    review.withoutContext = new Map(all.filter(([index, text]) => differs(text, review.segments[index].translation)));
    return true;
  }

  /** The document as it was reviewed, as {summary, warnings}. Null if the request was stopped. */
  async finish() {
    const { review } = this;
    if (!review.counts.corrected) return { summary: review.result.summary, warnings: [] };
    // If the user goes on correcting meanwhile, it is written again.
    while (!this.#finished?.summary) {
      const finished = (this.#finished = {});
      const written = await this.#again("finish", finishingOptions(review));
      if (!written) return null;
      Object.assign(finished, { warnings: newWarnings(review, written.segments), summary: written.summary });
    }
    return this.#finished;
  }

  stop() {
    this.request?.stop();
    this.request = null;
  }

  #show(result) {
    this.review = result && new Review(this.draft, result);
    this.#finished = null;
    this.review?.addEventListener("change", () => {
      this.#finished = null;
      this.#changed();
    });
    this.#changed();
    return this.review;
  }

  async #again(purpose, options) {
    const source = sourceOf({ text: this.review.result.text, file: this.draft.file });
    const parts = [];
    const summary = await this.#run(purpose, { ...source, key: readKey(), options }, (segments) =>
      parts.push(segments),
    );
    return summary && { summary, segments: parts.flat() };
  }

  async #run(purpose, submission, take) {
    this.stop();
    const request = (this.request = new Request(purpose, this.#changed));
    this.#changed();
    try {
      return await request.run(submission, this.review.result.languages, take);
    } finally {
      if (this.request === request) this.request = null;
    }
  }
}

// Segments carry no layout, so the breaks between them are looked up in the text that was sent.

const MAX_GAP = 1000; // characters; a word that is found further on belongs to another sentence

export class Paragraphs {
  #text;
  #position = 0;

  /** Without a text, as for a file, each sentence is a paragraph. */
  constructor(text = "") {
    this.#text = text;
  }

  /** Move past the next sentence, and say what comes before it: "paragraph", "line" or "space". */
  pass(sentence) {
    if (!this.#text) return "paragraph";
    let gap = this.#position ? null : "\n\n";
    // Match word by word, since the server joins the lines of a sentence that was wrapped.
    for (const word of sentence.match(/\S+/g) ?? []) {
      const start = this.#text.indexOf(word, this.#position);
      if (start < 0) break;
      const skipped = this.#text.slice(this.#position, start);
      if (skipped.trim().length > MAX_GAP) break;
      gap ??= skipped;
      this.#position = start + word.length;
    }
    const breaks = gap?.match(/[\n\v\f\u0085\u2028\u2029]/g)?.length ?? 0;
    return ["space", "line"][breaks] ?? "paragraph";
  }
}

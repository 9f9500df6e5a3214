// The choice of languages: a source, and one of the targets that the server offers for it.

import { Picker } from "./picker.js";
import { ofBrowser } from "./storage.js";

const RECENT = 5;
const ENGLISH_NAMES = new Intl.DisplayNames("en", { type: "language" });
let listing = { models: [], features: {} };
let languages = new Map(); // from a code to {code, name, own, targets}
let pair = ["", ""];

/** It fires "change" when the pair has changed. */
export const events = new EventTarget();
export const chosen = () => pair;
export const languageName = (code) => languages.get(code)?.name ?? ENGLISH_NAMES.of(code);
export const inWords = ([source, target]) => `from ${languageName(source)} into ${languageName(target)}`;
export const isOffered = ([source, target]) => targetsOf(source).includes(target);
export const reversed = ([source, target]) => [target, source];
export const featuresOf = (code) => listing.features[code] ?? { formality: false, variants: [] };
/** The language decides, since a sentence in Arabic may well begin with a name in Latin letters. */
export const writingDirection = (code) => ({ true: "rtl", false: "ltr" })[featuresOf(code).right_to_left] ?? "auto";

const targetsOf = (source) => languages.get(source)?.targets ?? [];
const recentCodes = () => ofBrowser.get("recent").split(" ");

export function hasCascade() {
  const rows = listing.models.filter((row) => row.source_lang === pair[0] && row.target_lang === pair[1]);
  return rows.some((row) => row.architecture === "cascade");
}

/** `answer` is that of /models. The `preferred` pair is chosen, or else the last one, or else the first model's. */
export function setListing(answer, preferred) {
  listing = answer;
  const sorted = answer.languages.toSorted((a, b) => a.name.localeCompare(b.name, "en"));
  languages = new Map(sorted.map((language) => [language.code, { ...language, own: ownName(language.code) }]));
  const [{ source_lang, target_lang }] = answer.models;
  choose([preferred ?? [], ofBrowser.get("languages").split(" "), [source_lang, target_lang]].find(isOffered));
}

/** If the source lacks this target, it gets the earlier source, which swaps the two, or else any. */
export function choose([source, target]) {
  const targets = targetsOf(source);
  pair = [source, [target, pair[0], "en"].find((code) => targets.includes(code)) ?? targets[0]];
  pickers.forEach((picker, side) => picker.show(languageName(pair[side])));
  events.dispatchEvent(new Event("change"));
}

/** Remember the pair for a new tab, and put its languages at the top of the lists. */
export function remember() {
  ofBrowser.set("languages", pair.join(" "));
  ofBrowser.set("recent", [...new Set([...pair, ...recentCodes()])].slice(0, 2 * RECENT).join(" "));
}

function ownName(code) {
  return new Intl.DisplayNames(code, { type: "language", fallback: "none" }).of(code) ?? "";
}

function groups(isListed) {
  const all = [...languages.values()].filter(isListed);
  const recent = recentCodes()
    .flatMap((code) => all.filter((language) => language.code === code))
    .slice(0, RECENT);
  const others = all.filter((language) => !recent.includes(language));
  return [
    ["Recent", recent],
    [recent.length ? "Other languages" : "Languages", others],
  ];
}

function pick(next) {
  choose(next);
  remember();
}

const pickers = [
  new Picker("source-lang", {
    groups: () => groups(({ targets }) => targets.length),
    missing: (query) => `This server has no model that translates from “${query}”.`,
    choose: (code) => pick([code, pair[1]]),
  }),
  new Picker("target-lang", {
    groups: () => groups(({ code }) => isOffered([pair[0], code]) || (code === pair[0] && isOffered(reversed(pair)))),
    missing: (query) => `This server has no model from ${languageName(pair[0])} into “${query}”.`,
    choose: (code) => pick(code === pair[0] ? reversed(pair) : [pair[0], code]),
  }),
];

"""Makes the list of German nouns. The determiners before a noun show its gender and its plural.

python -m train.word_lists.german sentences/*.tsv.gz
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from nmt.languages.german import nouns
from train.word_lists.sources import CREDIT, read_pairs

MIN_COUNT = 2
MIN_SHARE = 0.7  # of the determiners before a noun, those that its gender must explain
# Of a compound's sentences, those whose English must have a part's own translation if the part is to count as a term
HEAD_SHARE, MODIFIER_SHARE = 0.4, 0.7
DETERMINERS = {
    "m": "der den dem des ein einen einem eines dieser diesen diesem keinen meinen seinen jeden im zum vom beim am",
    "f": "die der eine einer diese dieser keine meine seine jede zur",
    "n": "das dem des ein einem eines dieses diesem jedes ins ans im zum vom beim am",
}
BEFORE_PLURAL = {"die", "der", "diese", "keine", "meine", "seine", "ihre", "alle", "viele", "zwei", "drei", "mehrere"}
RULES = {"m": ["e", "¨e", "en", "s", "¨er", "us>en"], "n": ["e", "¨er", "er", "s", "en", "um>en", "se", "ien"]}
RULES["f"] = ["en", "n", "nen", "¨e", "s", "se", "a>en"]
_AFTER_DETERMINER = re.compile(r"(?=\b(\w+) (?:[a-zäöüß]{3,}e[mnrs]? )?([A-ZÄÖÜ][a-zäöüß]+)(?![\w-]| [A-ZÄÖÜ]))")


class Corpus:
    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        self.before: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.english: defaultdict[str, list[set[str]]] = defaultdict(list)  # the words of each sentence with a word
        self.english_counts = Counter[str]()
        for german, english in dict(pairs).items():
            for determiner, noun in _AFTER_DETERMINER.findall(german):
                self.before[noun][determiner.lower()] += 1
            words = {word.removesuffix("s")[:6] for word in re.findall(r"[a-z]+", english.lower())}
            self.english_counts.update(words)
            for word in set(re.findall(r"\w+", german)):
                self.english[word].append(words)
        self.translations = cache(self._translations)

    def gender(self, noun: str) -> str | None:
        """Empty if the determiners leave it open, and None if the word is no noun in the singular."""
        seen = self.before.get(noun, Counter())
        fits = {gender: sum(seen[word] for word in words.split()) for gender, words in DETERMINERS.items()}
        known = sum(seen[word] for word in {*" ".join(DETERMINERS.values()).split()})
        singular = known - sum(seen[word] for word in (*BEFORE_PLURAL, "dieser"))
        singular -= sum(seen[word] for word in ("den", "diesen", "meinen", "seinen", "keinen")) * (noun[-1] in "ns")
        if noun.endswith(("ung", "heit", "keit", "ion")):
            singular = known
        if singular < max(1, 0.05 * known) or len(self.english[noun]) < MIN_COUNT:
            return None
        best = max(fits.values())
        return "".join(gender for gender in fits if fits[gender] == best) if best >= MIN_SHARE * known else ""

    def plural(self, noun: str, gender: str) -> str | None:
        def evidence(rule: str) -> int:
            form = nouns.by_rule(noun, rule)
            is_possible = (
                noun.endswith(rule.partition(">")[0]) if ">" in rule else "¨" not in rule or form != noun + rule[1:]
            )
            is_other_noun = self.gender(form) in ("f", "m" if rule.endswith("er") else "f")
            return (
                sum(self.before.get(form, Counter())[word] for word in BEFORE_PLURAL)
                * is_possible
                * (not is_other_noun)
            )

        if gender != "f" and re.search(r"[^i]e[lnr]$|^Ge.*e$", noun):
            return ""  # the few with an umlaut are in the other list
        best = max(RULES[gender[0]] + ["n"] * noun.endswith("e"), key=evidence)
        return best if evidence(best) >= MIN_COUNT else None

    def _translations(self, word: str) -> set[str]:
        """The English words that go with it most closely, by Dice's coefficient."""
        sentences = self.english[word]
        together = Counter(other for words in sentences for other in words)
        dice = {other: 2 * count / (len(sentences) + self.english_counts[other]) for other, count in together.items()}
        return set(sorted(dice, key=lambda other: (-dice[other], other))[:3])

    def keeps_meaning(self, part: str, compound: str, share: float) -> bool:
        sentences = self.english[compound]
        return sum(bool(words & self.translations(part)) for words in sentences) >= share * len(sentences)


def rows(corpus: Corpus) -> Iterator[tuple[str, str, str]]:
    genders = {noun: found for noun in list(corpus.before) if (found := corpus.gender(noun)) is not None}
    weak = {
        noun
        for noun, gender in genders.items()
        if re.search("(?:e|nt|ist|at)$", noun) and genders.get(noun.removesuffix("e") + "en") in ("m", "mn")
        if "m" in gender and corpus.before[noun.removesuffix("e") + "en"]["einen"] > corpus.before[noun]["einen"]
    }
    for noun in list(genders):
        # A genitive, a weak noun's other cases, a dative in -e, or a verb or an adjective that is used as a noun
        is_inflected = noun.endswith(("s", "n")) and not {noun[:-1], re.sub("e[sn]$", "", noun)}.isdisjoint(genders)
        is_converted = noun.endswith(("e", "en")) and genders[noun] != "f" and noun not in weak
        is_inflected |= genders[noun] not in ("f", "n") and noun.endswith("e") and noun[:-1] in genders
        if is_inflected or (is_converted and len(corpus.english[noun.lower()]) > len(corpus.english[noun])):
            del genders[noun]
    links: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for noun, gender in sorted(genders.items()):
        for cut in range(nouns.MIN_PART, len(noun) - nouns.MIN_PART + 1):
            start, head = noun[:cut], noun[cut:].capitalize()
            stem = next((stem for link in nouns.LINKS if (stem := start.removesuffix(link)) in genders), None)
            is_verb = len(start) > nouns.MIN_PART and any(corpus.english[start.lower() + end] for end in ("en", "n"))
            if head in genders and stem:
                links[stem][start[len(stem) :]] += 1
            if head in genders and (stem or is_verb) and corpus.keeps_meaning(head, noun, HEAD_SHARE):
                if stem and not corpus.keeps_meaning(stem, noun, MODIFIER_SHARE):
                    yield "head", "", f"{start}|{noun[cut:]}"
                break
        else:
            gender = gender or "mfn"
            plural = corpus.plural(noun, gender)
            if noun.endswith("ung") and gender != "m":
                gender, plural = "f", "en"
            yield "w" if noun in weak else gender, "?" if plural is None else plural, noun
    for stem, seen in links.items():
        link, count = seen.most_common(1)[0]
        if count >= MIN_COUNT and (link or stem.endswith("e")):
            yield "link", link, stem


def main() -> None:
    corpus = Corpus([pair for path in sorted(sys.argv[1:]) for pair in read_pairs(Path(path))])
    grouped = defaultdict(list)
    for kind, rule, word in rows(corpus):
        grouped[kind, rule].append(word)
    lines = (f"{kind}\t{rule}\t{' '.join(sorted(words))}\n" for (kind, rule), words in sorted(grouped.items()))
    nouns.FROM_CORPUS.write_text(CREDIT.format("german") + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()

"""Finding the sentences of a document that are not in its source language.

Most sentences plainly are, and cost one quick look. Between those, the likeliest sequence of languages is found, so
that a heading or a number goes with the text around it. Each run of another language must then be clear as a whole.
"""

import math
from collections import Counter
from collections.abc import Container, Sequence
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from nmt.languages.codes import served_code, without_script
from nmt.languages.detection import SAMPLE_CHARACTERS
from nmt.languages.identifier import fits_best, is_identifiable, log_likelihoods, with_script
from nmt.languages.wording import FEWEST_WORDS, Wording, frame_of, wording

# A language's lead is its log-likelihood less the source's, in nats. A clear run has at least these leads.
TARGET_LEAD, FOREIGN_LEAD = 3.5, 6.0
RELATIVE_LEAD = 0.2  # times the root of the length; varieties of one language differ by less
FEWEST_FOREIGN_WORDS = 4  # a dish or a motto may have three
LONG_FRAME = 6  # words around a quotation that show a language by themselves
TARGET_ALLOWANCE = 1.0  # a text is taken to be in the target if no other language leads that by more
# What a change of language costs. The last holds throughout a document with no sentence that is plainly in the source.
IN_PARAGRAPH, BETWEEN_PARAGRAPHS, WITHOUT_SOURCE = 1.5, 0.5, 2.0
TIE = 1e-6
MOST_LANGUAGES, VOTERS = 8, 1000  # the most languages in one sequence, and the most sentences that choose them
MOST, NEARLY_ALL = 0.5, 0.9  # shares of a document


class Mixture(NamedTuple):
    source: str
    target: str
    others: dict[int, str]  # by its number, the language of each sentence that is not in the source language
    sizes: Counter[str]  # the characters of wording in each language, where that is plain or clear

    @property
    def has_source(self) -> bool:
        """Whether any sentence is plainly in the source language."""
        return self.sizes[self.source] > 0

    @property
    def foreign(self) -> list[str]:
        """The languages that are neither the source nor the target, the one with the most text first."""
        return [language for language, _ in self.sizes.most_common() if language not in (self.source, self.target)]

    @property
    def is_foreign(self) -> bool:
        """Whether so much is in foreign languages that there is no use in translating the rest."""
        share = NEARLY_ALL if self.has_source else MOST
        return sum(self.sizes[language] for language in self.foreign) > share * self.sizes.total()


def find_mixture(sentences: Sequence[str], paragraph_starts: Container[int], source: str, target: str) -> Mixture:
    """Nothing is found if the identifier lacks the source, since it would name one of its relatives."""
    mixture = Mixture(source, target, {}, Counter())
    if not is_identifiable(source):
        return mixture
    judge = _Judge(source, target)
    wordings = list(map(judge.evidence, sentences))
    is_plain = [words >= FEWEST_WORDS and fits_best(source, text) for text, words in wordings]
    mixture.sizes[source] = sum(len(own.text) for own, plain in zip(wordings, is_plain, strict=True) if plain)

    def change_before(number: int) -> float:
        if number in (0, len(sentences)):
            return 0
        if not mixture.has_source:
            return WITHOUT_SOURCE
        return BETWEEN_PARAGRAPHS if number in paragraph_starts else IN_PARAGRAPH

    for plain, group in groupby(range(len(sentences)), is_plain.__getitem__):
        numbers = list(group)
        if plain or sum(wordings[number].words for number in numbers) < FEWEST_WORDS:
            continue
        changes = [change_before(number) for number in range(numbers[0], numbers[-1] + 2)]
        path = judge.likeliest_path([wordings[number].text for number in numbers], changes)
        for state, steps in groupby(zip(numbers, path, strict=True), itemgetter(1)):
            run = {number: wordings[number] for number, _ in steps}
            if state != judge.source and (language := judge.clear_language(list(run.values()))):
                mixture.others.update(dict.fromkeys(run, language))
                mixture.sizes[language] += sum(len(own.text) for own in run.values())
    if not mixture.has_source and mixture.sizes[target] > MOST * sum(len(own.text) for own in wordings):
        for number, own in enumerate(wordings):  # here a label or a number beside a name is still the target's
            if number not in mixture.others and judge.target_lead(own.text) > -WITHOUT_SOURCE:
                mixture.others[number] = target
    return mixture


class _Judge:
    """Scripts are left aside until a language is named, since a model reads either script of its source."""

    def __init__(self, source: str, target: str) -> None:
        self.source, self._target, self._written_target = without_script(source), without_script(target), target
        self._leads = lru_cache(VOTERS)(partial(_leads, self.source, self._target))

    def evidence(self, sentence: str) -> Wording:
        """A sentence may quote another language, so its frame decides unless it is short and agrees with the rest."""
        if (frame := frame_of(sentence)) is None:
            return wording(sentence)
        if frame.words >= LONG_FRAME:
            return frame
        if fits_best(self.source, (whole := wording(sentence)).text):
            return whole
        likeliest = next(iter(self._leads(whole.text)), self.source)
        return whole if self._leads(frame.text).get(likeliest, 1) > 0 else frame

    def likeliest_path(self, texts: Sequence[str], changes: Sequence[float]) -> list[str]:
        """A language for each text, by Viterbi's algorithm. The source comes before the first and after the last.

        `changes` has the cost of a change before each text, and after the last. In a tie, the change comes late.
        """
        support: Counter[str] = Counter()
        for text in texts[:: 1 + len(texts) // VOTERS]:
            support.update(dict.fromkeys(list(self._leads(text))[:1], len(text)))
        states = list(dict.fromkeys([self.source, self._target, *dict(support.most_common(MOST_LANGUAGES))]))
        scores, steps = {state: -(changes[0] + TIE) * (state != self.source) for state in states}, []
        for text, cost in zip(texts, changes, strict=False):
            best, leads = max(states, key=scores.__getitem__), self._leads(text)
            changed, unknown = scores[best] - cost, -math.inf if leads else 0
            steps.append([state if scores[state] > changed + TIE / 2 else best for state in states])
            scores = {state: max(scores[state], changed) + leads.get(state, unknown) for state in states}
        path = [max(states, key=lambda state: scores[state] - (changes[-1] - TIE) * (state != self.source))]
        for step in reversed(steps[1:]):
            path.append(step[states.index(path[-1])])
        return path[::-1]

    def clear_language(self, wordings: Sequence[Wording]) -> str | None:
        """The language of a run of sentences, if that is clearly not the source or a variety of it."""
        text = " ".join(own.text for own in wordings if own.words)[:SAMPLE_CHARACTERS]
        words = sum(own.words for own in wordings)
        if words < FEWEST_WORDS or not (leads := self._leads(text)):
            return None
        best = next(iter(leads))
        if leads.get(self._target, -math.inf) >= leads[best] - TARGET_ALLOWANCE:
            best, needed = self._target, TARGET_LEAD
        else:
            needed = FOREIGN_LEAD if words >= FEWEST_FOREIGN_WORDS else math.inf
        if leads[best] < max(needed, RELATIVE_LEAD * math.sqrt(len(text))):
            return None
        language = with_script(best, text)
        return served_code(language, [self._written_target]) or language

    def target_lead(self, text: str) -> float:
        return self._leads(text).get(self._target, 0)


def _leads(source: str, target: str, text: str) -> dict[str, float]:
    """Each language's lead, the best first. It is empty if the text gives no evidence."""
    scores = log_likelihoods(text, (source, target))
    return {without_script(language): score - scores[source] for language, score in scores.items()}

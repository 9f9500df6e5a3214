"""Getting one sentence translated: what to ask the model, whether its answer will do, and what to try next."""

from collections.abc import Generator, Sequence
from statistics import fmean
from typing import NamedTuple

import regex

from nmt.search import Hypothesis
from nmt.text import casing
from nmt.text.characters import UNKNOWN
from nmt.text.clauses import split_to_fit
from nmt.text.faults import Fault, find_faults, without_loops
from nmt.text.masking import Mask, Restored, Setting

MAX_RETRIES = 2
_CLOSING = regex.compile(r"[.,;:!?…]*$")


class Question(NamedTuple):
    parts: list[list[int]]  # each is translated on its own
    with_context: bool = True


class Answer(NamedTuple):
    translation: str
    score: float = 0.0
    warnings: Sequence[str] = ()
    with_context: bool = False


Attempts = Generator[Question, list[Hypothesis], Answer]


class _Outcome(NamedTuple):
    restored: Restored
    faults: set[Fault]
    score: float
    question: Question

    @property
    def weight(self) -> int:
        return sum(fault.weight for fault in self.faults) + 3 * len(self.restored.mishandled)


def bare(sentence: str, setting: Setting, limit: int) -> Attempts:
    """One attempt, with nothing protected or mended. `limit` is the model's length in tokens."""
    if not any(map(str.isalpha, sentence)):
        return Answer(sentence)
    source, target = setting.subwords.source, setting.subwords.target
    parts = _fitted(" ".join(sentence.split()), setting, limit)
    hypotheses = yield Question([source.encode(part) for part in parts])
    output = " ".join(filter(None, (target.decode(hypothesis.tokens) for hypothesis in hypotheses)))
    warnings = _length_warning(len(parts)) + [Fault.CUT.warning] * any(hypothesis.cut for hypothesis in hypotheses)
    if not source.reads(sentence) or any(target.unknown in hypothesis.tokens for hypothesis in hypotheses):
        warnings.append("Characters that the model's vocabulary lacks may be missing or changed.")
    warnings += [Fault.EMPTY.warning] * (not output)
    return Answer(output or sentence, _score(hypotheses), warnings, with_context=True)


def safeguarded(sentence: str, mask: Mask, setting: Setting, limit: int) -> Attempts:
    """A later attempt is taken only if it has fewer faults."""
    if not mask.translatable:
        return Answer(mask.restore(mask.text).text if mask.has_terms else sentence)
    parts = _fitted(mask.text, setting, limit)
    warnings = _length_warning(len(parts))
    best = yield from _attempt(mask, parts, setting, with_context=True)

    tried, hidden = [parts], set[str]()
    for _ in range(MAX_RETRIES):
        if not best.weight:
            break
        hidden |= set(best.restored.mishandled)
        mask = Mask(sentence, setting, hidden)
        untried = [way for way in _ways(mask.text, setting, limit, best.faults) if way not in tried]
        if not untried:
            break
        tried.append(untried[0])
        # Context is kept for a fault in one word, but may be the very cause of a derailed sentence.
        outcome = yield from _attempt(mask, untried[0], setting, with_context=not best.faults - {Fault.SHORT})
        best = outcome if outcome.weight < best.weight else best

    # A name or a loan word on its own is rightly copied.
    doubts = best.faults - {Fault.COPIED} if mask.text.istitle() or mask.capitals else best.faults
    warnings += [fault.warning for fault in Fault if fault in doubts]
    if Fault.EMPTY in best.faults:
        return Answer(mask.restore(mask.text).text if mask.has_terms else sentence, best.score, warnings)
    if best.restored.mishandled:
        listed = ", ".join(dict.fromkeys(best.restored.mishandled))
        warnings.append(f"The model lost or repeated these, so check where they stand: {listed}")
    if best.restored.unknown:
        warnings.append("The model wrote a character that its vocabulary lacks, which is left out.")
    return Answer(best.restored.text, best.score, warnings, best.question.with_context)


def _attempt(
    mask: Mask, parts: list[str], setting: Setting, *, with_context: bool
) -> Generator[Question, list[Hypothesis], _Outcome]:
    question = Question([setting.subwords.source.encode(part) for part in parts], with_context)
    hypotheses = yield question
    outputs = [setting.subwords.target.decode(hypothesis.tokens, UNKNOWN) for hypothesis in hypotheses]
    faults = {Fault.CUT} if any(hypothesis.cut for hypothesis in hypotheses) else set()
    for part, output in zip(parts, outputs, strict=True):
        found = find_faults(part, output, setting.source_lang, setting.target_lang)
        faults |= {Fault.SHORT} if Fault.EMPTY in found and any(map(str.isalnum, "".join(outputs))) else found
    outputs = [without_loops(output, part) for part, output in zip(parts, outputs, strict=True)]
    output = _joined(parts, outputs, setting)
    if parts[-1].endswith(".") and not mask.text.endswith("."):
        output = output.removesuffix(".")
    return _Outcome(mask.restore(output), faults, _score(hypotheses), question)


def _ways(text: str, setting: Setting, limit: int, faults: set[Fault]) -> list[list[str]]:
    """The forms in which a text can be put to the model, the most promising first."""
    whole = _fitted(text, setting, limit)
    ways = [whole]
    for share in (0.75, 0.4):
        parts = _fitted(text, setting, max(4, min(limit, int(share * len(setting.subwords.source.encode(text))))))
        if len(parts) > 1 and all(regex.search(r"\p{P}\s$", part) for part in parts[:-1]):
            ways.append(parts)
    # Models learnt from whole sentences, and often copy or embroider a fragment.
    if text[-1].isalnum():
        ways.insert(1 if Fault.COPIED in faults else len(ways), _fitted(casing.capitalise(text) + ".", setting, limit))
    elif text.endswith(".") and faults - {Fault.SHORT}:
        ways.append(_fitted(text[:-1], setting, limit))
    return ways


def _fitted(text: str, setting: Setting, limit: int) -> list[str]:
    return split_to_fit(text, lambda part: len(setting.subwords.source.encode(part)), limit)


def _joined(parts: list[str], outputs: list[str], setting: Setting) -> str:
    """The model makes a sentence of each clause, so the source's own joints are put back."""
    joined = []
    for place, (part, output) in enumerate(zip(parts, outputs, strict=True)):
        if place < len(parts) - 1 and (part.rstrip()[-1:].isalnum() or part.rstrip()[-1:] in ",;:"):
            output = _CLOSING.sub("", output) + "".join(_CLOSING.findall(part.rstrip()))
        if place and part[:1].islower() and (first := regex.match(r"\p{Lu}\p{Ll}+\b|A\b", output)):
            output = casing.usual_case(first[0], setting.subwords.target) + output[first.end() :]
        joined.append(output)
    return " ".join(filter(None, joined))


def _score(hypotheses: list[Hypothesis]) -> float:
    return fmean(hypothesis.score for hypothesis in hypotheses)


def _length_warning(parts: int) -> list[str]:
    return [f"The sentence is over the model's length and was translated in {parts} parts."] if parts > 1 else []

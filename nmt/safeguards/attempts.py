"""The retry policy for one sentence: what to ask the model, whether its output will do, and what to try next.

A policy is a generator. It yields the inputs of an attempt, receives their outputs, and returns the translation. So it
reads as one function, while `dispatch` runs many sentences' attempts in shared batches.
"""

from collections import Counter
from collections.abc import Generator, Sequence
from statistics import fmean
from typing import NamedTuple

import regex

from nmt.habits import Habits
from nmt.languages.scripts import count_words, join_sentences
from nmt.results import Doubt, DoubtKind
from nmt.safeguards import rephrasing
from nmt.safeguards.facts.fact import Fact
from nmt.safeguards.faults import Fault, find_faults, same_words, without_loops, without_remark
from nmt.safeguards.masking import Mask, mask_sentence
from nmt.safeguards.rephrasing import Form
from nmt.safeguards.restoring import Restored, restore, with_amounts
from nmt.safeguards.setting import Setting
from nmt.safeguards.slashes import lacks_a_pair
from nmt.text_model import UNKNOWN, Output

IN_PARTS = "The sentence is over the model's length and was translated in parts."
UNREADABLE = "Characters that the model's vocabulary lacks may be missing or changed."
UNWRITABLE = "The model wrote a character that its vocabulary lacks, which is left out."
TERM_PUT_IN = "The model did not use these glossary terms, so check where they stand: "
TERM_LEFT_OUT = "The translation lacks these glossary terms: "
# Against the weights of `Fault`. Putting a span back by guesswork is no better than losing a fact, and is worse than
# losing a name, since what looks like a name may be a word.
MISHANDLED_WEIGHT, LOST_FACT_WEIGHT, LOST_NAME_WEIGHT = 3, 3, 2
DROPPED_NAME_WEIGHT = 4  # the model's scores have shown that no word stands for it
UNUSED_TERM_WEIGHT = 5  # the user has asked for it
MAX_RETRIES = 2
TERM_RETRIES = 2  # further ones, while a glossary term is missing
MIN_JUDGED_TOKENS = 4  # the confidence of a shorter output says too little


class Part(NamedTuple):
    """One input to the model: a sentence, or a part of one."""

    text: str
    with_context: bool = True
    avoided: tuple[str, ...] = ()  # words that the output may not begin with


class Result(NamedTuple):
    translation: str
    score: float = 0.0
    doubts: Sequence[Doubt] = ()
    with_context: bool = False  # the attempt that was chosen could read the context
    parts: Sequence[Part] = ()  # of that attempt
    guessed: Sequence[str] = ()  # what no attempt kept, and was put in at about its old place


Attempts = Generator[list[Part], list[Output], Result]


class _Candidate(NamedTuple):
    restored: Restored
    faults: set[Fault]
    lost: list[Fact]
    score: float
    with_context: bool
    parts: list[Part]
    read: str  # by the model
    written: str

    @property
    def is_verbatim(self) -> bool:
        return same_words(self.written, self.read)

    @property
    def penalty(self) -> int:
        spans = MISHANDLED_WEIGHT * len(self.restored.mishandled) + len(self.restored.copied)
        spans += UNUSED_TERM_WEIGHT * len(self.restored.unused)
        return sum(fault.weight for fault in self.faults) + spans + sum(map(_weight, self.lost))


def _weight(fact: Fact) -> int:
    if fact.kind != "name":
        return LOST_FACT_WEIGHT
    return DROPPED_NAME_WEIGHT if fact.sort == "dropped" else LOST_NAME_WEIGHT


def bare(sentence: str, setting: Setting) -> Attempts:
    """One attempt, with nothing protected or repaired."""
    if not any(map(str.isalpha, sentence)):
        return Result(sentence)
    parts = [Part(part.strip()) for part in rephrasing.fitted(" ".join(sentence.split()), setting)]
    outputs = yield parts
    written = join_sentences(output.text for output in outputs)
    translation = " ".join(written.replace(UNKNOWN, "").split())
    doubts = [Doubt(kind="length", message=IN_PARTS)] * (len(parts) > 1)
    doubts += [Fault.CUT.doubt] * any(output.cut for output in outputs)
    if not setting.model.source.reads(sentence) or UNKNOWN in written:
        doubts.append(Doubt(kind="characters", message=UNREADABLE))
    doubts += [Fault.EMPTY.doubt] * (not translation)
    return Result(translation or sentence, fmean(output.score for output in outputs), doubts, True, parts)


def safeguarded(mask: Mask, setting: Setting, names: tuple[str, ...] = ()) -> Attempts:
    """A later attempt replaces an earlier one only if its faults weigh less. It must also keep the `names`."""
    sentence, model = mask.sentence, setting.model
    mask = mask_sentence(sentence, setting, names=names) if names else mask
    untranslated = restore(mask.text, mask, setting).text if mask.terms or mask.has_forms else sentence
    if not mask.translatable:
        return Result(untranslated)
    doubts = [Doubt(kind="length", message=IN_PARTS)] * (model.count_tokens(mask.text) > model.max_tokens)
    tried = [rephrasing.usual_form(mask.text, setting)]
    best = latest = yield from _attempt(mask, tried[0], setting, with_context=True)

    troubled: set[str] = set()
    losses: Counter[Fact] = Counter()
    unused: Counter[str] = Counter()
    while best.penalty and len(tried) <= MAX_RETRIES + TERM_RETRIES * bool(best.restored.unused):
        troubled |= {*best.restored.mishandled, *best.restored.copied}
        losses.update(best.lost)
        unused.update({term.key for term in latest.restored.unused})
        mask = mask_sentence(sentence, setting, troubled, losses, unused, names)
        forms = rephrasing.forms(mask.text, setting, copied=Fault.COPIED in best.faults)
        useful = forms if best.faults or best.restored.mishandled or best.lost or best.restored.unused else forms[:1]
        if (form := next((form for form in useful if form not in tried), None)) is None:
            break
        tried.append(form)
        # Context is kept for a fault in one word, but it may be the very cause of a derailed sentence.
        retry = yield from _attempt(mask, form, setting, with_context=not best.faults - {Fault.SHORT, Fault.UNSURE})
        latest = retry
        if best.is_verbatim and retry.is_verbatim:
            continue  # with a capital and a full stop, the same copy could pass for a name
        margin = model.habits.no_copy_margin + model.habits.no_copy_margin_per_word * count_words(mask.text)
        if retry.penalty < best.penalty and not (form.no_copy and retry.score < best.score - margin):
            best = retry

    if Fault.EMPTY in best.faults:
        return Result(untranslated, best.score, [Fault.EMPTY.doubt])
    restored = with_amounts(best.restored, mask) if best.lost else best.restored
    return Result(
        restored.text,
        best.score,
        doubts + _doubts(mask, best._replace(restored=restored)),
        best.with_context,
        best.parts,
        restored.guessed,
    )


def _attempt(
    mask: Mask, form: Form, setting: Setting, *, with_context: bool
) -> Generator[list[Part], list[Output], _Candidate]:
    first, habits = mask.text.split(maxsplit=1)[0], setting.model.habits
    avoided = (first.lower(), first.capitalize()) if form.no_copy else ()
    parts = [Part(part.strip(), with_context, avoided) for part in form.parts]
    outputs = yield parts

    written = (setting.model.source.without_hints(output.text) for output in outputs)
    texts = list(map(without_remark, written, form.parts))
    pairs = list(zip(form.parts, texts, strict=True))
    by_part = [find_faults(part, text, setting.languages, setting.stand_ins) for part, text in pairs]
    faults = set[Fault]().union(*by_part, [Fault.CUT] * any(output.cut for output in outputs))
    if any(_is_unsure(output, habits, short=count_words(mask.text) <= habits.short_words) for output in outputs):
        faults.add(Fault.UNSURE)
    if Fault.EMPTY in faults and not all(Fault.EMPTY in part_faults for part_faults in by_part):
        faults = faults - {Fault.EMPTY} | {Fault.SHORT}
    if any(Fault.LOOP in part_faults or Fault.EMPTY in part_faults for part_faults in by_part):
        texts = [without_loops(text, part) for part, text in pairs]
    whole = rephrasing.joined(mask.text, form, texts, setting)
    if lacks_a_pair(mask.text, whole, setting.languages):
        faults.add(Fault.HALF_A_PAIR)
    restored, score = restore(whole, mask, setting), fmean(output.score for output in outputs)
    lost = mask.facts.missing(restored.text)
    return _Candidate(restored, faults, lost, score, with_context, parts, mask.text, whole)


def _is_unsure(output: Output, habits: Habits, *, short: bool) -> bool:
    if output.target_tokens < MIN_JUDGED_TOKENS:
        return False
    if not short:
        return output.confidence < habits.min_confidence
    # A long invention would dilute its own mean, so its length counts against it.
    surplus = max(1, (output.target_tokens + 1) / (habits.usual_growth * output.source_tokens + 1))
    return output.confidence * surplus < habits.min_confidence_if_short


def _doubts(mask: Mask, chosen: _Candidate) -> list[Doubt]:
    if not (chosen.penalty or chosen.restored.unknown):
        return []
    doubts = [fault.doubt for fault in Fault if fault in chosen.faults]
    if chosen.restored.mishandled:
        listed = ", ".join(dict.fromkeys(chosen.restored.mishandled))
        message = f"The model lost, changed or repeated these, so check where they stand: {listed}"
        doubts.append(_about("protected", message, chosen.restored.mishandled, mask.sentence, chosen.restored.text))
    for is_verb, message in ((False, TERM_PUT_IN), (True, TERM_LEFT_OUT)):
        if terms := [term for term in chosen.restored.unused if term.entry.is_verb == is_verb]:
            listed = ", ".join(dict.fromkeys(term.entry.target for term in terms))
            words = [word for term in terms for word in (term.source, term.text)]
            doubts.append(_about("protected", message + listed, words, mask.sentence, chosen.restored.text))
    if chosen.restored.unknown:
        doubts.append(Doubt(kind="characters", message=UNWRITABLE))
    return doubts + (mask.facts.doubts(chosen.restored.text) if chosen.lost else [])


def _about(kind: DoubtKind, message: str, spans: Sequence[str], source: str, translation: str) -> Doubt:
    """A doubt that points at every occurrence of these spans."""
    in_source, in_translation = (
        tuple(match.span() for match in regex.finditer(r"\L<spans>", text, spans=spans))
        for text in (source, translation)
    )
    return Doubt(kind=kind, message=message, source=in_source, translation=in_translation)

"""The check of meaning within a pass: a doubted sentence gets a second candidate, and a warning if the doubt stays."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from nmt.context.modes import Direct, Items, TranslatedSentence
from nmt.context.word_changes import WordChanges
from nmt.languages.scripts import count_words
from nmt.results import Segment
from nmt.safeguards import fragments, rephrasing
from nmt.safeguards.attempts import Part
from nmt.safeguards.dispatch import Dispatcher, Job, Translated
from nmt.safeguards.faults import Fault
from nmt.safeguards.meaning.scorer import Case, Scorer
from nmt.safeguards.meaning.signals import Evidence, Verdict
from nmt.text_model import Context, Neighbour, Output, Request

MAX_WORDS = 8  # of a sentence that gets a second candidate, which costs as much as the first
MIN_GAIN = 1.0  # in nats, by which the two models together must prefer that candidate


class _Draft(NamedTuple):
    translated: Translated
    context: Context[Neighbour]
    evidence: Sequence[Evidence]  # for those of its parts that could be scored


class Reranked(Direct):
    """Translates as `Direct` does, and then weighs each translation.

    Where context revises drafts, it does so afterwards. So no candidate can undo a revision, and a word that the
    context has chosen is not doubted for being unlikely without it.
    """

    def __init__(self, dispatcher: Dispatcher, advance: Callable[[float], None], scorer: Scorer) -> None:
        super().__init__(dispatcher, advance)
        self._scorer, self._model = scorer, dispatcher.setting.model
        self._drafts: dict[str, dict[str, _Draft]] = {}  # by source, and then by translation

    def translate(self, items: Items, share: float = 1) -> list[TranslatedSentence]:
        return self.weighed(super().translate(items, share))

    def weighed(self, sentences: Sequence[TranslatedSentence]) -> list[TranslatedSentence]:
        chunks = [(chunk, sentence.context) for sentence in sentences for chunk in sentence.chunks]
        cases = [self._case(part.text, chunk.outputs[part]) for chunk, _ in chunks for part in chunk.result.parts]
        evidence = iter(self._scorer.evidence(cases, self.dispatcher.heartbeat))
        drafts = [_Draft(c, context, [*filter(None, islice(evidence, len(c.result.parts)))]) for c, context in chunks]
        doubted = [i for i, draft in enumerate(drafts) if self._deserves_candidate(draft)]
        for i, better in zip(doubted, self._improved([drafts[i] for i in doubted]), strict=True):
            drafts[i] = better
        for draft in drafts:
            self._drafts.setdefault(draft.translated.source, {})[draft.translated.result.translation] = draft
        chosen = (draft.translated for draft in drafts)
        return [sentence._replace(chunks=list(islice(chosen, len(sentence.chunks)))) for sentence in sentences]

    def add_doubts(self, segments: Sequence[Segment]) -> None:
        """For the segments of all chunks that were translated since the last call."""
        for segment in segments:
            drafts = self._drafts[segment.source]
            draft = drafts.get(segment.translation) or next(iter(drafts.values()))  # it has been revised
            doubts = self._verdict(draft, segment.translation).doubts(segment.source, segment.translation)
            if doubts and (doubts[0].source or doubts[0].translation or Fault.UNSURE.doubt not in segment.doubts):
                segment.doubts = [*(doubt for doubt in segment.doubts if doubt != Fault.UNSURE.doubt), *doubts]
                segment.warnings = [doubt.message for doubt in segment.doubts]
        self._drafts = {}

    def _verdict(self, draft: _Draft, translation: str) -> Verdict:
        if not any(part.may_be_doubted for part in draft.evidence):
            return Verdict()
        mask = self.dispatcher.mask(draft.translated.source)
        texts = fragments.without_terms(mask, self.dispatcher.setting, translation)
        return max((part.verdict(*texts) for part in draft.evidence), default=Verdict())

    def _case(self, source: str, output: Output) -> Case:
        return Case(source, output.text, self._model.source.without_hints(output.text))

    def _deserves_candidate(self, draft: _Draft) -> bool:
        """A model alone would only choose its first translation again, so this needs the reverse model's opinion."""
        result = draft.translated.result
        is_short = len(result.parts) == 1 and count_words(result.parts[0].text) <= MAX_WORDS
        return (
            is_short
            and any(part.reverse for part in draft.evidence)
            and self._verdict(draft, result.translation).risk > 1
        )

    def _improved(self, drafts: Sequence[_Draft]) -> list[_Draft]:
        """Each draft, or its second candidate if that is better and has passed the safeguards."""
        if not drafts:
            return []
        heartbeat, requests = self.dispatcher.heartbeat, [_other_request(draft) for draft in drafts]
        outputs = self.dispatcher.outputs(requests)
        cases = [self._case(request.source, output) for request, output in zip(requests, outputs, strict=True)]
        evidence = self._scorer.evidence(cases, heartbeat)
        likelier = {
            i: new
            for i, new in enumerate(evidence)
            if new and new.reverse and new.log_prob > drafts[i].evidence[0].log_prob + MIN_GAIN
        }
        jobs = [self._job(drafts[i], requests[i], outputs[i]) for i in likelier]
        improved = list(drafts)
        for i, job, translated in zip(likelier, jobs, self.dispatcher.translate(jobs), strict=True):
            if self._is_acceptable(translated, drafts[i]):
                improved[i] = _Draft(translated, job.context, [likelier[i]])
        return improved

    def _job(self, draft: _Draft, request: Request, output: Output) -> Job:
        """The sentence once more, as if the model had given this output in place of the chosen one."""
        part, form = _part(draft), rephrasing.Form([request.source])
        if request.source != part.text:
            output = output._replace(text=rephrasing.joined(part.text, form, [output.text], self.dispatcher.setting))
        return Job(draft.translated.source, draft.context, {**draft.translated.outputs, part: output})

    def _is_acceptable(self, translated: Translated, draft: _Draft) -> bool:
        new, old = translated.result, draft.translated.result
        if new.parts != old.parts or not {d.message for d in new.doubts} <= {d.message for d in old.doubts}:
            return False
        if not (old.with_context and (draft.context.window or draft.context.prefix)):
            return True
        # The reverse model reads no context, so it has no say in the pronouns.
        words = self.dispatcher.setting.languages.target.context
        pronouns = words.guessed_pronouns.union(*words.pronoun_genders)
        return not WordChanges(old.translation, new.translation).changes_one_of(pronouns)


def _part(draft: _Draft) -> Part:
    return draft.translated.result.parts[0]


def _other_request(draft: _Draft) -> Request:
    """A full stop, added or removed, often makes a model read a short text anew. Otherwise it must begin elsewhere."""
    part = _part(draft)
    context = draft.context if part.with_context else Context()
    if part.text[-1].isalnum() or (part.text[-1] == "." and part.text[-2:-1].isalnum()):
        return Request(part.text[:-1] if part.text[-1] == "." else part.text + ".", context, part.avoided)
    return Request(part.text, context, (*part.avoided, *draft.translated.outputs[part].text.split()[:1]))

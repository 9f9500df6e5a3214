"""The ways of using context: a sentence is translated in it directly, or drafted alone and then checked in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

from nmt.context.neighbours import Neighbours
from nmt.context.revision import Reviser
from nmt.safeguards.clauses import chunks
from nmt.safeguards.dispatch import Dispatcher, Job, Translated
from nmt.text_model import Context, Neighbour, Request

DRAFT_SHARE = 2 / 3  # of a sentence's work, for reporting progress
# A changed word can change the next sentence, and that one the next. Each round follows such a chain one step.
MAX_ROUNDS = 12

Items = Sequence[tuple[str, Context[Neighbour]]]  # sentences, each with its context


class TranslatedSentence(NamedTuple):
    chunks: Sequence[Translated]  # only an endless sentence has more than one
    context: Context[Neighbour]

    @property
    def translation(self) -> str:
        return " ".join(chunk.result.translation for chunk in self.chunks)


@dataclass
class Direct:
    """The model reads the context while it translates."""

    dispatcher: Dispatcher
    advance: Callable[[float], None]  # is told of each further piece of work done, in sentences

    def translate(self, items: Items, share: float = 1) -> list[TranslatedSentence]:
        """`share` is how much of these sentences' work that is."""
        by_sentence = [[Job(chunk, context) for chunk in chunks(source)] for source, context in items]
        jobs = [job for sentence_jobs in by_sentence for job in sentence_jobs]
        self.dispatcher.heartbeat()
        done = iter(self.dispatcher.translate(jobs, lambda: self.advance(share * len(items) / len(jobs))))
        return [TranslatedSentence(list(islice(done, len(own))), own[0].context) for own in by_sentence]

    def translate_section(self, neighbours: Neighbours, numbers: Sequence[int]) -> list[TranslatedSentence]:
        """With target context a sentence waits for the translations before it, so documents advance side by side."""
        turn = neighbours.position if neighbours.config.reads_target else lambda _: 0
        done: dict[int, TranslatedSentence] = {}
        for _, group in groupby(sorted(numbers, key=turn), turn):
            wave = list(group)
            sentences = self.translate([(neighbours.sources[i], neighbours.context(i)) for i in wave])
            done.update(zip(wave, sentences, strict=True))
            neighbours.translations.update((i, done[i].translation) for i in wave)
        return [done[i] for i in numbers]

    def context_read(self, chunk: Translated, context: Context[Neighbour]) -> list[str]:
        model = self.dispatcher.setting.model
        return max((model.fitting_context(Request(part.text, context)) for part in chunk.parts), key=len, default=[])


@dataclass
class Drafted:
    """All sentences are drafted alone and at once. Checkers then read each draft in its context."""

    drafter: Direct
    reviser: Reviser

    def translate(self, items: Items) -> list[TranslatedSentence]:
        if any(context.window is None for _, context in items):  # there is no context branch to check a draft with
            return self.drafter.translate(items)
        drafts = self._draft([source for source, _ in items])
        return self._revise(drafts, [context for _, context in items])

    def translate_section(self, neighbours: Neighbours, numbers: Sequence[int]) -> list[TranslatedSentence]:
        """A draft is checked again whenever a revision has changed its context."""
        drafts = dict(zip(numbers, self._draft([neighbours.sources[i] for i in numbers]), strict=True))
        latest, changed, suspects = dict(drafts), list(numbers), list(numbers)
        for _ in range(MAX_ROUNDS):
            neighbours.translations.update((i, latest[i].translation) for i in changed)
            stale = {i: context for i in suspects if (context := neighbours.context(i)) != latest[i].context}
            if not (changed := list(stale)):
                break
            latest.update(zip(changed, self._revise([drafts[i] for i in changed], [*stale.values()]), strict=True))
            suspects = sorted({reader for i in changed for reader in neighbours.readers(i) if reader in drafts})
        return list(latest.values())

    def context_read(self, chunk: Translated, context: Context[Neighbour]) -> list[str]:
        return self.reviser.context_read(chunk, context)

    def _draft(self, sources: Sequence[str]) -> list[TranslatedSentence]:
        return self.drafter.translate([(source, Context()) for source in sources], DRAFT_SHARE)

    def _revise(
        self, drafts: Sequence[TranslatedSentence], contexts: Sequence[Context[Neighbour]]
    ) -> list[TranslatedSentence]:
        pairs = list(zip(drafts, contexts, strict=True))
        revised = iter(self.reviser.revise([(chunk, context) for draft, context in pairs for chunk in draft.chunks]))
        return [TranslatedSentence(list(islice(revised, len(draft.chunks))), context) for draft, context in pairs]

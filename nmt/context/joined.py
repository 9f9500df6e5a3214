"""Context for a model that was trained on single sentences.

The model reads the sentence before and the sentence as one text, and is forced to begin with the translation before.
What it writes after that replaces the draft, unless it has lost words or taken some from the context.
"""

from collections.abc import Sequence

from nmt.context.revision import Draft
from nmt.context.word_changes import WordChanges, words
from nmt.languages import scripts
from nmt.languages.profile import Words
from nmt.safeguards import casing
from nmt.safeguards.dispatch import Dispatcher
from nmt.text_model import Output, Request, wait_for

FINAL_MARKS = ".!?…:;,。！？"


class JoinedContext:
    def __init__(self, dispatcher: Dispatcher, joint: str) -> None:
        """`joint` replaces the final mark of the sentence before. If it is empty, that mark stays."""
        self._dispatcher, self._model, self._joint = dispatcher, dispatcher.setting.model, joint
        self._source_words, self._target_words = (language.context for language in dispatcher.setting.languages)

    def context_read(self, draft: Draft) -> list[str]:
        window, prefix = draft.context
        if not (window and prefix and prefix[-1].text and self._can_matter(draft)):
            return []
        shown = window[-1].shown
        is_usable = any(map(str.isalpha, shown)) and self._model.count_tokens(shown) <= self._model.max_tokens
        return [window[-1].text, prefix[-1].text] if is_usable else []

    def check(self, drafts: Sequence[Draft]) -> list[Output]:
        """If the model damages a sentence, it gets one more try with the sentence before left as it was."""
        outputs = [draft.output for draft in drafts]
        waiting = {i: read for i, draft in enumerate(drafts) if (read := self.context_read(draft))}
        for joint in dict.fromkeys([self._joint, ""]) if waiting else ():
            requests = {i: self._request(drafts[i].source, *read, joint=joint) for i, read in waiting.items()}
            joined = wait_for(self._model.translate([*requests.values()]), self._dispatcher.heartbeat)
            for (i, request), output in zip(requests.items(), joined, strict=True):
                changes = WordChanges(outputs[i].text, output.continuation)
                if output.cut or self._is_damaged(changes, request.beginning or ""):
                    continue
                del waiting[i]
                if self._is_due_to_context(changes, drafts[i]):
                    outputs[i] = outputs[i]._replace(text=_with_capital_of(outputs[i].text, output.continuation))
        return outputs

    def _request(self, source: str, before: str, translation_before: str, *, joint: str) -> Request:
        def with_joint(sentence: str) -> str:
            return sentence.rstrip(FINAL_MARKS) + scripts.mark_after(sentence, joint) if joint else sentence

        both = scripts.join_sentences([with_joint(self._dispatcher.shown(before)), source])
        return Request(both, beginning=with_joint(self._dispatcher.shown_translation(before, translation_before)))

    def _can_matter(self, draft: Draft) -> bool:
        """Joining costs twice as much as a draft. If neither profile lists its cues, every sentence is joined."""
        open_pronouns, guessed = self._source_words.open_pronouns, self._target_words.guessed_pronouns
        if not (self._source_words.gender_cues or open_pronouns or guessed):
            return True
        return (
            _has_any(draft.source, open_pronouns)
            or _has_any(draft.output.text, guessed)
            or self._follows_gender_cue(draft)
        )

    def _follows_gender_cue(self, draft: Draft) -> bool:
        return any(_has_any(s.text, self._source_words.gender_cues) for s in draft.context.window or ())

    def _is_damaged(self, changes: WordChanges, translation_before: str) -> bool:
        leaks = changes.takes_words_from(translation_before, self._target_words.guessed_pronouns)
        return leaks or not changes.new or changes.drops_words(self._target_words.optional_words)

    def _is_due_to_context(self, changes: WordChanges, draft: Draft) -> bool:
        """Joining also rewords freely, which gains nothing."""
        if guessed := self._target_words.guessed_pronouns:
            return changes.changes_one_of(guessed)
        return changes.changes_a_form() or self._follows_gender_cue(draft)


def _has_any(text: str, listed: Words) -> bool:
    return bool(listed) and not listed.isdisjoint(words(text))


def _with_capital_of(draft: str, text: str) -> str:
    """After a comma the model goes on with a small letter."""
    return casing.capitalise(text) if casing.capitalise(draft) == draft else text

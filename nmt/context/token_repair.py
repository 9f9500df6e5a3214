"""Checking a draft token by token, with a model that was trained to read context.

The checker scores the draft in its context. At the first token that the context makes much less likely, the checker's
own choice is put in, and the drafter writes the rest again. So context changes the words that depend on it, and the
words that must agree with those, but has no say in the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from nmt.context.revision import Draft
from nmt.context.windows import ContextConfig
from nmt.languages.profile import Language
from nmt.safeguards.dispatch import Dispatcher
from nmt.text_model import UNKNOWN, Alternative, Output, Request, TextModel, TokenScores, wait_for

MAX_REPAIRS = 4  # tokens of one sentence

_WORD = regex.compile(r"\w+|$")


class AllowedChanges:
    """The words and suffixes that context may change. The checker's other preferences are mostly noise."""

    def __init__(self, listed: str, language: Language) -> None:
        self._listed, self._language = set(listed.lower().split()), language

    def allow(self, old: str, new: str, offset: int, *, unfinished: bool = False) -> bool:
        """The two texts first differ at `offset`. If `new` is `unfinished`, its last word may still grow."""
        start = min(text.rfind(" ", 0, offset + 1) + 1 for text in (old, new))
        before, after = (_WORD.findall(text[start:].replace(UNKNOWN, "").lower())[0] for text in (old, new))
        if not self._listed or (after.startswith(before) and f"-{after[len(before) :]}" in self._listed):
            return True
        fits = any(word.startswith(after) for word in self._listed) if unfinished else after in self._listed
        return fits and before in self._listed - {after}

    def inflected(self, beginning: str, offset: int) -> str:
        """If the text from `offset` on is a listed suffix, it replaces the ending of the word that it follows."""
        start, suffix = beginning.rfind(" ") + 1, beginning[offset:]
        noun = beginning[start:offset].replace(UNKNOWN, "X")  # the unknown token stands for some letter
        stem = regex.fullmatch(self._language.inflection.stem_before_suffix, noun)
        return beginning[: start + stem.end(1)] + suffix if stem and f"-{suffix}" in self._listed else beginning


@dataclass
class _Repair:
    draft: Draft
    output: Output  # as it stands
    settled: int = 0  # characters at the start of the output that are not questioned again


class TokenRepair:
    def __init__(self, dispatcher: Dispatcher, checker: TextModel, config: ContextConfig) -> None:
        """The dispatcher's model is the drafter."""
        self._checker, self._config = checker, config
        self._drafter, self._heartbeat = dispatcher.setting.model, dispatcher.heartbeat
        self._changes = AllowedChanges(config.mended, dispatcher.setting.languages.target)

    def context_read(self, draft: Draft) -> list[str]:
        return self._checker.fitting_context(Request(draft.source, draft.context))

    def check(self, drafts: Sequence[Draft]) -> list[Output]:
        repairs = [_Repair(draft, draft.output) for draft in drafts]
        unsettled = [r for r in repairs if self._is_worth_checking(r.draft) and self.context_read(r.draft)]
        for _ in range(MAX_REPAIRS):
            unsettled = unsettled and self._repair_one_token(unsettled)
        return [repair.output for repair in repairs]

    def _is_worth_checking(self, draft: Draft) -> bool:
        """A check costs nearly as much as a draft, and most sentences have no word that context could change."""

        def has(text: str, words: str) -> bool:
            return not set(words.lower().split()).isdisjoint(_WORD.findall(text.lower()))

        config, (window, prefix) = self._config, draft.context
        before = " ".join(sentence.text for sentence in (*(window or ()), *prefix))
        always = not (config.checked_with or config.checked_after)
        return always or has(draft.sentence, config.checked_with) or has(before, config.checked_after)

    def _repair_one_token(self, repairs: Sequence[_Repair]) -> list[_Repair]:
        """Returns those in which a token was doubted, since they may have another."""
        repairs = [repair for repair in repairs if repair.settled < len(repair.output.text)]
        pairs = [(Request(r.draft.source, r.draft.context), r.output.text) for r in repairs]
        scores = zip(repairs, self._checker.score(pairs, self._heartbeat), self._alone(repairs), strict=True)
        doubted = [(r, choice) for r, in_context, alone in scores if (choice := self._doubt(r, in_context, alone))]

        beginnings = [self._changes.inflected(choice.beginning, choice.offset) for _, choice in doubted]
        # The token that is put in counts as being as likely as the one that it replaces.
        requests = [
            Request(repair.draft.source, beginning=beginning, beginning_log_probs=repair.output.log_probs)
            for (repair, _), beginning in zip(doubted, beginnings, strict=True)
        ]
        completed = wait_for(self._drafter.translate(requests), self._heartbeat)
        for (repair, choice), beginning, output in zip(doubted, beginnings, completed, strict=True):
            repair.settled = choice.offset + 1
            uninflected = choice.beginning + output.text[len(beginning) :]
            if self._changes.allow(repair.output.text, uninflected, choice.offset):
                repair.output, repair.settled = output, len(beginning)
        return [repair for repair, _ in doubted]

    def _alone(self, repairs: Sequence[_Repair]) -> list[Sequence[float]]:
        """The log-probabilities of each output's tokens without context, in the checker's vocabulary."""
        if self._checker.target is self._drafter.target:
            return [repair.output.log_probs for repair in repairs]
        pairs = [(Request(repair.draft.source), repair.output.text) for repair in repairs]
        return [scores.log_probs if scores else () for scores in self._checker.score(pairs, self._heartbeat)]

    def _doubt(self, repair: _Repair, in_context: TokenScores | None, alone: Sequence[float]) -> Alternative | None:
        """The checker's choice for the first token that the context speaks against, if that change is allowed."""
        if in_context is None:
            return None
        for choice in in_context.alternatives:
            if choice.offset < repair.settled or choice.token >= len(alone):
                continue
            is_doubted = alone[choice.token] - in_context.log_probs[choice.token] > self._config.redo_margin
            if is_doubted and self._changes.allow(repair.output.text, choice.beginning, choice.offset, unfinished=True):
                return choice
        return None

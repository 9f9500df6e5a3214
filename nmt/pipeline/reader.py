"""Telling the reader from a third person where a sentence's first word could be either, as `Sie` can.

A model mostly takes it for a third person. In a text that addresses its reader politely, it seldom is one, unless the
sentence before has named someone.
"""

from collections.abc import Sequence
from functools import cached_property

import regex

from nmt.document.spans import Edit
from nmt.languages.addressing import whole_words
from nmt.languages.pair import LanguagePair
from nmt.pipeline.register import unquoted
from nmt.pipeline.segments import with_edits
from nmt.results import Doubt, Segment

EITHER = "Check whether “{}” means the reader or someone else."
SENTENCES_PER_ADDRESS = 10  # a text with fewer polite pronouns, such as a report, has no reader to speak of


class Reader:
    """It is given each segment of one document in turn."""

    def __init__(self, languages: LanguagePair, sentences: Sequence[str]) -> None:
        self._languages, self._sentences, self._before = languages, sentences, ""

    def settled(self, segment: Segment) -> Segment:
        source, third = self._languages.source.addressing, self._languages.target.addressing.third_person
        if not (third and source.open_start and segment.source.strip()):
            return segment
        before, self._before = self._before, segment.translation
        opening = regex.match(source.open_start, segment.source) if segment.origin == "model" else None
        words = list(whole_words("|".join(third.as_reader)).finditer(segment.translation)) if opening else []
        if not (opening and words and words[0].start() == 0 and self._is_addressed):
            return segment
        people, things = (whole_words(named).search(before) is not None for named in (third.people, third.things))
        is_named = people or (things and not (opening["of_people"] or opening["owned"]))
        is_sure = opening["of_things"] if is_named else opening["of_people"] or (opening["owned"] and not things)
        if not is_sure:
            message, ranges = EITHER.format(opening["word"]), (opening.span("word"),)
            doubt = Doubt(kind="meaning", message=message, source=ranges, translation=(words[0].span(),))
            segment = segment.with_doubts([*segment.doubts, doubt])
        if is_named:
            self._before = before  # the pronoun itself names no one
            return segment
        forms = [third.as_reader[word[0].lower()] for word in words]
        forms[0] = forms[0].capitalize()
        segment = with_edits(segment, [Edit(*word.span(), form) for word, form in zip(words, forms, strict=True)])
        self._before = segment.translation
        return segment

    @cached_property
    def _is_addressed(self) -> bool:
        cues, texts = self._languages.source.addressing.formal, unquoted(self._sentences, self._languages)
        addresses = sum(whole_words(f"{cues.pronouns}|^{cues.salutation}").search(text) is not None for text in texts)
        return addresses * SENTENCES_PER_ADDRESS >= len(texts) > 0

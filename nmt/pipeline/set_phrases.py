"""Taking labels, commands and the formulas of letters out of a model's hands, and putting them back."""

from collections.abc import Callable, Collection
from functools import cache, partial
from typing import NamedTuple

import regex

from nmt.document.spans import Edit
from nmt.languages import cldr
from nmt.languages.pair import LanguagePair
from nmt.languages.phrases import phrases
from nmt.pipeline.segments import with_edits
from nmt.pipeline.shortcut_marks import MAX_LABEL_CHARACTERS, with_shortcut, without_shortcut
from nmt.results import Segment
from nmt.safeguards.casing import capitalise
from nmt.safeguards.protected import peel

MIN_TERM_IN_WORD = 4  # letters of a glossary term that counts inside a longer word too
_AFTER_LABEL = regex.compile(r"(?r)(?:\s*(?::|\.\.\.|[…*>»→]))*")
_BEFORE_VALUE = regex.compile(r"([^:]{2,40})(: +)(?=\S)")
_MARKS = regex.compile(r" ?([,;:!.]?)(\s*)")


class Parts(NamedTuple):
    """A sentence as the model gets it, and what has been taken off it."""

    text: str
    translation: str | None = None  # of `text`, if a set phrase gives it
    opening: tuple[str, str] = ("", "")  # what stood before `text`, and its translation
    ending: tuple[str, str] = ("", "")  # likewise after it
    is_object: bool = False  # of a command, whose verb is in the opening or the ending
    shortcut: Edit | None = None  # puts the mark of a keyboard shortcut back into the sentence
    greets: bool = False  # it is, or begins with, a salutation that runs on into a sentence


class SetPhrases:
    """It belongs to one document. A phrase that holds a term of the glossary is left to the model."""

    def __init__(self, languages: LanguagePair, terms: Collection[str], is_informal: Callable[[], bool]) -> None:
        """`is_informal` is asked only for a formula that has two forms."""
        self._source, self._target = languages
        self._phrases, self._is_informal = phrases(languages), is_informal
        self._has_term = cache(partial(_has_term, terms))
        self._after_salutation = False

    def parts(self, sentence: str) -> Parts:
        text, shortcut = without_shortcut(sentence, self._label)
        if label := self._label(text):
            return Parts(text, label, shortcut=shortcut)
        if (command := self._command(text)) or shortcut:
            return (command or Parts(text))._replace(shortcut=shortcut)
        if (field := _BEFORE_VALUE.match(text)) and (label := self._label(field[1])):
            return Parts(text[field.end() :], opening=(field[0], label + field[2]))
        return self._with_formulas(text)

    def restored(self, sentence: str, parts: Parts, segment: Segment) -> Segment:
        """It is given each sentence of the document in turn, with the segment for the text of its parts."""
        follows = self._after_salutation
        if sentence.strip():
            self._after_salutation = parts.greets and parts.translation is not None
        if segment.origin == "memory":
            return segment.model_copy(update={"source": sentence})
        if segment.origin == "model" and parts.translation is None:
            segment = self._without_article(segment, parts)
            if follows or (parts.greets and parts.opening[0]):
                segment = self._continuing(segment, on_new_line=not parts.opening[0])
        if parts.is_object:
            segment = self._as_object(segment)
        if parts.opening[0] or parts.ending[0]:
            in_source, in_translation = (
                [Edit(0, 0, opening), Edit(len(text), len(text), ending)]
                for text, opening, ending in zip(
                    (segment.source, segment.translation), parts.opening, parts.ending, strict=True
                )
            )
            segment = with_edits(segment, in_translation, in_source).model_copy(update={"origin": "model"})
        segment = with_shortcut(segment, parts.shortcut) if parts.shortcut else segment
        return segment.model_copy(update={"source": sentence}) if parts.is_object else segment

    def _label(self, text: str) -> str | None:
        if len(text) > MAX_LABEL_CHARACTERS:
            return None
        head, core, tail = peel(text)
        end = next(_AFTER_LABEL.finditer(core)).start()
        label = self._phrases.label(core[:end])
        return head + label + core[end:] + tail if label and not self._has_term(core[:end]) else None

    def _command(self, text: str) -> Parts | None:
        """The model gets the object alone. It would make a sentence of the whole, or take its verb for a noun."""
        if len(text) > MAX_LABEL_CHARACTERS:
            return None
        head, core, _ = peel(text)
        command = self._phrases.command(core[: next(_AFTER_LABEL.finditer(core)).start()])
        if not command or self._has_term(core[: command.start] + core[command.end :]):
            return None
        before, thing = head + core[: command.start], core[command.start : command.end]
        after = text[len(before) + len(thing) :]
        marks = regex.sub(r"^[\p{L} ]*\p{L}", "", after)
        verb_first = self._target.commands.verb_first
        opening, ending = (f"{command.verb} ", "") if verb_first else ("", f" {command.verb}")
        # A model takes a lone word in small letters for the rest of a sentence.
        thing = capitalise(thing) if len(capitalise(thing)) == len(thing) else thing
        label = self._label(thing)
        noun = None if label and regex.search(self._target.commands.infinitive, label) else label
        return Parts(thing, noun, (before, head + opening), (after, ending + marks), True)

    def _as_object(self, segment: Segment) -> Segment:
        """After the verb, only a word that the model has copied keeps its capital, since it may be a name."""
        text, commands = segment.translation, self._target.commands
        first = text.split()[0]
        if not commands.verb_first:
            text = capitalise(text)
        elif first[1:] == first[1:].lower() and first not in segment.source.split():
            text = text[0].lower() + text[1:]
        return _reworded(segment, commands.as_object(text))

    def _without_article(self, segment: Segment, parts: Parts) -> Segment:
        """Models like to put an article before a label that has none. An adjective's ending may depend on it."""
        source, (first, *rest) = parts.text.split(), segment.translation.split(" ")
        opener = source[0] if source else ""
        is_counted = opener.isdigit() or opener.lower() in cldr.spelled_numbers(self._source.code)
        has_article = not self._source.commands.articles or opener.title() in self._source.splitting.openers
        is_label = len(source) <= 2 and parts.text[-1:].isalpha() and not (is_counted or has_article)
        is_alone = len(rest) == 1 or (rest and not self._target.inflection.declines_adjectives)
        if not (is_label and is_alone and first.lower() in self._target.commands.articles):
            return segment
        return with_edits(segment, [Edit(0, len(first) + 2, rest[0][:1].upper())])

    def _with_formulas(self, text: str) -> Parts:
        """A letter may greet several people in a row, and its first sentence may follow on the same line."""
        done, written, kind = 0, "", ""
        while formula := self._phrases.formula(text[done:], self._is_informal):
            marks = _MARKS.match(text, done + formula.end)
            assert marks is not None
            is_last = marks.end() == len(text)
            fits = formula.kind == (kind or formula.kind) and (is_last or (marks[2] and formula.kind != "other"))
            if not fits or (not done and not text[0].isupper()) or self._has_term(text[done : done + formula.end]):
                break
            mark = self._final_mark(formula.kind, marks[1]) if is_last else marks[1]
            phrase = formula.translation[0].lower() + formula.translation[1:] if done else formula.translation
            done, written, kind = marks.end(), written + phrase + mark + marks[2], formula.kind
        greets = kind == "salutation" and written.rstrip().endswith(",")
        if done == len(text):
            return Parts(text, written or None, greets=greets)
        return Parts(text[done:], opening=(text[:done], written), greets=greets)

    def _final_mark(self, kind: str, mark: str) -> str:
        if kind == "closing" and mark in ("", ",") and (usual := self._target.writing.after_closing) is not None:
            return usual
        return "," if kind == "salutation" and mark in (":", ";") else mark

    def _continuing(self, segment: Segment, *, on_new_line: bool) -> Segment:
        """Languages differ in whether the sentence after a salutation begins with a capital."""
        text, words, writing = segment.translation, self._target.splitting, self._target.writing
        small = (words.openers | writing.letter_openers) - words.polite_forms
        if on_new_line and writing.capital_after_salutation:
            text = capitalise(text)
        elif (first := regex.match(r"\p{L}{2,}", text)) and first[0] in small:
            text = first[0].lower() + text[first.end() :]
        return _reworded(segment, text)


def _has_term(terms: Collection[str], phrase: str) -> bool:
    phrase = phrase.casefold()
    found = (term for term in map(str.casefold, terms) if term in phrase)
    return any(len(term) >= MIN_TERM_IN_WORD or term in phrase.split() for term in found)


def _reworded(segment: Segment, text: str) -> Segment:
    """For a change of single letters, which moves no doubt."""
    return segment.model_copy(update={"translation": text}) if len(text) == len(segment.translation) else segment

"""Other forms in which a sentence can be given to the model, and joining the translations of its parts."""

import unicodedata
from itertools import pairwise
from typing import NamedTuple

import regex

from nmt.document.sentences import later_starts
from nmt.document.spans import Edit, edited
from nmt.languages import scripts
from nmt.languages.profile import Language
from nmt.prefilter import Prefiltered
from nmt.safeguards import casing, slashes
from nmt.safeguards.clauses import long_clauses, split_to_fit
from nmt.safeguards.quotation_marks import find_marks
from nmt.safeguards.setting import Setting

CLAUSE_SHARES = (0.8, 0.45)  # of the sentence's tokens, the most that one part may have
_CLAUSE_LETTER = Prefiltered(r"(?<!\S)\(([a-z]|[ivx]{2,4})\) ", sign=r"\(")
_HALF_BRACKETED = regex.compile(r"\([^()]*+\)(*SKIP)(*FAIL)|(?<!\S)([a-z]|[ivx]{2,4})\) ")
_FINAL_MARKS = regex.compile(r"""[.,;:!?…。，]+(?=["”“’»«]?$)""")  # a model may also close a quotation after them


class Form(NamedTuple):
    parts: list[str]  # each is translated on its own
    no_copy: bool = False  # the output may not begin with the source's first word
    worded: bool = False  # words stand in place of slashes
    aside: bool = False  # the last part was in brackets within the others


def fitted(text: str, setting: Setting, limit: int | None = None) -> list[str]:
    """Parts of at most `limit` tokens, which by default is the model's own limit."""
    return split_to_fit(text, setting.model.count_tokens, limit or setting.model.max_tokens, setting.languages)


def usual_form(text: str, setting: Setting) -> Form:
    """What a caller passes as one sentence may be two, and models tend to stop after the first."""
    starts = [0, *later_starts(text, setting.languages.source.code), len(text)]
    clauses = (clause for start, end in pairwise(starts) for clause in long_clauses(text[start:end], setting.languages))
    return Form([part for clause in clauses for part in fitted(clause, setting)])


def forms(text: str, setting: Setting, *, copied: bool) -> list[Form]:
    """The most promising form comes first. `copied` says that the model has left the text untranslated."""
    tokens, found = setting.model.count_tokens(text), [usual_form(text, setting)]
    found += _without_slashes(text, setting)
    for share in CLAUSE_SHARES:
        parts = fitted(text, setting, max(4, min(setting.model.max_tokens, int(share * tokens))))
        if len(parts) > 1 and all(_ends_clause(part) for part in parts[:-1]):
            found.append(Form(parts))
    # Models learn from whole sentences, and often copy a fragment or add to it. So a full stop is added or removed.
    other = casing.capitalise(text) + "." if text[-1].isalnum() else text.removesuffix(".")
    found.append(Form(fitted(other, setting)))
    if copied:
        found.insert(2, Form(fitted(other if text[-1].isalnum() else text, setting), no_copy=True))
        # A model may take a quotation for a title. Its marks are put back when the output is restored.
        if marks := find_marks(text, setting.languages):
            parted = (text[mark.start - 1 : mark.start].isalnum() and text[mark.end :][:1].isalnum() for mark in marks)
            edits = (Edit(mark.start, mark.end, " " * space) for mark, space in zip(marks, parted, strict=True))
            found.insert(1, usual_form(edited(text, edits), setting))
    return found


def joined(text: str, form: Form, outputs: list[str], setting: Setting) -> str:
    """The model makes a sentence of each part, so the punctuation and letter case of `text` are put back."""
    if form.aside:
        return _with_aside(text, form, outputs, setting)
    repaired = []
    for place, (part, output) in enumerate(zip(map(str.rstrip, form.parts), outputs, strict=True)):
        if place < len(outputs) - 1 and (ending := regex.search(r"(?<=\w)$|[,;:，、；：]$", part)):
            mark = unicodedata.normalize("NFKC", ending[0].replace("、", ","))
            output = _FINAL_MARKS.sub("", output) + scripts.mark_after(output, mark)
        if place and part[:1].islower():
            one_letter = setting.languages.either(lambda language: language.spelling.one_letter_words)
            first_word = rf"^(?:\p{{Lu}}\p{{Ll}}+|{one_letter})\b"
            output = regex.sub(first_word, lambda word: setting.target_casing.usual(word[0]), output)
        repaired.append(output)
    whole = scripts.join_sentences(filter(None, repaired))
    # A model writes the letter of a clause in a list with one bracket, or with two, as it likes.
    letters = {letter[1] for letter in _CLAUSE_LETTER.finditer(text)}
    whole = _HALF_BRACKETED.sub(lambda letter: "(" * (letter[1] in letters) + letter[0], whole) if letters else whole
    whole = slashes.with_slashes(text, whole, setting.languages) if form.worded else whole
    if text[-1].isalnum():
        return _without_final_mark(whole, setting.languages.target)
    if form.parts[-1].endswith(".") or not text.endswith("."):
        return whole
    stop = scripts.mark_after(whole, ".")
    return whole.removesuffix(stop) + stop


def _without_final_mark(text: str, language: Language) -> str:
    """A heading or a cell gets no full stop that it did not have, unless that ends an abbreviation."""
    word, known = regex.split(r"[\s(]", text)[-1].removesuffix("."), language.splitting
    is_abbreviation = word.lower() in known.leading_abbreviations or regex.fullmatch(
        rf"{known.trailing_abbreviations}|(?:\p{{L}}{{1,2}}\.)+\p{{L}}", word
    )
    return text if is_abbreviation else regex.sub(r"(?<=[^.!])[.!。]$", "", text)


def _without_slashes(text: str, setting: Setting) -> list[Form]:
    worded = slashes.with_words(text, setting.languages)
    found = [usual_form(wording, setting)._replace(worded=True) for wording in worded]
    if apart := slashes.pair_in_brackets(text, setting.languages):
        rest, aside = ([*slashes.with_words(part, setting.languages), part][0] for part in apart)
        if setting.model.count_tokens(f"({aside})") <= setting.model.max_tokens:
            found.insert(1, Form([*usual_form(rest, setting).parts, f"({aside})"], worded=True, aside=True))
    return found


def _with_aside(text: str, form: Form, outputs: list[str], setting: Setting) -> str:
    """The brackets go to the end of the sentence, where they split no phrase."""
    rest, aside = slashes.pair_in_brackets(text, setting.languages) or (text, "")
    sentence = joined(rest, Form(form.parts[:-1], worded=True), outputs[:-1], setting)
    inside = joined(aside, Form([aside], worded=True), [outputs[-1].strip("(). ")], setting)
    inside = regex.sub(r"^\p{Lu}\p{Ll}+\b", lambda word: setting.target_casing.usual(word[0]), inside)
    end = len(sentence.rstrip(".!?:"))
    return f"{sentence[:end]} ({inside}){sentence[end:]}"


def _ends_clause(part: str) -> bool:
    return regex.search(r"\p{P}\s$", part) is not None or scripts.ends_in_wide_mark(part)

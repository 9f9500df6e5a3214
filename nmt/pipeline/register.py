"""Settling the register in which a document addresses its reader. Only the source is read, and no model."""

from collections.abc import Sequence

from nmt.document.spans import Edit, Range, edited
from nmt.errors import InputError
from nmt.languages.addressing import Cues, Register, whole_words
from nmt.languages.codes import language_name
from nmt.languages.pair import LanguagePair
from nmt.languages.profile import Language, profile
from nmt.pipeline.quotations import LONGEST_QUOTATION
from nmt.results import Formality
from nmt.safeguards.facts.names import given_names
from nmt.safeguards.quotation_marks import find_marks

SENTENCES_READ = 2000
LETTERHEAD = 20  # sentences, lines and cells that may stand before a salutation
MAJORITY = 3  # times as many sentences with one pronoun as with the other
SHORT_TEXT = 12  # sentences; one chatty word does not make a longer text informal
SENTENCES_PER_HINT = 40


class QuotedSpeech:
    """It is given each sentence of one document in turn, since a quotation may run over many of them."""

    def __init__(self, languages: LanguagePair) -> None:
        self._languages = languages
        self._single: bool | None = None  # the kind of the open quotation's mark
        self._sentences = 0  # since it was opened

    def ranges(self, sentence: str) -> list[Range]:
        self._sentences += 1
        if self._sentences > LONGEST_QUOTATION:
            self._single = None
        found, start = [], 0
        for mark in find_marks(sentence, self._languages, inside=bool(self._single)):
            if self._single is None and mark.opens:
                self._single, self._sentences, start = mark.single, 0, mark.start
            elif self._single in (None, mark.single) and not mark.opens:  # its opening mark may be missing
                found.append((start, mark.end))
                self._single, start = None, mark.end
        return found if self._single is None else [*found, (start, len(sentence))]


def unquoted(sentences: Sequence[str], languages: LanguagePair) -> list[str]:
    """A document's first sentences without their quoted speech."""
    speech = QuotedSpeech(languages)
    return [
        edited(sentence, (Edit(start, end, " ") for start, end in speech.ranges(sentence)))
        for sentence in sentences[:SENTENCES_READ]
        if sentence.strip()
    ]


def document_register(sentences: Sequence[str], languages: LanguagePair, formality: Formality) -> Register | None:
    """The source's own pronouns decide first, then its salutation, and then its wording. Quoted speech does not count.

    A text without cues is formal. None leaves the choice to the model: in a single sentence without cues, and in a
    text whose own pronouns are of both registers, as a dialogue's are.
    """
    if formality != "auto":
        return formality
    cues, texts = languages.source.addressing, unquoted(sentences, languages)
    if any(map(whole_words(f"{cues.formal.pronouns}|{cues.informal.pronouns}").search, texts)):
        return own_register(texts, languages.source)
    for text in texts[:LETTERHEAD]:
        if _greets(cues.formal, text, languages):
            return "formal"
        if _greets(cues.informal, text, languages):
            return "informal"
    informal = _count(cues.informal.wording, texts)
    if not informal and len(texts) > 1:
        return "formal"
    formal = _count(cues.formal.wording, texts)
    if informal > formal and len(texts) <= (SHORT_TEXT if informal == 1 else informal * SENTENCES_PER_HINT):
        return "informal"
    return "formal" if formal or len(texts) > 1 else None


def own_register(sentences: Sequence[str], source: Language) -> Register | None:
    """The register of the source's own pronouns, if nearly all of them have the same one."""
    cues = source.addressing
    informal = _count(cues.informal.pronouns, sentences)
    formal = _count(cues.formal.pronouns, [s for s in sentences if not _count(cues.informal.pronouns, [s])])
    # Beside informal pronouns, a formal one that is also a plural is probably that, unless the text has a title.
    if informal >= formal and not _count(cues.formal.salutation, sentences):
        formal -= min(formal, _count(cues.plural, sentences))
    return "informal" if informal > MAJORITY * formal else "formal" if formal > MAJORITY * informal else None


def addresses_group(sentences: Sequence[str], languages: LanguagePair) -> bool:
    """Whether the salutation is to several people."""
    cues = languages.source.addressing
    salutations = (text for text in sentences[:LETTERHEAD] if _greets(cues.informal, text, languages))
    return cues.clues(next(salutations, "")).has("group")


def check_formality(formality: Formality, target_lang: str) -> None:
    """A language without registers takes any value."""
    addressing = profile(target_lang).addressing
    if formality != "auto" and addressing.has_registers and not addressing.rewrite:
        raise InputError(f"formality: {formality} is not supported for {language_name(target_lang)}. Leave it out.")


def _greets(cues: Cues, text: str, languages: LanguagePair) -> bool:
    match = whole_words(cues.salutation).match(text.strip())
    name = match and match.groupdict().get("name")
    return bool(match) and (not name or name.title() in given_names(languages) | languages.source.ambiguous_names)


def _count(pattern: str, texts: Sequence[str]) -> int:
    return sum(whole_words(pattern).search(text) is not None for text in texts)

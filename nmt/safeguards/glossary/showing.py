"""How each attempt shows a term to the model. A term that the output lacks is shown the next way.

1. The model reads the source word, and may come upon the term by itself. Its grammar is then at its best.
2. It reads the target term in the source word's place, already in the right number, and fits the sentence to it.
3. It reads a proxy: a common word that inflects as the term does, and that the term replaces afterwards.
4. It reads a stand-in, as for a protected span. This is no way for a verb.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

from nmt.document.spans import Edit, edited
from nmt.languages.inflection import Form, Tag
from nmt.languages.pair import LanguagePair
from nmt.safeguards.glossary.matching import Occurrence, is_inflected
from nmt.safeguards.glossary.terms import Term, pattern
from nmt.safeguards.pieces import Pieces, rejoined, split_in_context
from nmt.safeguards.protected import Found, Kept
from nmt.safeguards.setting import Setting

_LEFT_OUT = Kept("")


def with_terms(pieces: Pieces, setting: Setting, failures: Mapping[str, int]) -> Pieces:
    """`failures` counts, by a term's key, the attempts that did not use it."""
    if not setting.glossary:
        return pieces
    pieces = split_in_context(pieces, partial(_terms, setting=setting, failures=failures))
    return _with_compounds_opened([piece for piece in pieces if piece is not _LEFT_OUT])


def _terms(text: str, setting: Setting, failures: Mapping[str, int]) -> Found:
    found = [_with_number(occurrence, setting.languages) for occurrence in setting.glossary.find(text)]
    rest = edited(text, (Edit(occurrence.start, occurrence.end, " ") for occurrence in found))
    is_translated = sum(map(str.isalpha, rest)) > 1  # terms alone need no model
    spans: list[tuple[int, int, Kept]] = []
    taken = text.lower()  # the words that cannot serve as a proxy
    for number, occurrence in enumerate(found):
        # The parts of one compound go the same way.
        parts = [
            o for o in found[max(0, number - 1) : number + 2] if o.start <= occurrence.end and o.end >= occurrence.start
        ]
        attempt = max(failures.get(part.entry.target, 0) for part in parts)
        term = _term(occurrence, text, setting.languages)
        ways = list(_ways(term, occurrence, setting, taken)) if is_translated else []
        ways = ways or [replace(term, shown=term.text)]
        term = ways[min(attempt, len(ways) - 1)]
        if term.shown and not setting.model.source.reads(term.shown):
            term = replace(term, shown=None)
        spans.append((occurrence.start, occurrence.end, term))
        taken += f" {term.shown}" * bool(term.proxy and not term.entry.is_verb)
        particle = occurrence.particle
        if particle and term.is_disclosed and not any(o.start < particle[1] and o.end > particle[0] for o in found):
            spans.append((*particle, _LEFT_OUT))
    return iter(sorted(dict.fromkeys(spans), key=lambda span: span[0]))


def _with_number(occurrence: Occurrence, languages: LanguagePair) -> Occurrence:
    """An entry may be written in the plural, which its target term need not show."""
    (source, target), entry = (language.inflection for language in languages), occurrence.entry
    is_plural = source.plural_marker and entry.source.endswith(source.plural_marker) and not entry.is_verb
    if is_plural and source.plurals(entry.source) == [entry.source] and target.hides_plural(entry.target):
        return occurrence._replace(tags=["plural"], usage=occurrence.usage._replace(plural=True))
    return occurrence


def _term(occurrence: Occurrence, text: str, languages: LanguagePair) -> Term:
    entry, tag, grammar = occurrence.entry, occurrence.tags[0], languages.target.inflection
    if entry.is_verb:
        form = entry.target if grammar.shows_person else _with_tag(grammar.verb_forms(entry.target), tag)
    elif tag != "plural" or not is_inflected(entry.target):
        form = entry.target
    else:
        plurals = (languages.source.inflection if entry.is_name else grammar).plurals(entry.target)
        form = plurals[0] if plurals else entry.target
    return Term(
        form,
        pattern=pattern(entry, languages.target, is_adjective=occurrence.usage.is_adjective),
        needed="at least once",
        entry=entry,
        usage=occurrence.usage,
        source=text[occurrence.start : occurrence.end],
        language=languages.target,
        in_compound=occurrence.in_compound,
    )


def _ways(term: Term, occurrence: Occurrence, setting: Setting, taken: str) -> Iterator[Term]:
    source, target = (language.inflection for language in setting.languages)
    reads, entry, tag = setting.model.source.reads, term.entry, occurrence.tags[0]
    # The model would translate each word of a longer source term, and so write more than the target term.
    is_shortened = entry.source.count(" ") > entry.target.count(" ") and not entry.is_verb
    is_shouted = term.source.isupper() and not term.in_compound
    written = setting.source_casing.from_capitals(term.source) if is_shouted else term.source
    if reads(written) and not written.isupper() and entry.source != entry.target and not is_shortened:
        # The model's own number counts only if it is the source's.
        has_numbers = not entry.is_verb and target.plurals(entry.target)[:1] not in ([], [entry.target])
        yield replace(term, shown=written, is_disclosed=False, tags=frozenset(occurrence.tags if has_numbers else ()))
    # A plural that looks like its singular would be given a verb in the singular.
    marked = term.text + source.plural_marker * (
        tag == "plural" and term.text == entry.target and target.hides_plural(entry.target)
    )
    # A vocabulary may lack a capital letter and have the small one.
    disclosed = [replace(term, shown=form) for form in (marked, marked.lower()) if reads(form)][:1]
    proxies = _proxies(term, tag, setting.languages, taken)
    if not entry.is_verb:
        yield from [*proxies, *disclosed, term]
    elif target.shows_person and source.proxy_verb and target.proxy_verb:
        yield from proxies  # a foreign infinitive would not be conjugated
    else:
        yield from [*disclosed, *proxies]


def _proxies(term: Term, tag: Tag, languages: LanguagePair, taken: str) -> list[Term]:
    """One way at most. The model must not meet the proxy elsewhere in the sentence."""
    source, target = (language.inflection for language in languages)
    if term.entry.is_verb:
        pairs = [(source.proxy_verb, target.proxy_verb)]
    else:
        pairs = [
            (shown, written)
            for shown, written in zip(source.proxy_nouns, target.proxy_nouns, strict=False)
            if source.agrees_alike(shown, term.entry.source) and target.agrees_alike(written, term.entry.target)
            if not term.usage.is_adjective and not term.entry.is_name
        ]
    for shown, written in pairs:
        if shown and written and shown[:6].lower() not in taken:
            forms = source.verb_forms(shown) if term.entry.is_verb else source.noun_forms(shown)
            return [replace(term, shown=_with_tag(forms, tag), proxy=written)]
    return []


def _with_tag(forms: list[Form], tag: Tag) -> str:
    return next((form.text for form in forms if form.tag == tag), forms[0].text)


def _with_compounds_opened(pieces: Pieces) -> Pieces:
    """The model reads a disclosed part of a compound, and the other parts, as words of their own."""

    def is_opened(piece: str | Kept) -> bool:
        return isinstance(piece, Term) and piece.in_compound and piece.is_disclosed

    opened: Pieces = []
    for before, piece in pairwise(["", *pieces]):
        letters = (before[-1:] if isinstance(before, str) else "x") + (piece[0] if isinstance(piece, str) else "x")
        if len(letters) == 2 and letters.isalpha() and (is_opened(before) or is_opened(piece)):
            opened += [" ", piece[0].upper() + piece[1:] if isinstance(piece, str) else piece]
        else:
            opened.append(piece)
    # Hidden parts become plain spans, so that neighbouring ones share a stand-in and keep their order.
    return rejoined([Kept(p.text) if isinstance(p, Term) and p.in_compound and not p.shown else p for p in opened])

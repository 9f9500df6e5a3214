"""What a glossary needs to know of a language's grammar. A profile holds one `Inflection`.

The base class serves a language of which nothing is known: a term has one form, and nothing is made to agree with it.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Self

# `base` is a noun's singular or a verb's infinitive, and `third` the third person singular of the present tense.
Tag = Literal["base", "plural", "third", "past", "participle", "gerund"]
REACH = 200  # characters


class Form(NamedTuple):
    text: str
    tag: Tag
    particle: str = ""  # of a separable verb; it stands at the end of the clause


class Place(NamedTuple):
    """A stretch of a sentence, and the text on both sides."""

    before: str
    text: str
    after: str

    @classmethod
    def of(cls, sentence: str, start: int, end: int) -> Self:
        """With only as much of the sentence as can show how the stretch is used."""
        return cls(sentence[max(0, start - REACH) : start], sentence[start:end], sentence[end : end + REACH])


class Part(NamedTuple):
    """A part of a compound."""

    start: int
    end: int
    word: str  # in small letters, and without its linking letters


class Usage(NamedTuple):
    """What the source says of one occurrence of a term."""

    plural: bool = False
    bare: bool = False  # it has no article
    after_noun: bool = False  # it is the last part of a compound that is written in several words
    before_noun: bool = False  # it is an earlier part of one
    is_adjective: bool = False


class Wording(NamedTuple):
    """A way of fitting a sentence to a term in it."""

    sentence: str
    probe: str = ""  # the same choice with the language's `probe_noun` for the term, which a model can judge


class Inflection:
    stem_before_suffix = "(?!)"  # matches a noun; group 1 is what remains of it before a derivational suffix
    # A noun that every model knows, and whose phrase shows each case differently.
    probe_noun = ""
    # A verb that models translate literally. It stands in for a term while the model conjugates it; see `with_verb`.
    proxy_verb = ""
    plural_marker = ""  # an ending that makes a model read any word as a plural, even a foreign one
    # Nouns that models translate literally, for the same things in each language; see `agrees_alike`.
    proxy_nouns: Sequence[str] = ()
    declines_adjectives = False  # their endings depend on the article
    idioms = ""  # set phrases, with commas between them, in which a noun is not the term that it is elsewhere
    shows_person = True  # a verb has more forms than a `Tag` can tell apart
    # If so, the forms below are all that a word has. Otherwise a model may give a term any ending.
    lists_all_forms = False

    def verb_evidence(self, term: str) -> int:
        """From -2 for a term that is surely no verb, to 2 for one that surely is."""
        return 0

    def infinitive(self, term: str) -> str:
        """A verb as a sentence has it, without what only a glossary writes."""
        return term[:1].lower() + term[1:]

    def noun_forms(self, term: str) -> list[Form]:
        """The forms of a term that is no verb. The term itself comes first, and then the likelier of each tag."""
        return [Form(term, "base")]

    def verb_forms(self, term: str) -> list[Form]:
        """The infinitive comes first."""
        return [Form(term, "base")]

    def plurals(self, term: str) -> list[str]:
        """What to write for several. There is more than one answer only if it depends on the word's sense."""
        return [form.text for form in self.noun_forms(term) if form.tag == "plural"][:1]

    def hides_plural(self, term: str) -> bool:
        """Whether a term is spelled alike in both numbers, and its verb is not."""
        return False

    def agrees_alike(self, proxy: str, term: str) -> bool:
        """Whether the term can replace one of the `proxy_nouns` without any other change to the sentence."""
        return False

    def is_verb(self, place: Place) -> bool | None:
        """Whether a word is used as a verb, or None if that cannot be told."""
        return None

    def tags(self, place: Place, term: str, tags: Sequence[Tag]) -> Sequence[Tag]:
        """Those of a form's tags that its neighbours allow, the likeliest first."""
        return tags[:1]

    def particle_end(self, after: str, particle: str) -> int | None:
        """Where a verb's particle ends in the text after the verb. None if the clause has another one, or lacks it."""
        return 0

    def usage(self, place: Place, plural: bool) -> Usage:
        return Usage(plural)

    def follows_modifier(self, place: Place) -> bool:
        """Whether the word before a noun makes a compound with it."""
        return False

    def in_compound(self, word: str, is_term: Callable[[str], bool]) -> Sequence[Part]:
        """The parts of a compound that are terms. `is_term` is asked about words in small letters."""
        return ()

    def with_verb(self, sentence: str, term: str) -> str:
        """The sentence with the term in place of the first `proxy_verb`, and in the same form."""
        return sentence

    def compounded(self, place: Place, term: str, usage: Usage) -> str:
        """The sentence, in which a compound that the term is a part of is written as the language writes them."""
        return "".join(place)

    def agreeing(self, place: Place, term: str, usage: Usage) -> list[Wording]:
        """The sentence with the term and its determiner and adjectives in agreement.

        There are several wordings if the sentence leaves the case open, and none if there is nothing to do.
        """
        return []


def cased_like(model: str, word: str) -> str:
    """The word with a capital if the model has one."""
    return word[:1].upper() + word[1:] if model[:1].isupper() else word


def table(text: str) -> dict[str, list[str]]:
    """Rows of words with commas between the rows, by each row's first word."""
    return {first: others for first, *others in map(str.split, text.split(","))}

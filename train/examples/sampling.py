"""Samples a recipe's mix of training examples from running text."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from random import Random
from typing import NamedTuple, TypeVar

from nmt.checkpoints.lexicon import Lexicon
from nmt.document.spans import Range
from nmt.errors import InputError
from train.corpus import Pair
from train.examples import hint_use
from train.examples.referents import ADDRESSES, THINGS, Dependency, Referent, ReferentFinder
from train.examples.synthesis import variants
from train.metrics.tagger import Word, tag_german
from train.recipe import Examples

logger = logging.getLogger(__name__)

T = TypeVar("T")
Texts = tuple[str, str]  # a source and its target
Documents = Sequence[Sequence[Pair]]

# Two special kinds of synthetic example about a thing, as shares of all such examples. In a self-contained one, the
# sentence itself names the thing; without these, a model lets the context overrule the sentence. In a chained one, the
# context has only a pronoun for the thing.
SELF_CONTAINED, CHAINED = 0.15, 0.15
UNMARKED = {Referent.SIE, Referent.MAN}  # what a sentence gets when it has no context
ENTRIES = 0.04  # of the lexicon, for each hinted sentence
MAX_CHARACTERS = 100  # per sentence of a synthetic example, to keep training fast


class Example(NamedTuple):
    """A sentence pair with the pairs before and after it."""

    before: Sequence[Texts]
    texts: Texts
    focus: Sequence[Range] = ()  # the ranges of the target that depend on the context
    after: Sequence[Texts] = ()


@dataclass
class _Sentence:
    example: Example  # with its real context
    german: Sequence[Word] = ()
    dependency: Dependency | None = None
    mentioned: set[Referent] = field(default_factory=set)
    implied: set[Referent] = field(default_factory=set)


def examples_in_context(documents: Documents, config: Examples, target_lang: str, reach: range) -> list[Example]:
    """Every sentence once, with its real context. `reach` holds the offsets of the sentences that the model reads."""
    return [sentence.example for sentence in _sentences(documents, config, target_lang, reach)]


def sample_examples(
    documents: Documents,
    mined: Documents,
    config: Examples,
    target_lang: str,
    reach: range,
    seed: int,
    lexicon: Lexicon | None = None,
) -> list[Example]:
    """Sample as many examples of each kind as `config` asks. `mined` supplies no plain, empty or unrelated ones."""
    sentences, random = _sentences([*documents, *mined], config, target_lang, reach), Random(seed)

    def unrelated(count: int) -> list[Texts]:
        return [sentence.example.texts for sentence in random.choices(sentences, k=count)]

    # Plain, empty and unrelated examples share one iterator, so no sentence repeats until all have been used.
    ordinary = _shuffle_forever(sentences[: sum(map(len, documents))], random)
    streams = {
        "selected": _shuffle_forever([sentence.example for sentence in sentences if sentence.example.focus], random),
        "synthetic": _synthetic(sentences, target_lang, random),
        "plain": (sentence.example for sentence in ordinary),
        "empty": (Example((), sentence.example.texts) for sentence in ordinary),
        "unrelated": (
            Example(unrelated(-reach.start), sentence.example.texts, (), unrelated(reach.stop - 1))
            if sentence.dependency is None  # otherwise a random context would contradict the synthetic examples
            else sentence.example
            for sentence in ordinary
        ),
        "hinted": _hinted(sentences, lexicon, random) if lexicon else iter(()),
    }
    examples: list[Example] = []
    for kind, count in config.model_dump().items():
        drawn = list(islice(streams[kind], count))
        if len(drawn) < count:
            raise InputError(f"The text has nothing to make examples.{kind} from. Add text, or set it to 0.")
        examples += drawn
    if lexicon and config.hinted:
        return [own._replace(focus=[*own.focus, *hint_use.focus(*own.texts, lexicon)]) for own in examples]
    return examples


def _hinted(sentences: list[_Sentence], lexicon: Lexicon, random: Random) -> Iterator[Example]:
    """Sentences that need no context and follow their hints, mixed with entries, which stand for headings."""
    independent = (own.example.texts for own in sentences if not own.dependency or own.dependency.referent in UNMARKED)
    following = [texts for texts in independent if hint_use.follows_hints(*texts, lexicon)]
    logger.info("%d sentences follow their hints", len(following))
    entries = _shuffle_forever(hint_use.as_headings(lexicon), random)
    for texts in _shuffle_forever(following, random):
        yield Example((), texts)
        if random.random() < ENTRIES:
            yield Example((), next(entries, texts))


def _sentences(documents: Documents, config: Examples, target_lang: str, reach: range) -> list[_Sentence]:
    sentences = []
    for document in documents:
        texts = [(pair.source, pair.target) for pair in document]
        sentences += [
            _Sentence(Example(texts[max(0, i + reach.start) : i], pair_texts, (), texts[i + 1 : i + reach.stop]))
            for i, pair_texts in enumerate(texts)
        ]
    if config.needs_tagger:
        _find_referents(sentences, target_lang)
    return sentences


def _find_referents(sentences: list[_Sentence], target_lang: str) -> None:
    """Annotate each sentence with its referents, and set `focus` where its context supplies the one it needs."""
    english, german = (0, 1) if target_lang == "de" else (1, 0)
    tagged = tag_german([sentence.example.texts[german] for sentence in sentences])
    finder = ReferentFinder(tagged)
    for index, (sentence, words) in enumerate(zip(sentences, tagged, strict=True)):
        text = sentence.example.texts[english]
        sentence.german, sentence.dependency = words, finder.dependency(text, words, target_lang)
        sentence.mentioned, sentence.implied = finder.mentioned(text, words), finder.implied(text, words)
        earlier = sentences[index - len(sentence.example.before) : index]
        available = {referent for other in earlier for referent in other.mentioned | other.implied}
        # The tagger's genders are unreliable, so any noun in the context may be the antecedent of a thing.
        if available - ADDRESSES:
            available |= set(THINGS.values())
        if sentence.dependency and sentence.dependency.referent in available:
            sentence.example = sentence.example._replace(focus=sentence.dependency.focus)
    dependent = sum(bool(sentence.example.focus) for sentence in sentences)
    logger.info("%d of %d sentences need their context", dependent, len(sentences))


def _synthetic(sentences: list[_Sentence], target_lang: str, random: Random) -> Iterator[Example]:
    """Pair sentences that depend on a referent with context from elsewhere that offers only that referent."""
    by_mention: dict[Referent, list[Texts]] = defaultdict(list)
    by_pronoun: dict[Referent, list[Texts]] = defaultdict(list)
    for sentence, following in pairwise(sentences):
        if len(sentence.example.texts[0]) > MAX_CHARACTERS:
            continue
        for referent in sentence.implied if not sentence.mentioned else sentence.implied & ADDRESSES:
            by_pronoun[referent].append(sentence.example.texts)
        # Trust a noun's gender only if a pronoun in the next sentence agrees with it.
        agreeing = following.implied | ({following.dependency.referent} if following.dependency else set())
        if len(sentence.mentioned) == 1 and sentence.mentioned <= agreeing and following.example.before:
            by_mention[next(iter(sentence.mentioned))].append(sentence.example.texts)
    candidates = [
        variant
        for sentence in sentences
        if len(sentence.example.texts[0]) <= MAX_CHARACTERS
        # Skip `es`, which may be impersonal, and things that the sentence itself may name.
        if sentence.dependency
        and sentence.dependency.referent not in {Referent.NEUTER, *(sentence.mentioned & {*THINGS.values()})}
        for variant in variants(*sentence.example.texts, sentence.german, sentence.dependency, target_lang)
        if variant[2].referent in (by_pronoun if variant[2].referent in ADDRESSES else by_mention)
    ]
    for source, target, (referent, focus) in _shuffle_forever(candidates, random):
        chance = random.random() if referent in THINGS.values() else 0.5
        chained = referent in ADDRESSES or (chance > 1 - CHAINED and target_lang == "de" and by_pronoun[referent])
        context = random.choice((by_pronoun if chained else by_mention)[referent])
        if chance < SELF_CONTAINED:
            moved = [(start + len(context[1]) + 1, end + len(context[1]) + 1) for start, end in focus]
            yield Example(
                [random.choice(sentences).example.texts], (f"{context[0]} {source}", f"{context[1]} {target}"), moved
            )
        else:
            yield Example([context], (source, target), focus)


def _shuffle_forever(items: Sequence[T], random: Random) -> Iterator[T]:
    """Yield all the items in random order, then reshuffle and repeat."""
    while items:
        yield from random.sample(items, len(items))

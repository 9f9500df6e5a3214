"""Other versions of a translation, from a model whose forks are given."""

from functools import partial

from nmt.decoding.search import Hypothesis, Scores
from nmt.document.split import Split
from nmt.formats.registry import parse
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.pivot import Pivot
from nmt.pipeline.versions import with_versions
from nmt.results import Options
from tests.copier import copier, done

SOURCE, BEST = "Der Raum kostet 25 Euro.", "The room costs 25 euros."


def model(outputs, pair="de-en"):
    """`outputs` has each source's translations, best first, with their losses in nats. It counts its searches."""
    translator = copier(pair=pair)
    engine, translator.searches = translator.engine, 0
    source, target = engine.subwords.source, engine.subwords.target

    def write(given, options):
        translator.searches += 1
        known = {tuple(target.encode(text)): loss for text, loss in outputs[source.decode(given.source)].items()}
        for ids, loss in known.items():
            ids, start = list(ids), len(given.prefix)
            if ids[:start] == given.prefix and ids[start:] and ids[start] not in given.avoided:
                choices = [{o[n] for o in known if o[n:] and list(o[:n]) == ids[:n]} for n in range(start, len(ids))]
                log_probs = [-0.01 * (len(tokens) > 1) for tokens in choices]
                return Hypothesis.scored(options, ids[start:], log_probs, -loss, cut=False)
        return Hypothesis([], -99, False, -99)

    engine.search = lambda inputs, options, *_: [done(write(given, options)) for given in inputs]
    engine.score = lambda pairs, *_: [done(Scores([0.0] * (len(ids) + 1), [])) for _, ids in pairs]
    return translator


def versions(translator, texts, count, variant="", **options):
    language = translator.languages.source.code
    splits = [Split(parse(text, "text"), language, safeguards=True, variant=variant) for text in texts]
    return with_versions(partial(Pass, translator, splits, Options(check="rules", **options), None), count)[0]


def test_only_likely_distinct_and_sound_alternatives_are_kept():
    others = {
        "The room costs 52 euros.": 0.1,
        "The room costs 25 euros!": 0.2,
        "The room is 25 euros.": 0.5,
        "The space costs 25 euros.": 1,
        "The room needs 25 euros.": 1.5,
        "The room 25 euros.": 1.2,
        "A room costs 25 euros.": 20,
    }
    translator, kept = model({SOURCE: {BEST: 0, **others}}), [BEST, *list(others)[2:5]]
    assert versions(translator, [SOURCE], 0) == [[BEST]] and translator.searches == 1
    assert versions(translator, [SOURCE], 2) == [kept[:3]]
    assert versions(translator, [SOURCE, "", "12345"], 10**9) == [kept, [""], ["12345"]]
    assert versions(translator, [SOURCE], 3, memory={SOURCE: "It is 25 euros."}) == [["It is 25 euros."]]


def test_a_version_keeps_the_layout_and_the_spelling_also_through_a_third_language():
    colour = {"Die Farbe ist gut.": {"The color is good.": 0, "The color is fine.": 1, "The colour is good.": 2}}
    translator = model({SOURCE: {BEST: 0}} | colour)
    assert versions(translator, [f"{SOURCE}\n\n  Die Farbe ist gut.\n"], 3, "en-GB") == [
        [f"{BEST}\n\n  The colour is {word}.\n" for word in ("good", "fine")]
    ]
    pivot = Pivot("pt-en", model({"A cor e boa.": {"Die Farbe ist gut.": 0}}, "pt-de"), translator)
    assert versions(pivot, ["A cor e boa."], 1) == [["The color is good.", "The color is fine."]]

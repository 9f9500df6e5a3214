"""The real default models, as they are served."""

import json
import re
from functools import cache
from operator import itemgetter
from statistics import fmean

import pytest

from docnmt import Hardware, ModelPool, Options
from nmt.checkpoints.bundle import open_bundle
from nmt.checkpoints.catalogue import CATALOGUE
from nmt.text_model import Context, wait_for
from tests.copier import copier
from tests.nmt.formats.docx.word_files import docx_bytes
from tests.shared_data import DATA
from train.corpus import read_lines
from train.preparation import SHIPPED_TEXT, with_lexicon
from train.recipe import Recipe
from train.recipe_files import check, read_table

FILE = DATA.parent / "cases" / "documents.jsonl"
CASES = [json.loads(line) for line in FILE.read_text(encoding="utf-8").splitlines()] if FILE.is_file() else []
# The German-to-English model gets these wrong even in a plain sentence. The test fails once it gets one right.
KNOWN_WRONG = {"messages"}
EXPECTED_WORDS = [
    pytest.param(case, word, id=case["kind"], marks=[pytest.mark.xfail(strict=True)] * (word in KNOWN_WRONG))
    for case in CASES
    for word in case["contains"]
]


@pytest.fixture(scope="module")
def pool(from_hub):
    from_hub("google-t5/t5-small")
    from_hub("google/flan-t5-base")
    return ModelPool(hardware=Hardware(device="cpu"))


@pytest.mark.parametrize(
    ("to", "source", "expected"),
    [
        ("de", "I have <b>not</b> seen <i>the red car</i> today.", ["<b>nicht</b>", "<i>das rote Auto</i>"]),
        ("de", "Click <a>here</a> to get <b>the latest version</b>.", ["<a>hier</a>", "um <b>die ", " Version</b>"]),
        ("de", "He will <b>buy</b> a house <i>tomorrow</i>.", ["<b>kauf", "<i>morgen</i>"]),
        ("en", "Die Firma hat <b>keine</b> <i>neuen Mitarbeiter</i>.", ["<b>no</b>", "<i>new employees</i>"]),
        ("en", "Wir haben den Brief <b>gestern</b> geschrieben.", ["<b>yesterday</b>"]),
    ],
)
def test_markup_lands_on_the_matching_words(pool, to, source, expected):
    marked = pool.translate(source, to, format="html").translation
    assert all(part in marked for part in expected), marked
    assert re.sub("<.*?>", "", marked) == pool.translate(re.sub("<.*?>", "", source), to).translation


@pytest.mark.parametrize(("noun", "pronoun"), [("lamp", "Sie"), ("table", "Er"), ("book", "Es")])
def test_it_takes_the_gender_of_its_noun(pool, noun, pronoun):
    text = f"I bought a {noun} yesterday. It is very bright. It was cheap."
    _, second, third = pool.translate(text, "de").segments
    assert second.translation.startswith(f"{pronoun} ist")
    assert third.translation.startswith(f"{pronoun} war")
    assert "Es ist" in pool.translate(text, "de", options=Options(use_context=False)).translation


@pytest.mark.parametrize(
    ("text", "pronoun"),
    [
        ("Ich habe eine Lampe gekauft. Sie ist sehr alt.", "It"),
        ("Meine Schwester kommt morgen. Sie ist sehr alt.", "She"),
        ("Wir haben einen Tisch gekauft. Er stand in der Küche.", "It"),
        ("Mein Vater kam spät nach Hause. Er stand in der Küche.", "He"),
    ],
)
def test_er_and_sie_follow_what_they_stand_for(pool, text, pronoun):
    assert re.match(rf"{pronoun}\b", pool.translate(text, "en").segments[1].translation)


@pytest.mark.parametrize(
    ("before", "translated", "source", "draft", "expected"),
    [
        ("I bought a lamp.", "Ich kaufte eine Lampe.", "It is very bright.", "Es ist sehr hell.", "Sie ist sehr hell."),
        ("I bought a book.", "Ich kaufte ein Buch.", "It is very old.", "Es ist sehr alt.", "Es ist sehr alt."),
        ("Here is the key.", "Hier ist der Schlüssel.", "Put it in {x}.", "Tun Sie es in {x}.", "Tun Sie ihn in {x}."),
        ("I bought a lamp.", "Ich kaufte eine Lampe.", "It is hard to say.", "Es ist schwer.", "Es ist schwer."),
    ],
)
def test_the_context_model_checks_the_pronouns_of_another_models_draft(
    pool, before, translated, source, draft, expected
):
    known = {before: translated, source.replace("{x}", "Q1Z"): draft.replace("{x}", "Q1Z")}
    drafter = copier(known.get, checker=pool.translator("en", "de"))
    assert drafter.translate([before, source], Options()).translation == f"{translated}\n{expected}"
    assert drafter.translate([before, source], Options(use_context=False)).translation == f"{translated}\n{draft}"


def test_everyday_words_are_known_and_no_hint_shows(pool):
    sentences = ["Der Hund schläft.", "Das Messer ist scharf.", "Herr Koch wohnt in Essen.", "vorab"]
    dog, knife, name, fragment = (segment.translation for segment in pool.translate(sentences, "en").segments)
    assert re.fullmatch(r"The dog (sleeps|is sleeping|is asleep)\.", dog)
    assert knife == "The knife is sharp."
    assert "vorab in advance" not in fragment
    assert re.fullmatch(r"Mr\.? Koch lives in Essen\.", name)


def test_trade_words_are_known_into_german_and_no_hint_shows(pool):
    translation = pool.translate("Clean the drip tray. We need the consignment note.", "de").translation
    assert "Tropfschale" in translation
    assert "Frachtbrief" in translation
    assert not re.search("drip|tray|consignment|note", translation)


def test_a_hinted_verb_agrees_and_a_word_that_a_label_loses_is_named(pool):
    verb, label = pool.translate(["The company notifies the customer.", "Circular reference"], "de").segments
    assert "benachrichtigt" in verb.translation
    assert len(label.translation) > len("Referenz") or "“Circular”" in label.warnings[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The guide was produced in conjunction with Finnish dairy producer Valio.", "Valio"),
        ("He gave a sample in the village in the name of 800-metre runner Ferguson Rotich.", "Ferguson Rotich"),
        ("She spoke to the Chancellor about the floods in Saxony.", "[kK]anzler.* Sachsen"),
    ],
)
def test_a_name_that_the_model_drops_comes_back_and_one_that_it_translates_stays_so(pool, text, expected):
    assert re.search(expected, pool.translate(text, "de").translation)


def test_a_lone_word_in_quotation_marks_is_understood(pool):
    assert pool.translate("Der Status ist „offen“.", "en").translation == "The status is “open”."


@pytest.mark.parametrize(("text", "to"), [("Es regnet. Wir bleiben hier.", "en"), ("It rains. We stay here.", "de")])
def test_a_cascade_writes_a_reconstruction_of_its_own(pool, text, to):
    if to == "de":  # no other test needs this model's export, which takes most of a minute
        pool = ModelPool(hardware=Hardware(device="cpu", runtime="torch"))
    result = pool.translate(text, to, options=Options(reconstruct=True))
    assert result.model.endswith("-cascade")
    for segment in result.segments:
        assert len(set(segment.reconstruction.split())) > 2
        assert segment.reconstruction != segment.source


@pytest.mark.parametrize("name", [name for name, entry in CATALOGUE.items() if entry.adapter])
def test_a_shipped_adapter_is_small_and_matches_its_recipe(name):
    entry, recipe = CATALOGUE[name], check(Recipe, read_table(name), name)
    bundle = open_bundle(entry.location.bundle)
    assert sum(path.stat().st_size for path in bundle.folder.iterdir()) < 10e6
    assert (bundle.manifest.adapter.base, bundle.manifest.adapter.revision) == (entry.hub_id, entry.revision)
    assert Recipe.model_validate(bundle.manifest.origin["recipe"]) == recipe
    assert bundle.subwords.files == with_lexicon(recipe, bundle.subwords).files


def test_a_translation_does_not_depend_on_its_batch(pool):
    sentences = [line.partition("\t")[0] for line in read_lines(SHIPPED_TEXT / "reports-4.tsv") if line][1:25]
    engine, builder = (own := pool.translator("en", "de")).engine, own.builder
    inputs = [builder.build(engine.subwords.source.encode(sentence), Context()) for sentence in sentences]
    together = wait_for(engine.search(inputs, engine.manifest.search))
    assert [engine.search([given], engine.manifest.search)[0].result() for given in inputs[:12]] == together[:12]


def test_a_word_in_capitals_is_translated_and_keeps_them(pool):
    assert re.search(" (NOT|DON'T) ", pool.translate("Bitte NICHT öffnen!", "en").translation)


def test_a_stock_sentence_is_not_passed_off_as_a_translation(pool):
    for segment in pool.translate(["we stayed at home", "Clean rooms, friendly staff."], "de").segments:
        assert segment.warnings or re.search("(?i)hause|zimmer", segment.translation)


def test_an_article_comes_back_whole(pool):
    article = "Neue Brücke\r\n\r\nDie Stadt baut ab dem 3. Mai eine Brücke. Sie kostet 1.500.000 Euro.\r\n"
    result = pool.translate(article, "EN-GB")
    assert (result.source_lang, result.model, len(result.segments)) == ("de", "de-en-cascade", 3)
    assert re.fullmatch(r"(?i)new bridge\r\n\r\n.*bridge.* 1,500,000 euros?\.\r\n", result.translation)


@cache
def translate_case(pool, source_lang, format, text, expect):
    to = "en" if source_lang == "de" else "de"
    if format == "docx":
        return pool.translate_file(docx_bytes(text), to, format="docx")[1]
    options = Options(glossary=dict(re.findall(r"glossary (\S+) -> (.*?),", expect)))
    return pool.translate(text, to, format=format, options=options)


def result_of(pool, case):
    return translate_case(pool, *itemgetter("source_lang", "format", "input", "expect")(case))


@pytest.mark.parametrize(("case", "word"), EXPECTED_WORDS)
def test_a_case_that_breaks_other_servers_keeps_its_words(pool, case, word):
    result = result_of(pool, case)
    lost_names = [warning for segment in result.segments for warning in segment.warnings if "may be names" in warning]
    assert word.lower() in " ".join([result.translation, *lost_names]).lower()


@pytest.mark.parametrize("case", CASES, ids=itemgetter("kind"))
def test_a_case_that_breaks_other_servers_has_no_debris(pool, case):
    translation = result_of(pool, case).translation
    assert not re.search(r"⁇|<unk>|\ufffd|Q\dZ|\b(\w+)( \1\b){3}", translation)
    assert len(translation) < 3 * len(case["input"]) + 10


@pytest.mark.skipif(not FILE.is_file(), reason="needs the labelled business documents")
def test_the_check_catches_many_serious_errors_of_other_models_and_spares_fine_translations(pool):
    """The stored translations are mostly foreign to today's models, which judge them by the gap alone."""
    rows = [json.loads(line) for line in FILE.with_name("business.jsonl").read_text(encoding="utf-8").splitlines()]
    doubted = {"fine": [], "minor": [], "major": [], "critical": []}
    for source_lang, target_lang in (("de", "en"), ("en", "de")):
        own = [row for row in rows if row["source_lang"] == source_lang]
        result = pool.check([(row["source"], row["translation"]) for row in own], target_lang, source_lang=source_lang)
        for row, pair in zip(own, result.segments, strict=True):
            doubted[row["label"]].append(bool(pair.doubts))
    assert fmean(doubted["major"] + doubted["critical"]) >= 0.4
    assert fmean(doubted["fine"]) <= 0.15


@pytest.mark.parametrize(
    ("text", "to", "glossary", "expected"),
    [
        ("Clean the flange and both valves.", "de", {"flange": "Flansch", "valve": "Ventil"}, "den Flansch .* Ventile"),
        ("They order a lot.", "de", {"order": "Auftrag"}, "bestellen"),
        ("Die Auftragsnummer fehlt leider noch.", "en", {"Auftrag": "job"}, "job number"),
    ],
)
def test_a_glossary_term_is_inflected_and_replaces_no_verb(pool, text, to, glossary, expected):
    assert re.search(expected, pool.translate(text, to, options=Options(glossary=glossary)).translation)

"""A translation has its source's quotations, in the target language's marks, whatever marks the model writes."""

from itertools import repeat

import pytest
import regex

from nmt.document.split import Split
from nmt.formats.text import parse_text
from nmt.languages.pair import LanguagePair
from nmt.pipeline.document_pass import Pass
from nmt.pipeline.quotations import Quotations
from nmt.results import Doubt, Options, Segment
from nmt.safeguards.quotation_repair import with_marks_of
from tests.copier import copier

MARKS = "[\"„“”«»‚‘]|(?<!\\w)['’]|['’](?!\\w)"
MODELS = {
    "copies them": lambda text: text,
    "drops them": lambda text: regex.sub(MARKS, "", text),
    "writes straight ones": lambda text: regex.sub(MARKS, '"', text),
    "quotes every sentence": lambda text: '"' + regex.sub(MARKS, "", text) + "'",
}


def translate(text, pair, model=MODELS["copies them"], section=9):
    translator = copier(lambda text: model(text).replace("cat", "dog"), pair=pair)
    work = Pass(translator, [Split(parse_text(text), pair[:2], safeguards=True)], Options(), None)
    list(work.sections(repeat(section)))
    return work.result()[0][0]


@pytest.mark.parametrize("section", [1, 9])
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("pair", "marks", "wanted"),
    [("de-en", "„“", "“”"), ("de-en", "»«", "“”"), ("en-de", "“”", "„“"), ("en-de", "‘’", "„“"), ("en-de", '""', '""')],
)
def test_a_long_quotation_gets_one_matching_pair(pair, marks, wanted, model, section):
    text = "{}The cat is old. It sleeps. The cat is here.{}"
    assert translate(text.format(*marks), pair, MODELS[model], section) == text.format(*wanted).replace("cat", "dog")


@pytest.mark.parametrize(
    ("pair", "text", "wanted"),
    [
        ("en-de", "‘A cat. It said “no” to me.’", "„A dog. It said ‚no‘ to me.“"),
        (
            "en-de",
            "‘The cats’ bowl is empty. It isn’t new,’ I said.",
            "„The dogs’ bowl is empty. It isn’t new“, I said.",
        ),
        ("en-de", "“A cat came.\n\n“It left.”", "„A dog came.\n\n„It left.“"),
        ("en-fr", "A cat said “yes” to me.", "A dog said «\u00a0yes\u00a0» to me."),
        ("fr-en", "A cat said « yes » to me.", "A dog said “yes” to me."),
        ("en-de", "A cat wrote `“x”` in the ’90s on a 15” screen.", "A dog wrote `“x”` in the ’90s on a 15” screen."),
        ("en-de", "The cat said 'not now' to 'file'.", "The dog said \"not now\" to 'file'."),
        ("en-de", "A cat said: 'Let's go.'", 'A dog said: "Let\'s go."'),
        ("de-en", "„A cat. Anna!“", "“A dog. Anna!”"),
        ("de-en", "„Anna! A cat.“", "„Anna! A dog.“"),
    ],
)
def test_nesting_apostrophes_code_and_sentences_that_stay(pair, text, wanted):
    assert translate(text, pair, lambda text: text.replace(",’", "’,")) == wanted


@pytest.mark.parametrize(
    ("source", "output", "wanted"),
    [
        ('Er rief: "Wir gehen jetzt.', "He called: We are going now.", 'He called: "We are going now.'),
        ('Es ist spät", sagte er.', "It is late, he said.", 'It is late", he said.'),
        ('Es ist "neu" hier.', "It is new here.", "It is new here."),
        ("Er las Faust.", 'He read "Faust".', 'He read "Faust".'),
        ('Er rief: "Halt!"', 'He called: "Stop! "', 'He called: "Stop!"'),
        ("Er las viel.", 'He read a lot."', "He read a lot."),
        ("\"Ich sage 'Ja' dazu\", rief er.", '"I say yes to it", he called.', '"I say yes to it", he called.'),
    ],
)
def test_a_lost_mark_is_put_back_and_a_stray_one_removed(source, output, wanted):
    assert with_marks_of(source, output, LanguagePair.of("de", "en")) == wanted


def test_a_quotation_that_the_model_only_copies_is_translated_without_its_marks():
    translator = copier(lambda text: text if '"' in text else text.replace("We like the red cat", "Wir mögen Katzen"))
    segment = translator.translate(['Anna: "We like the red cat."'], Options()).segments[0]
    assert (segment.translation, segment.warnings) == ('Anna: "Wir mögen Katzen."', [])


def test_a_copy_whose_mark_parts_two_words_stays_as_it_is():
    assert copier().translate(["a„Łódź"], Options()).translation == "a„Łódź"


def test_a_doubt_keeps_pointing_at_its_word():
    doubt = Doubt(kind="name", message="", translation=((1, 5),))
    segment = Segment(source="“Ann”", translation="“Anne”").with_doubts([doubt])
    styled = Quotations(LanguagePair.of("en", "fr")).styled(segment)
    assert styled.translation[slice(*styled.doubts[0].translation[0])] == "Anne"


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ('The boy, 9, "badly shaken", came home today.', "Der Junge, 9, kam heute heim."),
        (
            'The guest, who was asked to add some "spice" to the show, said: "We are late again today."',
            'Der Gast, den man zur Sendung gebeten hatte, sagte: "Wir sind heute schon wieder viel zu spät dran."',
        ),
    ],
)
def test_the_marks_of_a_phrase_that_the_model_dropped_go_around_no_other_words(source, output):
    assert with_marks_of(source, output, LanguagePair.of("en", "de")) == output


def test_a_clause_that_the_model_closed_as_a_quotation_gets_one_mark_at_its_joint():
    def model(text):
        return '"Wir kauften die Lampe."' if "We" in text else 'Den alten Tisch haben wir verkauft."'

    translation = (
        copier(model).translate(['"We bought the lamp, and then we sold the old table."'], Options()).translation
    )
    assert translation == '"Wir kauften die Lampe, den alten Tisch haben wir verkauft."'

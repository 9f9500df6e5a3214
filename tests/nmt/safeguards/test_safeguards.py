"""What the pipeline guarantees whatever the model does. The models here are functions of text."""

from random import Random

import pytest

from nmt.languages.pair import LanguagePair
from nmt.results import Options
from nmt.safeguards.faults import Fault, find_faults, without_loops
from nmt.safeguards.stand_ins import StandIns
from tests import tiny
from tests.copier import copier

HIDDEN = [
    "https://example.org/a_(b)?x=1&y=%20z#top",
    "www.example.org/help",
    "first.last+tag@mail.example.org",
    "/etc/nginx/nginx.conf",
    "~/notes/",
    "src/app/main.py",
    r"C:\Users\me\file.txt",
    "{n}",
    "{0:>4}",
    "{{ user.name | upper }}",
    "{% if x %}",
    "${price.net}",
    "{n, number, integer}",
    "%s",
    "%1$s",
    "%(name)s",
    "%.2f",
    "$HOME",
    "`rm -rf build`",
    "--dry-run",
    "os.getcwd()",
    "max_retry_count",
    "#winter",
    "@anna",
    ":tada:",
    "</s>",
    "<unk>",
    "<extra_id_0>",
    "&nbsp;",
    "123e4567-e89b-12d3-a456-426614174000",
    "🎂",
    "👩🏽‍🚀",
    "🇩🇪",
    "東京タワー",
    "½",
    "10²",
    "¥500",
    "<",
]
VERIFIED = ["DE0555771100", "A380", "v1.2.3", "10.0.0.1", "report.pdf", "getUserName", "Łódź", "Kőszegi", "m²", "1987"]


def translate(text, model=lambda text: text, pair="en-de", **options):
    asked = []
    translator = copier(lambda text: asked.append(text) or model(text), tiny.narrow_subwords(), pair)
    [segment] = translator.translate([text], Options(**options)).segments
    return segment, asked


def swap(*replacements):
    """A model that knows just these words."""

    def model(text):
        for source, target in zip(replacements[::2], replacements[1::2], strict=True):
            text = text.replace(source, target)
        return text

    return model


GERMAN = swap("We saw", "Wir sahen", "there", "dort")


@pytest.mark.parametrize("span", HIDDEN)
def test_the_model_never_sees_a_protected_span(span):
    segment, asked = translate(f"We saw {span}, there.", GERMAN)
    assert asked == ["We saw Q1Z, there."]
    assert (segment.translation, segment.warnings) == (f"Wir sahen {span}, dort.", [])


@pytest.mark.parametrize("span", VERIFIED)
def test_what_the_model_alters_is_hidden_at_the_second_attempt(span):
    segment, asked = translate(f"We saw {span} there.", lambda t: GERMAN(t) if "Q1Z" in t else "Wir sahen etwas dort.")
    assert ["Q1Z" in text for text in asked] == [False, True]
    assert (segment.translation, segment.warnings) == (f"Wir sahen {span} dort.", [])


@pytest.mark.parametrize(
    "text",
    [
        "and/or 50 km/h",
        "e.g. 5% of the 3rd 1990s",
        "It is 100%safe, isn't it?",
        "we are #1 @ home",
        "[LAUGHS] a _very_ good day --and 5 euros /month",
    ],
)
def test_ordinary_text_reaches_the_model(text):
    assert translate(text)[1][0] == text


@pytest.mark.parametrize("seed", range(300))
def test_spans_survive_whatever_the_model_writes(seed):
    random = Random(seed)
    spans = random.sample([span for span in HIDDEN + VERIFIED if span != "<"], 4)
    junk = ["Q1Z", "q2z", "Q 3 Z", "Q9Z", "Q1Z", "Ä", "und", "so weiter", ".", ""]

    def model(text):
        return " ".join(random.choices(junk + text.split(), k=random.randrange(12)))

    sentence = "We sold {} and {} to {} or {} today.".format(*spans)
    translation = translate(sentence, model)[0].translation
    for span in sorted(spans, key=len, reverse=True):
        assert translation.count(span) == 1 or (span.isdigit() and span in translation), (span, translation)
        translation = translation.replace(span, " ")
    assert not any(leak in translation.upper() for leak in ("⁇", "<UNK>", "Q1Z", "Q2Z", "Q9Z"))


@pytest.mark.parametrize("expected", ["Wir sahen die alte Lampe unter {}.", "Wir sahen die {} alte Lampe unter."])
def test_a_lost_span_is_put_where_the_model_finds_it_likeliest_with_a_warning(expected):
    translator = copier(lambda _: "Wir sahen die alte Lampe unter.", likely=expected.format("Q1Z"))
    [segment] = translator.translate(["We saw the old lamp at www.example.org."], Options(check="rules")).segments
    assert segment.translation == expected.format("www.example.org")
    assert [segment.translation[start:end] for start, end in segment.doubts[0].translation] == ["www.example.org"]


@pytest.mark.parametrize("head", ["=", "= ", "=> "])
def test_a_leading_equals_sign_stays(head):
    segment, asked = translate(f"{head}We saw it there.", GERMAN)
    assert (asked, segment.translation) == (["We saw it there."], f"{head}Wir sahen it dort.")


def test_an_abbreviation_that_leads_into_a_word_is_spelled_out():
    assert translate("Zzgl. Porto, ggf. mehr", pair="de-en")[1][0] == "Zuzüglich Porto, gegebenenfalls mehr"


@pytest.mark.parametrize("line", ["Am Markt 3", "An der Alten Mühle 12a", "Im Winkel 4, 20095 Hamburg", "Im Kapitel 3"])
def test_an_address_that_begins_with_a_preposition_needs_no_model(line):
    assert bool(translate(line, pair="de-en")[1]) == ("Kapitel" in line)


def test_a_span_that_touches_a_word_goes_on_touching_it():
    segment, asked = translate("We saw {n}px there🎂, so", GERMAN)
    assert (asked, segment.translation) == (["We saw Q1Z px there Q2Z, so"], "Wir sahen {n}px dort🎂, so")


def test_a_stand_in_that_lost_its_end_is_recognised():
    segment, asked = translate("We saw {a} near {b}.", lambda _: "Wir sahen Q1s bei Q2.")
    assert (segment.translation, segment.warnings, len(asked)) == ("Wir sahen {a} bei {b}.", [], 1)


def test_text_that_looks_like_a_stand_in_stays_text():
    assert translate("We saw Q1Z and {x} there.", GERMAN)[0].translation == "Wir sahen Q1Z and {x} dort."


@pytest.mark.parametrize("text", ["-", " ", "***", "474,47 €", "€5 EUR", "🎂 🎂", "https://a.org", "A380", "x", "東京"])
def test_nothing_to_translate_passes_through(text):
    segment, asked = translate(text)
    assert (segment.translation, asked) == (text, [])


def test_list_markers_and_emoji_at_the_edges_stay_where_they_are():
    segment, asked = translate("2. 🎉 We saw it there. 🚆🚆", GERMAN)
    assert (asked, segment.translation) == (["We saw it there."], "2. 🎉 Wir sahen it dort. 🚆🚆")


def test_capitals_are_translated_as_normal_text():
    segment, asked = translate("WE BOUGHT THE LAMP www.a.org", lambda _: "Wir kauften große Lampen bei Q1Z")
    assert asked[0].startswith("We bought the ")
    assert segment.translation == "WIR KAUFTEN GROSSE LAMPEN BEI www.a.org"
    assert translate("Der GArten.", pair="de-en")[1][0] == "Der Garten."


def test_capital_umlauts_are_written():
    german = "Österreichs Ärzte ändern Öl, Ölpreise, Äpfel, Öffnungszeiten, EU-Ökologie und Ältere."
    segment, _ = translate(
        "Austria's doctors change oil, oil prices, apples, hours, ecology and elders.", lambda _: german
    )
    assert (segment.translation, segment.warnings) == (german, [])


def test_a_capital_umlaut_is_read_a_second_way_and_a_name_keeps_it():
    model = swap("öl", "oil", "äpfel", "apples", "kauft", "buys")
    assert translate("Paul kauft Öl.", model, "de-en")[0].translation == "Paul buys oil."
    assert translate("Paul kauft Äpfel.", model, "de-en")[0].translation == "Paul buys apples."
    assert translate("Özil kauft.", model, "de-en")[0].translation == "Özil buys."


def test_an_unknown_character_of_the_models_own_is_left_out_with_a_warning():
    segment, _ = translate("Wir sahen das Haus.", lambda _: "We saw the ho☃use.", "de-en")
    assert segment.translation == "We saw the house."
    assert "vocabulary lacks" in segment.warnings[0]


def test_decomposed_letters_and_soft_hyphens_read_as_the_plain_word():
    assert translate("Die Tu\u0308r ist scho\u0308n ge\u00adstrichen…", pair="de-en")[1][0] == (
        "Die Tür ist schön gestrichen..."
    )


@pytest.mark.parametrize(
    ("german", "english"),
    [
        ("1.500", "1,500"),
        ("3.400.221,5", "3,400,221.5"),
        ("4.11.2020", "4.11.2020"),
        ("3.11", "3.11"),
        ("15,433", "15.433"),
    ],
)
def test_a_copied_number_gets_the_target_languages_marks(german, english):
    model = swap("Es sind", "It is", "heute", "today")
    assert translate(f"Es sind {german} heute.", model, "de-en")[0].translation == f"It is {english} today."


@pytest.mark.parametrize(
    ("source", "output", "faults"),
    [
        ("Never.", "...", {Fault.EMPTY}),
        ("never", "nie nie", {Fault.LOOP}),
        ("No, no, no!", "Nein, nein, nein!", set()),
        ("The people who like the town stay.", "Die Leute, die die Stadt mögen, bleiben.", set()),
        ("see you soon", "See you soon", {Fault.COPIED}),
        ("It is about safety and security.", "Es geht um Sicherheit und Sicherheit.", {Fault.DOUBLED}),
        ("It is ever more.", "Es ist mehr und mehr.", set()),
        ("Miriam Holloway", "Miriam Holloway", set()),
        ("Yes.", "Das Hotel liegt sehr ruhig und zentral.", {Fault.LONG}),
        ("We bought the lamp, and then we sold the old table.", "Wir kauften die Lampe.", {Fault.SHORT}),
    ],
)
def test_faults(source, output, faults):
    assert find_faults(source, output, LanguagePair.of("en", "de"), StandIns("Q{}Z")) == faults


def test_a_loop_that_no_attempt_avoids_is_removed_with_a_warning():
    segment, asked = translate("We saw it there", lambda _: "Wir sahen es und es und es und es dort")
    assert len(asked) > 1
    assert (
        segment.translation == without_loops("Wir sahen es und es und es und es dort", "") == "Wir sahen es und es dort"
    )
    assert Fault.LOOP.warning in segment.warnings


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("Refresh Token", "Refresh Token (auf Englisch)", "Refresh Token"),
        ("Levy (old).", "Levy (old) (a).", "Levy (old)."),
        ("Anna Berg, chair", "Anna Berg (Vorsitz)", "Anna Berg (Vorsitz)"),
        ("Login (new)", "Login (neu)", "Login (neu)"),
    ],
)
def test_a_remark_in_brackets_after_a_copy_is_dropped(source, output, expected):
    assert translate(source, lambda _: output)[0].translation == expected


def test_a_dropped_clause_is_recovered_by_translating_the_clauses_apart():
    def model(text):
        return "Wir kauften die Lampe." if text.startswith("We") else "Den alten Tisch haben wir verkauft."

    segment, _ = translate("We bought the lamp, and then we sold the old table.", model)
    assert (segment.translation, segment.warnings) == ("Wir kauften die Lampe, den alten Tisch haben wir verkauft.", [])


def test_empty_output_keeps_the_source():
    segment, _ = translate("We saw it at {place}.", lambda _: "")
    assert (segment.translation, segment.warnings) == ("We saw it at {place}.", [Fault.EMPTY.warning])


def test_without_safeguards_the_model_is_asked_once_and_believed():
    segment, asked = translate("See www.a.org in 1987", lambda _: "so so so", safeguards=False)
    assert (asked, segment.translation) == (["See www.a.org in 1987"], "so so so")


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("Er kostet 3 Mrd. Euro.", "It costs EUR 3 million.", "It costs EUR 3 billion."),
        (
            "Es sind 1,2 Billionen und 5 Millionen.",
            "It is 1.2 billion and 5 million.",
            "It is 1.2 trillion and 5 million.",
        ),
        ("Er kostet 250 Euro.", "It costs 205 euros.", "It costs 250 euros."),
        ("Es sind -250 Euro.", "It is 250 euros.", "It is -250 euros."),
        ("Es kamen 20 Gäste.", "Twenty guests came.", "Twenty guests came."),
        ("Von 9 bis 18 Uhr offen.", "Open from 9am to 18pm.", "Open from 9am to 18:00."),
        ("Zimmer 2.014 ist frei.", "Room 2.014 is free.", "Room 2.014 is free."),
        ("Er kostet 5\u00a0€ mehr.", "It costs 5 € more.", "It costs 5\u00a0€ more."),
        ("Frau Özkan kommt morgen.", "Mrs Ozkan comes tomorrow.", "Mrs Özkan comes tomorrow."),
        ("Er kostet 1.299,50 Euro.", "It costs 1,299,50 euros.", "It costs 1,299.50 euros."),
        ("DAS WIEGT ETWA 5 kg MEHR", "That weighs 5 kg more", "THAT WEIGHS 5 kg MORE"),
        ("Das war so lala.", "That was so-so.", "That was so-so."),
    ],
)
def test_mending_changes_what_is_wrong_and_only_that(source, output, expected):
    assert translate(source, lambda _: output, "de-en")[0].translation == expected


def test_the_stand_in_and_the_thresholds_are_the_models_own():
    asked = []
    translator = copier(lambda text: asked.append(text) or text.replace("We sold", "Wir verkauften"), confidence=-0.5)
    sentence = "We sold https://example.org today."
    assert translator.translate([sentence], Options()).segments[0].warnings == []

    manifest = translator.engine.manifest
    habits = manifest.habits.model_copy(update={"stand_in": "X{}", "min_confidence_if_short": -0.1})
    translator.engine.manifest = manifest.model_copy(update={"habits": habits})
    [segment] = translator.translate([sentence], Options()).segments
    assert asked[:2] == ["We sold Q1Z today.", "We sold X1 today."]
    assert (segment.translation, segment.warnings) == (
        "Wir verkauften https://example.org today.",
        [Fault.UNSURE.warning],
    )

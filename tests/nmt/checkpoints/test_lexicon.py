import pytest

import docnmt
from nmt.checkpoints.bundle import open_bundle
from nmt.checkpoints.lexicon import Lexicon
from nmt.checkpoints.subwords import Subwords
from nmt.errors import InputError
from tests import tiny
from tests.copier import copier

ENTRIES = {
    "Messer": "knife",
    "Treppe": "stairs",
    "Haus": "house",
    "Straße": "street",
    "Arbeit": "work",
    "schläft": "sleeps",
    "mutige": "brave",
    "merke": "notice",
    "essen": "eat",
    "Essen": "food",
    "Hausmann": "",
    "Mann": "man",
    "Öl": "oil",
    "Gewalt": "violence",
    "höhere Gewalt": "force majeure",
    "ziehen": "pull",
    "fest": "firm",
    "ziehen ... fest": "tighten",
}
LEXICON = Lexicon("# conjunctions: und\n" + "".join(f"{word}\t{hint}\n" for word, hint in ENTRIES.items()))
ENGLISH = Lexicon(
    "# whole words\ncarp\tKarpfen\nflammable\tentzündlich\ndelivery\tLieferung\ndelivery note\tLieferschein\n"
    "V-belt\tKeilriemen\ntenant's\tMieter\nnote book\tNotizbuch\n"
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ein Messer, zwei Messer.", "Ein Messer knife, zwei Messer knife."),
        ("das Essen essen", "das Essen food essen eat"),
        ("„Schläft er? Schläft Frau Schläft?“", "„Schläft sleeps er? Schläft sleeps Frau Schläft?“"),
        ("vor öl", "vor öl oil"),
        ("die Strasse", "die Strasse street"),
        ("mit mutigem Blick und Messern", "mit mutigem brave Blick und Messern knife"),
        ("im Treppenhaus", "im Treppenhaus stairs house"),
        ("die Arbeitsmessern", "die Arbeitsmessern work knife"),
        ("das Bio-Messer", "das Bio-Messer knife"),
        ("Höhere Gewalt ist Gewalt.", "Höhere Gewalt force majeure ist Gewalt violence."),
        ("höhere, Gewalt", "höhere, Gewalt violence"),
        ("Ziehen Sie das Messer fest.", "Ziehen tighten Sie das Messer knife fest."),
        ("Ziehen Sie mit 2,5 Nm fest und essen Sie.", "Ziehen tighten Sie mit 2,5 Nm fest und essen eat Sie."),
        ("Ziehen Sie, aber fest.", "Ziehen pull Sie, aber fest firm."),
        ("Ziehen Sie und halten Sie fest.", "Ziehen pull Sie und halten Sie fest firm."),
        ("Ziehen Sie fest daran.", "Ziehen pull Sie fest firm daran."),
    ],
)
def test_a_word_is_followed_by_its_hint(text, expected):
    assert LEXICON.glossed(text) == expected
    assert LEXICON.plain(expected) == text


@pytest.mark.parametrize(
    "text",
    [
        "Frau Merkel und Herr Hausmann bei Hauser",
        "Messer.txt und a/Messer und @Messer und mein_Messer und Messer2 und iMesser",
        "!" * 200_000,
        "Haus" + "haus" * 50_000,
        "",
    ],
    ids=lambda text: text[:12],
)
def test_names_and_identifiers_get_none(text):
    assert LEXICON.glossed(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a carp on the carpet", "a carp Karpfen on the carpet"),
        ("non-flammable, flammable-looking", "non-flammable, flammable-looking"),
        ("the delivery note book", "the delivery note Lieferschein book"),
        ("Your Delivery Note", "Your Delivery Note Lieferschein"),
        ("Delivery by Mr Carp", "Delivery Lieferung by Mr Carp"),
        ("the tenant’s V-belt", "the tenant’s Mieter V-belt Keilriemen"),
        ("see delivery note.pdf", "see delivery Lieferung note.pdf"),
    ],
)
def test_whole_words_are_found_only_as_they_are_listed(text, expected):
    assert ENGLISH.glossed(text) == expected
    assert ENGLISH.plain(expected) == text


def test_a_lone_word_in_quotation_marks_can_get_the_space_that_its_usual_pieces_begin_with():
    lexicon = Lexicon("# space before quoted words\noffen\topen\n")
    text = 'Er sagt "nie", „offen“, "Anna" und "so ist es" oder " so " und \'s geht\'s.'
    spaced = 'Er sagt " nie", „ offen open“, "Anna" und "so ist es" oder " so " und \'s geht\'s.'
    assert (lexicon.glossed(text), lexicon.plain(spaced), LEXICON.glossed(text)) == (spaced, text, text)


def test_a_word_that_only_begins_with_the_hint_stays_whole():
    assert LEXICON.plain("Mann manages") == "Mann manages"


def test_a_glossary_wins_over_a_hint_and_its_target_term_gets_none():
    read = []
    subwords = Subwords(tiny.subwords().files | {"lexicon.tsv": b"lamp\tLampe\ngift\tGeschenk\nbox\tKiste\n"})
    translator = copier(lambda text: read.append(text) or text, subwords)
    translator.translate("Poison is in the lamp box.", docnmt.Options(glossary={"lamp": "Leuchte", "poison": "Gift"}))
    assert read[-1] == "Gift is in the Leuchte box Kiste."


def test_a_copied_hint_is_taken_out_of_the_translation():
    subwords = Subwords(tiny.subwords().files | {"lexicon.tsv": b"Baker\tBaecker\n"})
    translator = copier(lambda text: text.replace("is here", "ist hier"), subwords)
    assert translator.translate("Mr Baker is here.", docnmt.Options()).translation == "Mr Baker ist hier."


def trained(tmp_path, content):
    (tmp_path / "words.tsv").write_bytes(content)
    docnmt.train("quickstart", [*tiny.BRIEF, f"output={tmp_path / 'run'}", f"data.lexicon={tmp_path / 'words.tsv'}"])
    return tmp_path / "run" / "last"


def test_a_bundle_carries_its_lexicon_through_an_export(tmp_path):
    folder = trained(tmp_path, "\ufefflamp\tLampe\r\n\r\n table \t Tisch \r\n".encode())
    docnmt.export(folder, tmp_path / "out", format="onnx")
    subwords = open_bundle(tmp_path / "out").subwords
    assert subwords.source.decode(subwords.source.encode("a lamp, a table")) == "a lamp Lampe, a table Tisch"
    assert subwords.target.decode(subwords.target.encode("a lamp")) == "a lamp"
    assert subwords.source.reads("a lamp")


@pytest.mark.parametrize(
    ("content", "message"), [(b"lamp\tLampe\ntable,Tisch\n", "Line 2 .* no tab"), (b"door\tT\xfcr\n", "not UTF-8")]
)
def test_a_faulty_lexicon_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        trained(tmp_path, content)


@pytest.mark.parametrize("line", ["Tu\u0308r\tdoor", '"Tür"\t"door"', "Tür\tdoor\ta remark\r\n\r\n"])
def test_a_line_as_a_spreadsheet_saves_it(line):
    assert Lexicon(line).glossed("die Tür") == "die Tür door"

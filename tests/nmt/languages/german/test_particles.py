import pytest

from nmt.document.spans import Edit, edited
from nmt.languages.german.conjugation import parse
from nmt.languages.german.particles import misplaced_particles


def mended(text):
    return edited(text, [Edit(*edit) for edit in misplaced_particles(text)])


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("Abschrauben Sie die Kappe und leeren Sie den Tank.", "Schrauben Sie die Kappe ab und leeren Sie den Tank."),
        ("Prüfen Sie den Reifen und aufpumpen Sie ihn.", "Prüfen Sie den Reifen und pumpen Sie ihn auf."),
        ("Tropft es, austauschen Sie den Ring (Bild 2).", "Tropft es, tauschen Sie den Ring (Bild 2) aus."),
        ("Bitte hochladen Sie das Bild, das Sie mögen.", "Bitte laden Sie das Bild hoch, das Sie mögen."),
        ("Abwischen Sie das Öl aus.", "Wischen Sie das Öl ab."),
        ("Laden Sie den Akku ganz aufladen.", "Laden Sie den Akku ganz auf."),
        ("Wiederherstellen Sie die Datei.", "Stellen Sie die Datei wieder her."),
    ],
)
def test_the_particle_goes_to_the_end_of_its_clause(written, right):
    assert mended(written) == right


@pytest.mark.parametrize(
    "text",
    [
        "Hinterlassen Sie eine Nachricht.",
        "Umgehen Sie die Sperre nicht.",
        "Antworten Sie bald.",
        "Angenommen Sie haben zwei Konten.",
        "Lassen Sie das Wasser ablassen.",
        "Wählen Sie Bearbeiten - Text auswählen.",
        "Geben Sie einen Namen ein. Sie können auch eine URL eingeben.",
    ],
)
def test_a_sound_sentence_stays(text):
    assert mended(text) == text


def test_hinter_is_not_hin_and_a_verb():
    assert parse("hinterlegen")[:2] == ("", "hinterlegen")

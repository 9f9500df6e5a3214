import pytest

from nmt.document.spans import edited
from nmt.languages.english.spelling import american, british


@pytest.mark.parametrize(
    ("us", "gb"),
    [
        ("Colorful neighborhoods, favorite behavior", "Colourful neighbourhoods, favourite behaviour"),
        ("We organized and analyzed the realization.", "We organised and analysed the realisation."),
        ("The center is centered, 5 meters or 2 kilometers", "The centre is centred, 5 metres or 2 kilometres"),
        ("Travelers canceled and fulfill installments.", "Travellers cancelled and fulfil instalments."),
        ("You need a license, and we license it.", "You need a licence, and we license it."),
        ("You should practice this practice.", "You should practise this practice."),
        ("The training program has a computer program.", "The training programme has a computer program."),
        ("Check the tires and pay by check.", "Check the tyres and pay by cheque."),
        ("GRAY ALUMINUM, pediatric defense", "GREY ALUMINIUM, paediatric defence"),
        ("Color Settings", "Colour Settings"),
    ],
)
def test_each_spelling_becomes_the_other_and_stays_itself(us, gb):
    for text in (us, gb):
        assert edited(text, british(text)) == gb
        assert edited(text, american(text)) == us


@pytest.mark.parametrize(
    "text",
    [
        "We advise, promise, exercise and otherwise surprise; they resize, seize and prize it.",
        "The humorous laboratory has an honorary doctor, four hours and a tour.",
        "Read the gas meter, its diameter and the analyses; he installed and controlled it.",
        "The World Health Organization, the Labour Party and Pearl Harbor",
    ],
)
def test_other_words_and_names_stay(text):
    assert [*british(text), *american(text)] == []

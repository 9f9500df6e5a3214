import pytest

from nmt.languages.pair import LanguagePair
from nmt.pipeline.register import document_register


@pytest.mark.parametrize(
    ("source", "text", "register"),
    [
        ("en", "Dear Anna,|Could you send the slides?|Best regards,", "informal"),
        ("en", "Hi Priyanka,|Could you send the slides?", "informal"),
        ("en", "Hello Grandma, how are you?", "informal"),
        ("en", "Are you coming?|Tell Dad that I called.", "informal"),
        ("en", "did you see that lol", "informal"),
        ("en", "Thanks for the parcel.|Love,|Sam", "informal"),
        ("en", "ACME Ltd|3 May|Dear Ms Miller,|Yeah, we can do that.", "formal"),
        ("en", "Dear Anna Miller,|Could you send the slides?", "formal"),
        ("en", "Dear Customer,|We miss you.", "formal"),
        ("en", "Open the lid.|Add honey, sugar and salt.", "formal"),
        ("en", "She said: “Hey, Mum.|I love you, lol.”|The trial goes on.", "formal"),
        ("en", "Yeah.|" + "Press the key.|" * 30, "formal"),
        ("en", "Where are you?", None),
        ("fr", "Bonjour Marie,|Tu viens demain ?", "informal"),
        ("fr", "Salut.|Pouvez-vous signer ?", "formal"),
        ("fr", "Tu viens ?|Et vous, monsieur ?", None),
        ("fr", "Tu viens ?|Vous me manquez, tous les deux.", "informal"),
        ("de", "Kommst du?|Sie sind schon da.", "informal"),
        ("de", "Kommen Sie?", "formal"),
        ("es", "¿Puedes venir?", "informal"),
    ],
)
def test_a_document_shows_its_register(source, text, register):
    assert document_register(text.split("|"), LanguagePair.of(source, "de"), "auto") == register


def test_the_request_overrules_the_cues():
    assert document_register(["Dear Mum,"], LanguagePair.of("en", "de"), "formal") == "formal"

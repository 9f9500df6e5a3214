from typing import get_args

import pytest

from nmt.languages.inflection import Place, Tag, Usage
from nmt.languages.profile import profile


@pytest.mark.parametrize(
    ("code", "term", "plural"),
    [
        ("pt", "condição geral", "condições gerais"),
        ("pt", "ordem de compra", "ordens de compra"),
        ("pt", "fusível", "fusíveis"),
        ("es", "condición general", "condiciones generales"),
        ("fr", "tuyau d'arrosage", "tuyaux d'arrosage"),
        ("it", "scheda tecnica", "schede tecniche"),
    ],
)
def test_plurals(code, term, plural):
    assert profile(code).inflection.plurals(term) == [plural]


@pytest.mark.parametrize("code", ["es", "fr", "it", "pt"])
def test_each_ending_of_a_verb_has_a_tag(code):
    verbs = profile(code).inflection.verbs
    assert set(verbs.tags.split()) <= set(get_args(Tag))
    assert {len(row.split()) for row in verbs.endings.values()} == {len(verbs.tags.split())}


@pytest.mark.parametrize("code", ["es", "pt"])
def test_half_of_the_proxy_nouns_have_each_gender(code):
    grammar = profile(code).inflection
    assert len(grammar.proxy_nouns) == len(profile("en").inflection.proxy_nouns)
    assert [grammar.agrees_alike(proxy, "factura") for proxy in grammar.proxy_nouns] == [False] * 4 + [True] * 4


def test_verbs_and_determiners():
    grammar = profile("pt").inflection
    assert grammar.with_verb("Instale o filtro.", "verificar") == "Verifique o filtro."
    assert grammar.with_verb("Foram instaladas.", "substituir") == "Foram substituídas."
    [wording] = grammar.agreeing(Place("Veja todos os ", "análises", "."), "análise", Usage(plural=True))
    assert wording.sentence == "Veja todas as análises."

import pkgutil

import pytest
import regex

from nmt.document.sentences import sentence_spans
from nmt.languages import profiles
from nmt.languages.concepts import BOUNDS, NEGATIONS, OPPOSITES, STANDALONE
from nmt.languages.profile import profile
from nmt.results import Options
from tests.copier import copier

CODES = [module.name for module in pkgutil.iter_modules(profiles.__path__)]


@pytest.mark.parametrize("code", CODES)
def test_a_profile_is_well_formed(code):
    language = profile(code)
    assert language.code == code
    assert language.relative_length
    assert set(language.concepts) <= {*BOUNDS, *NEGATIONS, *STANDALONE, *OPPOSITES}
    assert all(regex.compile(pattern) for concept in language.concepts.values() for pattern in concept[:2])
    assert len(language.numbers.scales) in (0, 3)
    for part in (language, language.splitting, language.numbers, language.times, language.inflection):
        assert all(regex.compile(value) for value in vars(part).values() if isinstance(value, str))


def test_a_language_without_a_profile_has_what_cldr_knows():
    basque, unknown = profile("eu"), profile("qqq")
    assert (basque.decimal_mark, basque.group_mark, len(basque.months)) == (",", ".", 12)
    assert (unknown.decimal_mark, unknown.months, unknown.time_units) == ("", set(), set())
    assert profile("de").time_units == {"Monat", "Jahr", "Woche", "Tag", "Stunde"}


@pytest.mark.parametrize(
    ("target", "expected"), [("eu", "1.500,25"), ("fr", "1\u202f500,25"), ("zh-Hant", "1,500.25"), ("qqq", "1,500.25")]
)
def test_an_amount_gets_the_marks_of_any_language(target, expected):
    assert copier(pair=f"en-{target}").translate("1,500.25", Options()).translation == expected


@pytest.mark.parametrize("pair", ["eu-en", "en-eu", "qq-zz"])
def test_a_pair_without_profiles_is_translated_and_safeguarded(pair):
    translator = copier(lambda text: text.replace("Kaixo", "Hello").replace("Q1Z", ""), pair=pair)
    result = translator.translate("Kaixo Ana https://example.org. Kaixo Jon.", Options())
    assert result.translation == "Hello Ana https://example.org. Hello Jon."


def test_adding_a_language_is_adding_one_file(tmp_path, monkeypatch):
    source = "from nmt.languages.profile import *\nPROFILE = Language(splitting=Splitting(words('Ni'), {}))"
    (tmp_path / "qxx.py").write_text(source.format("leading_abbreviations=words('adib')"))
    monkeypatch.setattr(profiles, "__path__", [*profiles.__path__, str(tmp_path)])
    text = "Ikusi adib. Bilbo. Ni noa."
    assert [len(sentence_spans(text, code)) for code in ("qxx", "qyy")] == [2, 3]

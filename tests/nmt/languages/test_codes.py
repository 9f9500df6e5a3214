import pytest

from nmt.languages.codes import corpus_code, language_code, language_name, served_code, variant_tag


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("zh-Hans", "zh zh-CN ZH-HANS zh_SG zh-Hans-HK zho"),
        ("zh-Hant", "zt zh-TW ZH-HANT zh_hk zh-Hant-CN"),
        ("pt", "pt PT-BR pb por"),
        ("es", "es-419"),
        ("he", "iw he-IL"),
        ("sr-Latn", "sr-latn-RS"),
    ],
)
def test_spellings(code, spellings):
    assert {language_code(written, "field") for written in spellings.split()} == {code}


def test_a_target_keeps_any_real_region_for_the_tags_of_files():
    written = ["PT-BR", "de_at", "es-419", "zh-Hant-TW", "sr-latn-RS", "zh-Hans", "en-UK", "pt"]
    tags = [variant_tag(own, language_code(own, "field")) for own in written]
    assert tags == ["pt-BR", "de-AT", "es-419", "zh-TW", "sr-Latn-RS", "", "", ""]


def test_a_corpus_keeps_the_code_of_its_files():
    assert [corpus_code(written, "field") for written in ("zh-CN", "DEU")] == ["zh", "deu"]


@pytest.mark.parametrize(
    ("code", "served", "as_target", "as_source"),
    [
        ("no", ["nb", "nn"], "nb", "nb"),
        ("nb", ["no", "nb"], "nb", "nb"),
        ("zh-Hant", ["zh-Hans"], None, "zh-Hans"),
        ("zh-Hans", ["zh"], "zh", "zh"),
        ("de", ["en"], None, None),
    ],
)
def test_the_served_code_for_a_language(code, served, as_target, as_source):
    assert (served_code(code, served), served_code(code, served, any_script=True)) == (as_target, as_source)


def test_names():
    names = [language_name(code) for code in ("el", "fil", "zh-Hant", "qqq")]
    assert names == ["Greek", "Filipino", "Chinese (Traditional)", "qqq"]
